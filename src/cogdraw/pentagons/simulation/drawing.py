"""A polygon as a hand draws it: bowed, rounded, overshot, left open, sketched or shaking."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Points
from cogdraw.pentagons.simulation.shapes import Shape
from cogdraw.simulation import pen

_PER_SIDE = 14


@dataclass(frozen=True)
class Manner:
    """How one person draws. Lengths are shares of a side; the default is a machine."""

    bow: float = 0
    #: Bow that all sides share; negative is hollow.
    belly: float = 0
    rounding: float = 0
    #: The chance of lifting the pen at a corner.
    lifts: float = 0
    overshoot: float = 0
    gap: float = 0
    tremor: float = 0
    sketchy: float = 0

    @classmethod
    def random(cls, rng: Generator, mess: float) -> "Manner":
        return cls(
            bow=0.005 + 0.032 * mess,
            belly=float(np.clip(rng.normal(-0.008, 0.03 * mess), -0.08, 0.04)),
            rounding=rng.uniform(0.03, 0.22) if rng.random() < 0.45 else 0.02,
            lifts=pen.pick(rng, {0.0: 5, 0.35: 3, 1.0: 2}),
            overshoot=rng.uniform(0.02, 0.08 + 0.2 * mess),
            gap=rng.uniform(0.03, 0.08 + 0.3 * mess),
            tremor=rng.uniform(0.004, 0.024) if rng.random() < 0.1 + 0.3 * mess else 0,
            sketchy=rng.uniform(0.2, 1) if rng.random() < 0.38 * mess else 0,
        )


@dataclass(frozen=True)
class DrawnFigure:
    strokes: list[Points]
    #: The closed line that the pen follows, without gaps, overshoots or tremor.
    outline: Points
    corners: Points


def _outline(rng: Generator, shape: Shape, manner: Manner) -> Points:
    vertices = shape.vertices
    if not shape.sides:
        return pen.resample(pen.rounded(np.append(vertices, vertices[0])), 6 * _PER_SIDE + 1)[:-1]
    belly = 1j * manner.belly * np.sin(np.linspace(0, np.pi, _PER_SIDE + 1))
    ends = zip(vertices, np.roll(vertices, -1), strict=True)
    sharp = np.concatenate(
        [(pen.line(rng, a, b, manner.bow, _PER_SIDE + 1) - belly * (b - a))[:-1] for a, b in ends]
    )
    reach = np.arange(-4, 5)
    weights = np.exp(-0.5 * (reach / max(manner.rounding * _PER_SIDE * 0.6, 0.1)) ** 2)
    smooth = sharp[(np.arange(len(sharp))[:, None] + reach) % len(sharp)] @ (weights / weights.sum())
    share = np.roll(np.repeat(rng.uniform(0.2, 1, len(vertices)), _PER_SIDE), -_PER_SIDE // 2)
    return np.asarray(sharp + (smooth - sharp) * share)


def _ending(rng: Generator, stroke: Points, manner: Manner, side: float) -> Points:
    """The stroke with its last end run on, stopped short or hooked."""
    kind = pen.pick(rng, {"clean": 3, "over": 3.5, "short": 2.5, "hook": 1})
    onward = (stroke[-2] - stroke[-5]) / abs(stroke[-2] - stroke[-5]) * side
    if kind == "over":
        return np.append(
            stroke, stroke[-1] + onward * manner.overshoot * rng.random() * pen.turn(rng.normal(0, 12))
        )
    if kind == "short":
        return stroke[: max(5, len(stroke) - int(manner.gap * rng.random() * _PER_SIDE))]
    if kind == "hook":
        return np.append(stroke, stroke[-1] + pen.scatter(rng, 0.3 * manner.overshoot * side))
    return stroke


def draw_figure(rng: Generator, shape: Shape, manner: Manner) -> DrawnFigure:
    outline = _outline(rng, shape, manner)
    count = len(outline)
    corners = outline[::_PER_SIDE] if shape.sides else outline[:0]
    if manner == Manner():
        closed = np.append(shape.vertices, shape.vertices[0])
        return DrawnFigure([closed], outline, shape.vertices[: shape.sides])
    side = float(np.abs(np.diff(outline)).mean()) * _PER_SIDE
    first = int(rng.integers(count // _PER_SIDE)) * _PER_SIDE + int(rng.integers(_PER_SIDE)) * (
        rng.random() < 0.15
    )
    lifts = [first + at for at in range(0, count, _PER_SIDE) if at == 0 or rng.random() < manner.lifts]
    strokes = []
    for start, end in zip(lifts, [*lifts[1:], first + count], strict=True):
        stroke = outline[np.arange(start, end + 1) % count]
        miss = pen.scatter(rng, 0.15 * manner.gap * side) * np.linspace(0, 1, 8) ** 2
        stroke[-8:] += miss * (rng.random() < 0.6)
        strokes.append(_ending(rng, _ending(rng, stroke, manner, side)[::-1], manner, side))
    for _ in range(int(manner.sketchy * count / 6)):
        piece = outline[(rng.integers(count) + np.arange(rng.integers(6, 16))) % count]
        strokes.append(_ending(rng, pen.retraced(rng, piece, side * rng.uniform(0.008, 0.035)), manner, side))
    if shape.sides and rng.random() < 0.5 * manner.sketchy:  # A side drawn again, beside a first try.
        first_try = outline[(rng.integers(shape.sides) * _PER_SIDE + np.arange(_PER_SIDE - 2)) % count]
        strokes.append(first_try + np.linspace(0.3, 1, len(first_try)) * pen.scatter(rng, 0.09 * side))
    if manner.gap > 0.15 and rng.random() < 0.3:
        strokes += pen.with_gap(rng, strokes.pop(0), rng.uniform(0.01, 0.05))
    if manner.tremor:
        wavelength = side * rng.uniform(0.1, 0.35)
        strokes = [pen.trembling(rng, stroke, manner.tremor * side, wavelength) for stroke in strokes]
    return DrawnFigure(strokes, outline, corners)
