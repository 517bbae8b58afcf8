"""Whole copies and the printed model, as strokes about the origin. A cube is about 1.4 units wide."""

from dataclasses import dataclass

from numpy.random import Generator

from cogdraw.core.geometry import Points
from cogdraw.cube.simulation import plans
from cogdraw.cube.simulation.drawing import Manner, by_hand
from cogdraw.cube.simulation.plans import Kind
from cogdraw.cube.wireframe import LINES, corners_of
from cogdraw.simulation import pen

_ODDS: dict[Kind, float] = {
    "correct": 40,
    "line missing": 9,
    "lines missing": 7,
    "opaque": 6,
    "line added": 7,
    "gap": 3,
    "mirrored": 5,
    "distorted": 4,
    "misjoined": 3,
    "squared off": 2,
    "two squares": 2,
    "tunnel": 2,
    "unfolded": 4,
    "grid": 3,
    "square": 2,
    "scrawl": 1,
}


@dataclass(frozen=True)
class Copy:
    strokes: list[Points]
    kind: Kind


def copy_of_kind(rng: Generator, kind: Kind, mess: float = 0.3, manner: Manner | None = None) -> Copy:
    """`mess` runs from 0, a neat hand, to 1."""
    lines = plans.PLANS[kind](rng, plans.box(rng, mess))
    return Copy(by_hand(rng, lines, manner or Manner.random(rng, mess)), kind)


def any_copy(rng: Generator) -> Copy:
    """A copy such as a memory clinic sees. Two in five are correct."""
    return copy_of_kind(rng, pen.pick(rng, _ODDS), float(rng.beta(1.7, 1.5)))


def model(rng: Generator) -> list[Points]:
    """The printed cube, whose depth differs from form to form. It recedes up and to the right."""
    back = rng.uniform(0.35, 0.6) * pen.turn(-rng.uniform(35, 50))
    return list(corners_of(1, -1j, back)[LINES])
