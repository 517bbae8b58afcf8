"""A cube as it was read. Points are in the page's pixels, and lengths are shares of the cube's side."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cogdraw.core.geometry import Box, Points

_MISFIT_NOISE = 0.25


@dataclass(frozen=True)
class Gap:
    """A stretch of a line that has no ink."""

    path: Points
    length: float
    at_corner: bool
    #: Whether it is taken to be a fault of the scan.
    dropped_out: bool = False


@dataclass(frozen=True)
class Line:
    """One of the twelve lines, whether or not it was drawn."""

    #: Its course from corner to corner.
    path: Points
    #: How much of it has ink, from 0 to 1.
    drawn_share: float
    gaps: tuple[Gap, ...]
    #: How steeply a receding line leaves the lines at its ends, as a share of what is usual in its set.
    #: It is near 0 where a face's line merely runs on, and 1 for the faces' own lines.
    slant_share: float
    #: How much of it lies under print, and is only taken to have been drawn.
    covered_share: float = 0.0

    @cached_property
    def step(self) -> complex:
        return complex(self.path[-1] - self.path[0])

    @property
    def bend_px(self) -> float:
        """How far the ink's course swings from a straight line between its own two ends."""
        course = self.path[1:-1] - self.path[1]
        return float(np.abs((course * np.exp(-1j * np.angle(course[-1]))).imag).max())


@dataclass(frozen=True)
class Mark:
    """Ink on the cube that is none of its lines, nor a second go over one, nor a slight overshoot."""

    points: Points
    length: float
    #: Whether it lies outside the cube, as an examiner's tick does; and runs far past it, as a form's line does.
    outside: bool
    runs_past: bool

    @property
    def foreign(self) -> bool:
        return self.outside or self.runs_past


@dataclass(frozen=True)
class Model:
    """The printed cube."""

    #: Numbered as a copy's are.
    corners: Points
    pen_px: float

    @cached_property
    def box(self) -> Box:
        return Box.around(self.corners)

    @property
    def side_px(self) -> float:
        return float(np.abs(self.corners[1:3] - self.corners[0]).mean())


@dataclass(frozen=True)
class Cube:
    #: Numbered as in `wireframe`, so the last four lines are those that recede.
    corners: Points
    lines: tuple[Line, ...]
    marks: tuple[Mark, ...]
    #: The mean length of the eight lines of the front and back faces.
    side_px: float
    #: How much of the figure's ink belongs to the twelve lines, from 0 to 1.
    explained_share: float
    #: How far the lines of the front and back faces stray from straight (root mean square).
    waver: float
    #: The same for the middle one of those lines, which another figure that crosses a few does not disturb.
    usual_waver: float
    #: The width of a black line that would hold as much ink as the pen left.
    ink_width_px: float
    #: How much of the ink runs in two directions at right angles, from 0 to 1.
    squareness: float
    #: Lower for a reading that suits the ink better, in sides of ink left unexplained.
    misfit: float

    @property
    def box(self) -> Box:
        return Box.around(self.corners)

    @property
    def points(self) -> Points:
        """Of all its lines and marks."""
        return np.concatenate([*(line.path for line in self.lines), *(mark.points for mark in self.marks)])


@dataclass(frozen=True)
class Attempt:
    """One figure's plausible readings, best first."""

    readings: tuple[Cube, ...]

    @property
    def cube(self) -> Cube:
        return self.readings[0]

    @property
    def chances(self) -> list[float]:
        """The probability of each reading."""
        odds = np.exp([(self.cube.misfit - cube.misfit) / _MISFIT_NOISE for cube in self.readings])
        return list(odds / odds.sum())


@dataclass(frozen=True)
class Parts:
    """What a page holds of the test."""

    copy: Attempt
    model: Model | None
    other_attempts: tuple[Attempt, ...]
