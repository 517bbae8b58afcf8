"""How badly each stroke fits each part of the clock, by its place and its shape alone.

A misfit is about a negative log likelihood. Lengths are in radii of the face.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cogdraw.clock.reading.face import face_radius
from cogdraw.clock.reading.parts import Face, Hand, Numeral, Parts
from cogdraw.core.geometry import Floats, Points, bearing, resample

Flags = NDArray[np.bool_]

#: The misfit of belonging to no part, against which all others are weighed.
NO_PART = 5.0
_SAMPLES = 48
#: A mark smaller than this is a dot.
_DOT = 0.025
_LARGEST_HUB, _LONGEST_BARB = 0.28, 0.3
#: The widths of the Roman numerals, in strokes.
_ROMAN_WIDTHS = dict(enumerate((1, 2, 3, 4, 2, 3, 4, 5, 3, 2, 3, 4), start=1))


@dataclass(frozen=True, eq=False)
class Shapes:
    """The strokes as rows of evenly spaced points."""

    points: Points
    length: Floats

    @classmethod
    def of(cls, strokes: list[Points]) -> "Shapes":
        points = np.array([resample(stroke, _SAMPLES) for stroke in strokes])
        return cls(points, np.array([np.abs(np.diff(stroke)).sum() for stroke in strokes]))

    @cached_property
    def middle(self) -> Points:
        return np.asarray(self.points.mean(1))

    @cached_property
    def size(self) -> Floats:
        """The greatest distance between two of a stroke's points, near enough."""
        farthest = np.abs(self.points - self.middle[:, None]).argmax(1)[:, None]
        return np.asarray(np.abs(self.points - np.take_along_axis(self.points, farthest, 1)).max(1))

    @cached_property
    def straight(self) -> Floats:
        """1 for a straight line, and 0 for a closed one."""
        return np.asarray(np.abs(self.points[:, -1] - self.points[:, 0]) / (self.length + 1e-9))


def _beyond(value: Floats, limit: float, tolerance: float) -> Floats:
    return np.asarray((np.maximum(value - limit, 0) / tolerance) ** 2)


def along_and_aside(points: Points, hand: Hand) -> Points:
    """The real part runs from the hand's tail towards its tip."""
    return np.asarray((points - hand.tail) * hand.length / (hand.tip - hand.tail))


def from_shaft(points: Points, hand: Hand) -> Floats:
    seen = along_and_aside(points, hand)
    return np.asarray(np.abs(seen - seen.real.clip(0, hand.length)))


def _face(shapes: Shapes, face: Face) -> Floats:
    points = shapes.points
    off = np.abs(points) - face_radius(face, bearing(points))
    turns = np.unwrap(np.angle(points), axis=1)
    around = np.ptp(turns, axis=1)
    # The longer the arc, the less else it could be, and the further it may stray.
    strays = np.abs(off).mean(1) / (0.025 + 0.06 * np.minimum(around, 2))
    crosses = _beyond(np.ptp(off, axis=1) / (around + 1e-9), 0.35, 0.25)
    winds = _beyond(shapes.length / (np.abs(np.diff(turns)).sum(1) + 1e-9), 1.4, 0.3)
    return np.asarray(strays**2 + crosses + winds + 2.5 * np.exp(-around / 0.25) - np.minimum(2 * around, 4))


def _half_width(numeral: Numeral) -> float:
    """In its own heights."""
    if numeral.roman:
        return 0.15 + 0.2 * _ROMAN_WIDTHS.get(numeral.value, 4)
    return 0.1 + sum(0.28 if digit == "1" else 0.38 for digit in str(numeral.value))


def _numeral(shapes: Shapes, numeral: Numeral) -> Floats:
    height = max(numeral.height, 0.06)
    seen = (shapes.points - numeral.centre) / (height * np.exp(1j * np.radians(numeral.turn_deg)))
    across, up = np.abs(seen.real), np.abs(seen.imag)
    outside = (_beyond(across, _half_width(numeral), 0.2) + _beyond(up, 0.5, 0.15)).mean(1)
    return np.asarray(outside + 0.8 * np.abs(seen.mean(1)) ** 2)


def _hand(shapes: Shapes, hand: Hand) -> Floats:
    seen = along_and_aside(shapes.points, hand)
    along, aside, back = seen.real, np.abs(seen.imag), hand.length - seen.real
    run = np.ptp(along, axis=1)
    # An arrowhead may be drawn without lifting the pen, so there is more room beside the tip.
    room = np.where(back < _LONGEST_BARB, 0.04, 0.025)
    off = _beyond(aside - room, 0, 0.04) + _beyond(-back, 0.05, 0.07)
    shaft = off.mean(1) / (1 + 4 * run) + 4 * np.exp(-run / 0.12) + (np.abs(aside.mean(1)) / 0.06) ** 2
    shaft += _beyond(-along, 0.1, 0.06).mean(1)
    behind_tip = _beyond(-back, 0.03, 0.03) + _beyond(back, min(_LONGEST_BARB, 0.7 * hand.length), 0.05)
    flares = _beyond(aside - 1.1 * back.clip(0), 0.04, 0.04)
    # Each of its strokes touches the shaft, near the tip.
    touches = (from_shaft(shapes.points, hand).min(1) / 0.035) ** 2
    head = 1 + (behind_tip + flares).mean(1) + touches + (back.min(1).clip(0) / 0.15) ** 2
    # Few people draw the arrowhead first.
    shafts = np.flatnonzero((shaft < NO_PART) & (run > 0.4 * hand.length))
    head[: shafts[0] if len(shafts) else 0] += 3
    return np.asarray(np.minimum(shaft, head))


def at_hub(shapes: Shapes, parts: Parts) -> Flags:
    """A dot, a ring or a blob where the hands meet."""
    tails = np.array([hand.tail for hand in parts.hands] or [0j])
    near = np.abs(shapes.middle[:, None] - tails).min(1) < 0.05 + 0.3 * shapes.size
    return np.asarray(near & (shapes.size < _LARGEST_HUB) & ((shapes.straight < 0.7) | (shapes.size < 0.08)))


def _ticks(shapes: Shapes, face: Face) -> Floats:
    """Short straight marks that start on the face and point at its centre, if there are several."""
    ends = shapes.points[:, [0, -1]]
    inward = np.abs(np.diff(np.abs(ends), axis=1))[:, 0] / (shapes.length + 1e-9)
    from_face = np.abs(np.abs(shapes.points) - face_radius(face, bearing(shapes.points))).min(1)
    like = (inward > 0.75) & (from_face < 0.05) & (shapes.size < 0.2)
    return np.asarray(like * (like.sum() >= 3), float)


def misfits(shapes: Shapes, parts: Parts) -> Floats:
    """A row for each stroke. The columns are no part, the face, each numeral and each hand."""
    count = len(shapes.points)
    face = np.full(count, np.inf) if parts.face is None else _face(shapes, parts.face)
    numerals = [_numeral(shapes, numeral) for numeral in parts.numerals]
    hands = [_hand(shapes, hand) for hand in parts.hands]
    no_part = NO_PART - 8 * at_hub(shapes, parts) - 4.5 * (shapes.size < _DOT)
    if parts.face is not None:
        no_part = no_part - 3 * _ticks(shapes, parts.face)
    return np.stack([no_part, face, *numerals, *hands], axis=1)
