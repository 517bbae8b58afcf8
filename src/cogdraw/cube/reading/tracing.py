"""From rough corners to the lines as they were drawn: bowed, stopped short or left out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cogdraw.core.geometry import Floats, Indices, Points, xy
from cogdraw.cube.reading.view import View
from cogdraw.cube.wireframe import LINES

#: Each line is followed at this many places.
PLACES = 32
_ALONG = (np.arange(PLACES) + 0.5) / PLACES
#: A line's course is a sum of these: a shift of either end, a bow, and two waves.
_SHAPES = np.stack([1 - _ALONG, _ALONG, *(np.sin(np.pi * waves * _ALONG) for waves in (1, 2, 3))], 1)
#: How firmly each is held at zero, in pixels of ink.
_STIFFNESS = np.diag([0.3, 0.3, 0.5, 1.5, 4])
#: How far a line reaches for ink in each round.
_REACHES_PX = (7, 5, 4)
#: Ink that runs square to a line counts as this much further from it.
_CROSSWISE_PX = 9
#: The sine of the angle within which ink runs along a line.
ALONG = 0.5
#: For each corner, its three ends of lines, numbered as `LINES.ravel()` is.
_ENDS_AT = np.argsort(LINES.ravel(), kind="stable").reshape(8, 3)
_EACH = np.arange(12)[:, None]


@dataclass(frozen=True)
class Placement:
    """Where each point of ink lies from each line. Arrays have a row for each line, and lengths are in pixels."""

    place: Indices
    #: From the straight line between the corners, and from the line's course.
    off_chord: Floats
    off_course: Floats
    beyond_end: Floats
    #: The sine of the angle between the ink and the line.
    crosswise: Floats

    @cached_property
    def distance(self) -> Floats:
        return np.sqrt(self.off_course**2 + self.beyond_end**2)

    def owners(self) -> tuple[Indices, Floats]:
        """Each point's line, and its distance from it. No ink serves two lines, however close they run."""
        apart = self.distance + _CROSSWISE_PX * self.crosswise**2
        least = apart.min(0)
        return (apart == least).argmax(0), least


@dataclass(frozen=True)
class Tracing:
    corners: Points
    #: The course of each line, at `PLACES` places.
    courses: Points
    #: How far each course runs from the straight line between its corners.
    offsets: Floats
    #: Where ink runs along the course, and where there is no ink at all. At a crossing neither holds.
    inked: NDArray[np.bool_]
    bare: NDArray[np.bool_]
    placement: Placement


def _chords(corners: Points) -> tuple[Points, Points, Floats]:
    starts = corners[LINES[:, :1]]
    steps = corners[LINES[:, 1:]] - starts
    lengths = np.maximum(np.abs(steps), 1e-3)
    return starts, steps / lengths, lengths


def _placement(view: View, corners: Points, offsets: Floats) -> Placement:
    starts, units, lengths = _chords(corners.astype(np.complex64))
    local = (view.points - starts) * units.conj()
    place = np.clip(local.real * (PLACES / lengths), 0, PLACES - 1).astype(np.intp)
    off_course = local.imag - offsets.astype(np.float32).take(place + PLACES * _EACH)
    beyond = np.maximum(np.abs(local.real - lengths / 2) - lengths / 2, 0)
    return Placement(place, local.imag, off_course, beyond, np.abs(xy(1j * units) @ xy(view.directions).T))


def _gathered(placement: Placement, reach_px: float) -> tuple[Floats, Floats]:
    """At each place of each line, the weight of its ink, and the weighted sum of how far that is from the chord."""
    line, apart = placement.owners()
    own = line, np.arange(len(line))
    weight = (
        np.exp(-((apart / reach_px) ** 2))
        * (placement.crosswise[own] < ALONG)
        * (placement.beyond_end[own] < 3)
    )
    place = line * PLACES + placement.place[own]
    weights, sums = (
        np.bincount(place, values, 12 * PLACES).astype(float).reshape(12, PLACES)
        for values in (weight, weight * placement.off_chord[own])
    )
    return weights, sums


def _fitted(weights: Floats, sums: Floats) -> Floats:
    """The amount of each shape in each line's course."""
    normal = (_SHAPES.T * weights[:, None]) @ _SHAPES + _STIFFNESS
    return np.linalg.solve(normal, (sums @ _SHAPES)[..., None])[..., 0]


def _met(corners: Points, shifts: Floats, weights: Floats) -> Points:
    """Each corner moved to where its three lines most nearly meet. A line has a say if it has ink at that end."""
    _, units, lengths = _chords(corners)
    say = np.minimum(weights @ _SHAPES[:, :2] ** 2 / (0.15 * lengths), 1).ravel()[_ENDS_AT]
    normals = xy(1j * units)[_ENDS_AT // 2]
    weighted = normals.transpose(0, 2, 1) * say[:, None]
    moves = np.linalg.solve(weighted @ normals + 0.03 * np.eye(2), weighted @ shifts.ravel()[_ENDS_AT, None])
    return np.asarray(corners + moves[:, 0, 0] + 1j * moves[:, 1, 0])


def trace(view: View, corners: Points) -> Tracing:
    offsets: Floats = np.zeros((12, PLACES))
    for reach_px in _REACHES_PX:
        weights, sums = _gathered(_placement(view, corners, offsets), reach_px)
        amounts = _fitted(weights, sums)
        starts, units, lengths = _chords(corners)
        courses = starts + units * (lengths * _ALONG + 1j * (amounts @ _SHAPES.T))
        corners = _met(corners, amounts[:, :2], weights)
        starts, units, lengths = _chords(corners)
        offsets = ((courses - starts) * units.conj()).imag
    courses = starts + units * (lengths * _ALONG + 1j * offsets)
    placement = _placement(view, corners, offsets)
    inked = _gathered(placement, _REACHES_PX[-1])[0] > 0.2
    return Tracing(corners, courses, offsets, inked, ~inked & ~view.has_ink_at(courses), placement)
