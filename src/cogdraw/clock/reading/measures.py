"""The measures that the rubrics judge, taken from the parts. No tolerance is applied here."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from cogdraw.clock.reading.face import face_radius
from cogdraw.clock.reading.parts import Face, Hand, Numeral, Parts
from cogdraw.core.geometry import Box, Floats, bearing, heading, signed

#: How far off the turn of the writing may be read, where it is all that shows how a page lay.
_WRITING_NOISE_DEG = 4


@dataclass(frozen=True)
class Setting:
    """What is known of the sheet. On paper a face may be print, and the page may lie askew."""

    may_be_printed: bool = True
    may_be_askew: bool = True


ON_PAPER = Setting()


@dataclass(frozen=True)
class NumeralMeasures:
    found: int
    in_sequence: int
    #: About how many of those can be made out by themselves, and are not scrawls taken for what belongs there.
    legible: float
    missing: tuple[int, ...]
    #: The places of the ring that no numeral fills. A ring of 13 to 24 misses twelve numerals, and fills every place.
    unfilled: tuple[int, ...]
    #: Each value once for every time it appears after the first.
    repeated: tuple[int, ...]
    #: Numbers other than 1 to 12.
    foreign: tuple[int, ...]
    out_of_order: tuple[int, ...]
    anticlockwise: bool
    #: For each numeral, how far it lies beyond the face in its own heights, and its value.
    beyond_face: tuple[tuple[float, int], ...]
    #: By value, the bearing of each from the centre, clockwise from the 12.
    past_twelve_deg: dict[int, tuple[float, ...]]
    #: The widest arc that has no numeral, and a point in the middle of it.
    empty_arc_deg: float
    empty_at: complex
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
    setting: Setting

    @property
    def face_gap_at(self) -> complex | None:
        """The middle of the widest opening."""
        if self.face is None:
            return None
        outline = self.face.outline
        before = int(np.diff(bearing(outline), append=bearing(outline[0]) + 360).argmax())
        return complex(outline[before] + outline[(before + 1) % len(outline)]) / 2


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


def _beyond_face(parts: Parts) -> tuple[tuple[float, int], ...]:
    if parts.face is None or not parts.numerals:
        return ()
    centres = np.array([numeral.centre for numeral in parts.numerals])
    heights = np.array([max(numeral.height, 0.05) for numeral in parts.numerals])
    reach = (np.abs(centres) - face_radius(parts.face, bearing(centres))) / heights
    return tuple(zip(reach.tolist(), (numeral.value for numeral in parts.numerals), strict=True))


def _tilt_deg(errors_deg: Floats, turns_deg: Floats) -> float:
    """A tilt of the page moves every numeral alike and turns the writing with it. Without that, it is the dial that is turned."""
    if np.ptp(turns_deg) > 120:  # Numerals that follow the rim do not show which way is up.
        return 0.0
    writing = float(np.median(turns_deg))
    dial = signed(bearing(heading(errors_deg).sum()))
    return float(np.clip(dial, min(0, writing - _WRITING_NOISE_DEG), max(0, writing + _WRITING_NOISE_DEG)))


def _around_the_centre(parts: Parts) -> tuple[dict[int, tuple[float, ...]], float, complex]:
    """Each value's bearings past the 12, and the widest empty arc with a point in it."""
    if not parts.numerals:
        return {}, 360.0, 0j
    bearings = bearing(np.array([numeral.centre for numeral in parts.numerals])).tolist()
    twelves = (at for numeral, at in zip(parts.numerals, bearings, strict=True) if numeral.value == 12)
    twelve = min(twelves, key=lambda at: abs(signed(at)), default=0.0)
    past: dict[int, tuple[float, ...]] = {}
    for numeral, at in zip(parts.numerals, bearings, strict=True):
        past[numeral.value] = (*past.get(numeral.value, ()), (at - twelve) % 360)
    bearings.sort()
    arc, start = max((b - a, a) for a, b in zip(bearings, [*bearings[1:], bearings[0] + 360], strict=True))
    return past, arc, complex(0.6 * heading(start + arc / 2))


def _numerals(parts: Parts, setting: Setting) -> NumeralMeasures:
    numerals = parts.numerals
    counts = Counter(numeral.value for numeral in numerals)
    ring, places = _ring(parts)
    turns = np.array([numeral.turn_deg for numeral in numerals])
    turned = 0
    most_displaced = displacement = unevenness = off_centre = None
    if len(ring) >= 3:
        centres = np.array([numeral.centre for numeral in ring])
        errors = signed(bearing(centres) - places)
        tilt = _tilt_deg(errors, turns) if setting.may_be_askew else 0.0
        errors = signed(errors - tilt)
        most_displaced, displacement = ring[int(np.abs(errors).argmax())].value, float(np.abs(errors).max())
        unevenness = float(np.sqrt(np.mean(signed(errors - np.roll(errors, 1)) ** 2)))
        turned = int((np.abs(signed(turns - tilt)) > 60).sum())
        # By their extents, since the eye compares the margins on opposite sides. An open face lacks one.
        if len(ring) >= 9 and parts.face is not None and parts.face.largest_gap_deg < 45:
            off_centre = 100 * abs(Box.around(centres).centre - Box.around(parts.face.outline).centre)
    past_twelve, empty_arc, empty_at = _around_the_centre(parts)
    filled = {(numeral.value - 1) % 12 + 1 for numeral in ring} | counts.keys()
    return NumeralMeasures(
        found=len(numerals),
        in_sequence=len(ring),
        legible=parts.legible,
        missing=tuple(hour for hour in range(1, 13) if hour not in counts),
        unfilled=tuple(hour for hour in range(1, 13) if hour not in filled),
        repeated=tuple(sorted(v for v in (counts - Counter(set(counts))).elements() if 1 <= v <= 12)),
        foreign=tuple(sorted(value for value in counts if not 1 <= value <= 12)),
        out_of_order=tuple(
            sorted(
                n.value for n in numerals if not n.in_sequence and counts[n.value] == 1 and 1 <= n.value <= 12
            )
        ),
        anticlockwise=parts.anticlockwise,
        beyond_face=_beyond_face(parts),
        past_twelve_deg=past_twelve,
        empty_arc_deg=empty_arc,
        empty_at=empty_at,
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


def measure_rival(parts: Parts, first: Measures) -> Measures:
    """Of another reading of the same drawing. Where only the hands differ, only they are measured again."""
    if parts.numerals is first.parts.numerals and parts.face is first.face:
        return replace(first, hands=_hands(parts), parts=parts)
    return measure(parts, first.setting)


def measure(parts: Parts, setting: Setting = ON_PAPER) -> Measures:
    numerals, hands = _numerals(parts, setting), _hands(parts)
    return Measures(
        parts.face, numerals, hands, parts.spoke_length, parts.unexplained_ink_pct, parts, setting
    )
