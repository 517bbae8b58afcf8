"""The measures that the rubrics judge, taken from the parts. No tolerance is applied here."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from cogdraw.clock.reading.face import face_radius
from cogdraw.clock.reading.parts import Face, Hand, Numeral, Parts
from cogdraw.core.geometry import Box, Floats, bearing, heading, signed

#: A page may lie askew by this much without any sign of it in the writing.
_FREE_TILT_DEG = 20


@dataclass(frozen=True)
class NumeralMeasures:
    found: int
    in_sequence: int
    #: About how many of those can be made out by themselves, and are not scrawls taken for what belongs there.
    legible: int
    missing: tuple[int, ...]
    #: Each value once for every time it appears after the first.
    repeated: tuple[int, ...]
    #: Numbers other than 1 to 12.
    foreign: tuple[int, ...]
    out_of_order: tuple[int, ...]
    anticlockwise: bool
    #: Those well outside the face, and those well inside it.
    outside: tuple[int, ...]
    inside: tuple[int, ...]
    turned: int
    roman: bool
    #: The numeral farthest around the dial from its place, and how far.
    most_displaced: int | None
    displacement_deg: float | None
    #: Root-mean-square difference between each step from numeral to numeral and 30 degrees.
    unevenness_deg: float | None
    #: How far the ring's middle is from the face's, in percent of its radius.
    off_centre_pct: float | None


@dataclass(frozen=True)
class HandMeasures:
    count: int
    #: Where each hand points on the person's own dial, in numerals from 0 to 12; shortest hand first.
    pointing_at: tuple[float, ...]
    #: Shortest over longest.
    length_ratio: float | None
    #: How far apart the tails of two hands are, and their middle from the centre, in percent of the radius.
    apart_pct: float | None
    off_centre_pct: float | None
    time_written: bool


@dataclass(frozen=True)
class Measures:
    face: Face | None
    numerals: NumeralMeasures
    hands: HandMeasures
    #: In radii.
    spoke_length: float
    unexplained_ink_pct: float
    #: What was measured, so that a fault can say where it is.
    parts: Parts


def _ring(parts: Parts) -> tuple[list[Numeral], Floats]:
    """The numerals in sequence, by value, and the bearing at which each belongs."""
    ring = sorted((numeral for numeral in parts.numerals if numeral.in_sequence), key=lambda n: n.value)
    return ring, np.array([numeral.value for numeral in ring]) * (-30.0 if parts.anticlockwise else 30.0)


def place_of(value: int, parts: Parts) -> complex | None:
    """Where a numeral is, one out of sequence first. If it is missing, where the person would have put it."""
    written = [numeral for numeral in parts.numerals if numeral.value == value]
    if written:
        return min(written, key=lambda numeral: numeral.in_sequence).centre
    ring, places = _ring(parts)
    if not ring:
        return None
    centres, own = (
        np.array([numeral.centre for numeral in ring]),
        value * (-30 if parts.anticlockwise else 30),
    )
    shift = np.interp(own, places, signed(bearing(centres) - places), period=360)
    return complex(np.interp(own, places, np.abs(centres), period=360) * heading(own + shift))


def _reach(parts: Parts) -> Floats:
    """How far each numeral lies beyond the face, in its own heights."""
    if parts.face is None or not parts.numerals:
        return np.zeros(len(parts.numerals))
    centres = np.array([numeral.centre for numeral in parts.numerals])
    heights = np.array([max(numeral.height, 0.05) for numeral in parts.numerals])
    return np.asarray((np.abs(centres) - face_radius(parts.face, bearing(centres))) / heights)


def _numerals(parts: Parts) -> NumeralMeasures:
    numerals = parts.numerals
    counts = Counter(numeral.value for numeral in numerals)
    ring, places = _ring(parts)
    turns = np.array([numeral.turn_deg for numeral in numerals])
    turned = 0
    most_displaced = displacement = unevenness = off_centre = None
    if len(ring) >= 3:
        centres = np.array([numeral.centre for numeral in ring])
        errors = signed(bearing(centres) - places)
        # A tilt of the page moves every numeral alike and is no fault, but a turned dial of upright numerals is.
        writing = float(np.median(turns)) if np.ptp(turns) < 120 else 0
        tilt = np.clip(
            signed(bearing(heading(errors).sum())), writing - _FREE_TILT_DEG, writing + _FREE_TILT_DEG
        )
        errors = signed(errors - tilt)
        most_displaced, displacement = ring[int(np.abs(errors).argmax())].value, float(np.abs(errors).max())
        unevenness = float(np.sqrt(np.mean(signed(errors - np.roll(errors, 1)) ** 2)))
        turned = int((np.abs(signed(turns - tilt)) > 60).sum())
        # By their extents, since the eye compares the margins on opposite sides. An open face lacks one.
        if len(ring) >= 9 and parts.face is not None and parts.face.largest_gap_deg < 45:
            off_centre = 100 * abs(Box.around(centres).centre - Box.around(parts.face.outline).centre)
    reach = _reach(parts)
    return NumeralMeasures(
        found=len(numerals),
        in_sequence=len(ring),
        legible=round(parts.legible),
        missing=tuple(hour for hour in range(1, 13) if hour not in counts),
        repeated=tuple(sorted(v for v in (counts - Counter(set(counts))).elements() if 1 <= v <= 12)),
        foreign=tuple(sorted(value for value in counts if not 1 <= value <= 12)),
        out_of_order=tuple(
            sorted(
                n.value for n in numerals if not n.in_sequence and counts[n.value] == 1 and 1 <= n.value <= 12
            )
        ),
        anticlockwise=parts.anticlockwise,
        outside=tuple(sorted(n.value for n, beyond in zip(numerals, reach, strict=True) if beyond > 0.4)),
        inside=tuple(sorted(n.value for n, beyond in zip(numerals, reach, strict=True) if beyond < -0.4)),
        turned=turned,
        roman=2 * sum(numeral.roman for numeral in numerals) > len(numerals),
        most_displaced=most_displaced,
        displacement_deg=displacement,
        unevenness_deg=unevenness,
        off_centre_pct=off_centre,
    )


def _pointing_at(hand: Hand, parts: Parts) -> float:
    """Between which of the person's own numerals the hand points, as seen from its tail."""
    ring, places = _ring(parts)
    aim = bearing(hand.tip - hand.tail)
    if len(ring) < 4:
        return float(aim / 30)
    seen = bearing(np.array([numeral.centre for numeral in ring]) - hand.tail)
    corrections = signed(places - seen)
    place = aim + np.interp(aim, seen, corrections, period=360)
    return float((-place if parts.anticlockwise else place) / 30 % 12)


def _hands(parts: Parts) -> HandMeasures:
    hands = parts.hands
    ring = np.array([numeral.centre for numeral in parts.numerals if numeral.in_sequence])
    centres = [0, Box.around(ring).centre] if len(ring) >= 9 else [0]
    junction = sum(hand.tail for hand in hands) / max(len(hands), 1)
    return HandMeasures(
        count=len(hands),
        pointing_at=tuple(_pointing_at(hand, parts) for hand in hands),
        length_ratio=hands[0].length / hands[-1].length if len(hands) > 1 else None,
        apart_pct=100 * abs(hands[0].tail - hands[1].tail) if len(hands) == 2 else None,
        off_centre_pct=100 * min(abs(junction - centre) for centre in centres) if hands else None,
        time_written=parts.written_time is not None,
    )


def measure(parts: Parts) -> Measures:
    return Measures(
        parts.face, _numerals(parts), _hands(parts), parts.spoke_length, parts.unexplained_ink_pct, parts
    )
