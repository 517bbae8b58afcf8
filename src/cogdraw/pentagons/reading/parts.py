"""What was found in a copy of the pentagons. Positions are complex numbers x + iy in the page's pixels."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from cogdraw.core.geometry import Box, Points, xy


@dataclass(frozen=True, eq=False)
class Figure:
    #: The pen's centre line, clockwise and closed across any gap.
    outline: Points = field(repr=False)
    #: Clockwise. There may be fewer than `sides` if one could not be placed.
    corners: Points
    #: 0 for a round figure, and 7 for seven or more.
    sides: int
    #: That there is a figure here with that many sides; that there is a pentagon here.
    confidence: float
    pentagon_probability: float
    #: The ends of the widest break in the line.
    gap: tuple[complex, complex] | None
    #: The share of the outline that has ink on it.
    inked: float
    #: How many corners were seen, one by one: a second opinion on `sides`.
    corners_seen: int

    @cached_property
    def region(self) -> BaseGeometry:
        polygon = shapely.Polygon(shapely.linearrings(xy(self.outline)))
        return polygon if polygon.is_valid else polygon.buffer(0)

    @cached_property
    def centre(self) -> complex:
        return complex(*shapely.get_coordinates(self.region.centroid)[0])

    @cached_property
    def box(self) -> Box:
        return Box.around(self.outline)

    @cached_property
    def side_px(self) -> float:
        """The mean length of a side, or for a round figure that of a pentagon as large."""
        if len(self.corners) < 3:
            return float(self.region.length) / 5
        return float(np.abs(self.corners - np.roll(self.corners, 1)).mean())


@lru_cache(maxsize=16)
def _inside_both(one: Figure, other: Figure) -> BaseGeometry:
    return one.region.intersection(other.region)


@dataclass(frozen=True)
class Overlap:
    """Where two figures were seen to overlap."""

    centre: complex
    sides: int
    confidence: float
    quadrilateral_probability: float


@dataclass(frozen=True)
class Attempt:
    """One go at the task: usually two figures, from left to right or from top to bottom."""

    figures: tuple[Figure, ...]
    #: The overlap that was seen where the outlines really do overlap.
    overlap: Overlap | None

    @property
    def shared(self) -> BaseGeometry:
        """The region inside the first two outlines."""
        return _inside_both(*self.figures[:2]) if len(self.figures) > 1 else shapely.Polygon()

    @cached_property
    def region(self) -> BaseGeometry:
        return shapely.union_all([figure.region for figure in self.figures])

    @property
    def points(self) -> Points:
        return np.concatenate([figure.outline for figure in self.figures])

    @property
    def side_px(self) -> float:
        return sum(figure.side_px for figure in self.figures) / len(self.figures)

    @property
    def axis(self) -> complex:
        """From the first figure's centre to the last's."""
        return self.figures[-1].centre - self.figures[0].centre


@dataclass(frozen=True)
class Parts:
    copy: Attempt
    #: The printed model, if the page has one beside the copy.
    model: Attempt | None
    other_attempts: tuple[Attempt, ...]
