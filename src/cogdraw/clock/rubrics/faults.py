"""What is wrong with a clock, in a clinician's words. Each rubric chooses which of these cost a point."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cogdraw.clock.reading.measures import HandMeasures, Measures, NumeralMeasures
from cogdraw.clock.time import Time, numerals_apart
from cogdraw.clock.tolerances import Tolerances

Reasons = tuple[str, ...]
_NO_NUMERALS = "there are no numerals"
PRINTED_FACE = "the face is pre-printed and earns nothing"


@dataclass(frozen=True)
class Faults:
    """Each field holds the reasons of its kind, and is empty if the clock is free of that fault."""

    face_printed: bool
    face_absent: Reasons
    #: Open, or distorted to more than a minor degree.
    face_flawed: Reasons

    #: Omitted, repeated or beyond 12.
    numerals_miscounted: Reasons
    numerals_out_of_order: Reasons
    numerals_anticlockwise: Reasons
    #: Not in about the right quadrant.
    numerals_misplaced: Reasons
    #: Some inside the face and some outside.
    numerals_astride: Reasons
    spacing_uneven: Reasons
    #: Outside the face, turned with the page, or joined by spokes.
    layout_odd: Reasons
    no_ordered_ring: Reasons
    no_numerals: Reasons

    #: Anything but two.
    hands_miscounted: Reasons
    hands: int
    #: Not at the numerals that show the time, whichever is the longer.
    time_wrong: Reasons
    time_error_is_slight: bool
    lengths_reversed: Reasons
    lengths_alike: Reasons
    hands_not_joined: Reasons


def _when(condition: object, reason: str) -> Reasons:
    return (reason,) if condition else ()


def _listed(values: Sequence[int], one: str, several: str) -> Reasons:
    if not values:
        return ()
    *first, last = map(str, values)
    return (f"{', '.join(first)} and {last} {several}" if first else f"{last} {one}",)


def place_name(at: float) -> str:
    """A place on the dial, as in "the hand points ..."."""
    if abs(at - round(at)) <= 0.3:
        return f"to {round(at) % 12 or 12}"
    return f"between {int(at) % 12 or 12} and {int(at) % 12 + 1}"


def hand_errors(pointing_at: Sequence[float], time: Time, limits: Tolerances) -> tuple[float, float]:
    """The hour and the minute hand's errors, each as a multiple of its tolerance."""
    hour, minute = pointing_at
    # People aim the hour hand at the hour itself as often as where a real clock would have it.
    midway = (time.hour_hand_at + time.hour % 12) / 2
    hour_error = max(0, numerals_apart(hour, midway) - time.minute / 120)
    return hour_error / max(limits.hour_hand_error, 1e-9), numerals_apart(minute, time.minute_hand_at) / max(
        limits.minute_hand_error, 1e-9
    )


def hour_and_minute(hands: HandMeasures, time: Time, limits: Tolerances) -> tuple[float, float, float]:
    """Of two hands: where the hour and the minute hand point, and the ratio of their lengths.

    The shorter is the hour hand, unless it is the other way round that they show the time asked.
    """
    short, long = hands.pointing_at
    ratio = hands.length_ratio or 1
    as_drawn, swapped = (max(hand_errors(pair, time, limits)) for pair in ((short, long), (long, short)))
    if swapped < as_drawn and as_drawn > 1 and (swapped <= 1.5 or ratio > limits.shorter_hand_ratio):
        return long, short, 1 / ratio
    return short, long, ratio


def _face(measures: Measures, limits: Tolerances) -> tuple[Reasons, Reasons]:
    face = measures.face
    if face is None:
        return ("there is no face",), ()
    flaws = (
        *_when(
            face.largest_gap_deg > limits.face_gap_deg, f"the face is open over {face.largest_gap_deg:.0f}°"
        ),
        *_when(
            face.elongation > limits.face_elongation or face.distortion_pct > limits.face_distortion_pct,
            "the face is distorted",
        ),
    )
    gross = (
        face.largest_gap_deg > limits.gross_face_gap_deg
        or face.elongation > limits.gross_face_elongation
        or face.distortion_pct > limits.gross_face_distortion_pct
    )
    return _when(gross, "the outline does not form a face"), flaws


def _miscounted(numerals: NumeralMeasures) -> Reasons:
    if not numerals.found:
        return (_NO_NUMERALS,)
    times = {1: "twice", 2: "three times"}
    return (
        *_listed(numerals.missing, "is missing", "are missing"),
        *(
            f"{value} appears {times.get(n, f'{n + 1} times')}"
            for value, n in Counter(numerals.repeated).items()
        ),
        *_listed(numerals.foreign, "does not belong on a clock", "do not belong on a clock"),
    )


def _hand_count(hands: HandMeasures) -> Reasons:
    if hands.count == 2:
        return ()
    if hands.count == 0:
        return ("the time is written out, with no hands" if hands.time_written else "there are no hands",)
    return ("there is only one hand" if hands.count == 1 else f"there are {hands.count} hands",)


def find_faults(measures: Measures, time: Time, limits: Tolerances) -> Faults:
    numerals, hands, face = measures.numerals, measures.hands, measures.face
    face_absent, face_flawed = _face(measures, limits)
    printed = face is not None and face.waver_pct < limits.printed_face_waver_pct and not face_flawed
    displacement, displaced = numerals.displacement_deg or 0, f"{numerals.most_displaced} is"
    stray = measures.unexplained_ink_pct > limits.stray_ink_pct
    scattered = len(numerals.missing) >= 3 and (numerals.unevenness_deg or 0) > limits.scattered_spacing_deg

    time_wrong: Reasons = ()
    slight, ratio = False, 0.0
    if hands.count == 2:
        hour, minute, ratio = hour_and_minute(hands, time, limits)
        hour_error, minute_error = hand_errors((hour, minute), time, limits)
        time_wrong = (
            *_when(hour_error > 1, f"the hour hand points {place_name(hour)}, not to {time.hour}"),
            *_when(
                minute_error > 1,
                f"the minute hand points {place_name(minute)}, not {place_name(time.minute_hand_at)}",
            ),
        )
        worst = max(hour_error * limits.hour_hand_error, minute_error * limits.minute_hand_error)
        slight = worst <= limits.slight_hand_error

    return Faults(
        face_printed=printed,
        face_absent=face_absent,
        face_flawed=face_flawed,
        numerals_miscounted=_miscounted(numerals),
        numerals_out_of_order=_listed(numerals.out_of_order, "is out of order", "are out of order"),
        numerals_anticlockwise=_when(numerals.anticlockwise, "the numerals run anticlockwise"),
        numerals_misplaced=_when(
            displacement > limits.misplaced_numeral_deg, f"{displaced} far from its place"
        ),
        numerals_astride=_listed(
            numerals.outside if numerals.inside else (),
            "is outside the face and others are inside",
            "are outside the face and others are inside",
        ),
        spacing_uneven=(
            *_when(
                (numerals.unevenness_deg or 0) > limits.uneven_spacing_deg
                or displacement > limits.displaced_numeral_deg,
                "the numerals are unevenly spaced",
            ),
            *_when(
                (numerals.off_centre_pct or 0) > limits.ring_off_centre_pct, "the numerals lean to one side"
            ),
        ),
        layout_odd=(
            *_when(numerals.outside and not numerals.inside, "the numerals are outside the face"),
            *_when(numerals.turned >= 4, "the numerals are turned with the page"),
            *_when(measures.spoke_length > limits.spoke_length, "spokes are drawn to place the numerals"),
        ),
        no_ordered_ring=(
            *_when(numerals.legible < limits.ordered_ring_numerals, "no ordered ring of numerals is left"),
            *_when(scattered, "several numerals are missing and the rest are scattered"),
            *_when(stray, "much of the drawing is stray marks"),
        ),
        no_numerals=_when(
            numerals.in_sequence < 3, "hardly any numerals can be read" if numerals.found else _NO_NUMERALS
        ),
        hands_miscounted=_hand_count(hands),
        hands=hands.count,
        time_wrong=time_wrong,
        time_error_is_slight=slight,
        lengths_reversed=_when(
            ratio >= limits.reversed_hand_ratio, "the hour hand is longer than the minute hand"
        ),
        lengths_alike=_when(
            limits.shorter_hand_ratio < ratio < limits.reversed_hand_ratio,
            "the hour hand is not clearly shorter",
        ),
        hands_not_joined=(
            *_when((hands.apart_pct or 0) > limits.hands_apart_pct, "the hands do not meet"),
            *_when(
                hands.count == 2 and (hands.off_centre_pct or 0) > limits.hands_off_centre_pct,
                "the hands start far from the centre",
            ),
        ),
    )
