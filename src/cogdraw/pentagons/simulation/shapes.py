"""The polygons that a simulated person means to draw, and where."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely
from numpy.random import Generator

from cogdraw.core.geometry import Points, heading, xy
from cogdraw.simulation import pen

Arrangement = Literal["tips", "tip-in-side", "deep", "touching", "apart"]
_ROUND = 24


@dataclass(frozen=True)
class Shape:
    #: Clockwise.
    vertices: Points

    @property
    def sides(self) -> int:
        """0 for a round figure."""
        return 0 if len(self.vertices) == _ROUND else len(self.vertices)

    @property
    def polygon(self) -> shapely.Polygon:
        return shapely.Polygon(xy(self.vertices))

    def moved(self, shift: complex = 0, factor: complex = 1) -> "Shape":
        return Shape(self.vertices * factor + shift)


def regular(sides: int) -> Shape:
    """With a radius of 1 and a corner at the top."""
    return Shape(heading(np.arange(sides) * 360 / sides))


def model(upright_left: bool = False) -> list[Shape]:
    """The figure to be copied, in either of its layouts, with sides of length 1."""
    pentagon = regular(5).moved(factor=1 / (2 * np.sin(np.pi / 5)))
    if upright_left:
        return [pentagon.moved(-0.58), pentagon.moved(0.56 - 0.3j, pen.turn(-90))]
    return [pentagon.moved(-0.58, pen.turn(90)), pentagon.moved(0.58, pen.turn(-90))]


def _countable(vertices: Points) -> bool:
    """Whether anyone would count the same corners: none nearly flat, and no side a mere stub."""
    edges = np.roll(vertices, -1) - vertices
    turns = np.degrees(np.angle(np.roll(edges, -1) / edges))
    clear = (turns > 21) | (turns < -28)
    return bool(clear.all() and turns.max() < 162 and np.abs(edges).min() > 0.27 * np.abs(edges).mean())


def irregular(rng: Generator, sides: int, mess: float, elongation: float = 1) -> Shape:
    """A polygon about one unit in radius, with a corner at the top."""
    count = sides or _ROUND
    for attempt in range(40):
        ease = mess * (1 - attempt / 40)
        bearings = (np.arange(count) + rng.normal(0, 0.04 + 0.2 * ease, count) * bool(sides)) * 360 / count
        radii = 1 + (rng.normal(0, 0.03 + 0.14 * ease, count) if sides else 0.04 * pen.drift(rng, count, 2))
        vertices = radii * heading(bearings)
        axis, stretch = pen.turn(rng.uniform(0, 180)), np.exp(rng.normal(0, 0.04 + 0.16 * ease))
        vertices = ((vertices / axis).real * stretch + 1j * (vertices / axis).imag / stretch) * axis
        vertices = vertices.real / elongation**0.5 + 1j * vertices.imag * elongation**0.5
        if not sides or (_countable(vertices) and Shape(vertices).polygon.is_valid):
            return Shape(vertices)
    return regular(count)


def _snapped(one: Shape, other: Shape) -> list[Shape]:
    """People often start a figure on a line that is already there, so the nearest corner is moved onto it."""
    steps = np.asarray(shapely.shortest_line(shapely.points(xy(one.vertices)), other.polygon.exterior))
    start, end = shapely.get_coordinates(steps[shapely.length(steps).argmin()])
    return [one.moved(complex(*(end - start))), other]


def pair(rng: Generator, left: Shape, right: Shape, arrangement: Arrangement, mess: float) -> list[Shape]:
    """Two shapes side by side, a corner of the left one pointing at the right one."""
    slip = 4 + 14 * mess
    left = left.moved(factor=pen.turn(90 + rng.normal(0, slip)))
    facing = -90 + rng.normal(0, slip)
    if arrangement == "tip-in-side" or (arrangement != "tips" and rng.random() < 0.6):
        facing += 180 / len(right.vertices) * (1 if arrangement == "tip-in-side" else rng.uniform(-1, 1))
    right = right.moved(factor=pen.turn(facing) * np.exp(rng.normal(0, 0.06 + 0.2 * mess)))
    depth = {
        "tips": rng.uniform(0.35, 1.0),
        "tip-in-side": rng.uniform(0.15, 0.75),
        "deep": rng.uniform(0.7, 1.45),
        "touching": rng.uniform(-0.05, 0.3),
        "apart": -rng.uniform(0.05, 1.0),
    }[arrangement]
    reach = left.vertices.real.max() - right.vertices.real.min() - depth
    right = right.moved(complex(reach, rng.normal(0, 0.05 + 0.16 * mess)))
    return _snapped(left, right) if arrangement == "deep" and rng.random() < 0.2 else [left, right]


def leaning_pair(rng: Generator, sides: tuple[int, int], mess: float) -> list[Shape]:
    """Two long shapes that overlap at one end."""
    shapes = []
    for count, side in zip(sides, (-1, 1), strict=True):
        elongation = rng.uniform(1.5, 4.8)
        shape = irregular(rng, count, 0.6 * mess, elongation)
        if count == 6 and rng.random() < 0.7:  # Long flanks and short points.
            shape.vertices[[1, 2, 4, 5]] += 1j * shape.vertices[[1, 2, 4, 5]].imag * rng.uniform(0, 0.45)
        pivot = shape.vertices[0] * rng.uniform(0.4, 0.95) - side * rng.uniform(0, 0.35)
        shapes.append(
            shape.moved(-pivot).moved(factor=pen.turn(-side * rng.uniform(6, 48)) * rng.uniform(0.85, 1.15))
        )
    return _snapped(*shapes) if rng.random() < 0.4 else shapes
