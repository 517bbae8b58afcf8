"""What is wrong with a clock, in a clinician's words. Each rubric chooses which of these cost a point."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cogdraw.clock.reading.measures import HandMeasures, Measures, NumeralMeasures, place_of
from cogdraw.clock.reading.parts import Parts
from cogdraw.clock.time import Time, numerals_apart
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.fault import Fault, Faults, when

_NO_NUMERALS = Fault("no-numerals", "there are no numerals")


@dataclass(frozen=True)
class ClockFaults:
    """Each field holds the faults of its kind, and is empty if the clock is free of them.

    Their places are on the dial, as those of the parts are.
    """

    face_printed: Faults
    face_absent: Faults
    #: Open, or distorted to more than a minor degree.
    face_flawed: Faults

    #: Omitted, repeated or beyond 12.
    numerals_miscounted: Faults
    numerals_out_of_order: Faults
    numerals_anticlockwise: Faults
    #: Not in about the right quadrant.
    numerals_misplaced: Faults
    #: All outside the face; and some inside and some outside.
    numerals_outside: Faults
    numerals_astride: Faults
    spacing_uneven: Faults
    #: Turned with the page, or joined by spokes.
    layout_odd: Faults
    no_ordered_ring: Faults
    no_numerals: Faults

    #: Anything but two.
    hands_miscounted: Faults
    hands: int
    #: Not at the numerals that show the time, whichever is the longer.
    time_wrong: Faults
    time_error_is_slight: bool
    lengths_reversed: Faults
    lengths_alike: Faults
    hands_not_joined: Faults

    @property
    def ring_broken(self) -> Faults:
        """Anything but 1 to 12, once each, clockwise and about in place."""
        order = self.numerals_out_of_order + self.numerals_anticlockwise
        return self.numerals_miscounted + order + self.numerals_misplaced


def _listed(code: str, values: Sequence[int], one: str, several: str, parts: Parts) -> Faults:
    if not values:
        return ()
    *first, last = map(str, values)
    which, verb = (f"{', '.join(first)} and {last}", several) if first else (last, one)
    return (Fault(code, "{what} " + verb, which, len(values), place_of(values[0], parts)),)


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


def _face(measures: Measures, limits: Tolerances) -> tuple[Faults, Faults]:
    face = measures.face
    if face is None:
        return (Fault("no-face", "there is no face"),), ()
    flaws = when(
        face.largest_gap_deg > limits.face_gap_deg,
        Fault("face-open", "the face is open over {size:.0f}°", size=face.largest_gap_deg),
    ) + when(
        face.elongation > limits.face_elongation or face.distortion_pct > limits.face_distortion_pct,
        Fault("face-distorted", "the face is distorted", size=face.distortion_pct),
    )
    gross = (
        face.largest_gap_deg > limits.gross_face_gap_deg
        or face.elongation > limits.gross_face_elongation
        or face.distortion_pct > limits.gross_face_distortion_pct
    )
    return when(gross, Fault("not-a-face", "the outline does not form a face")), flaws


def _miscounted(numerals: NumeralMeasures, parts: Parts) -> Faults:
    if not numerals.found:
        return (_NO_NUMERALS,)
    times = {1: "twice", 2: "three times"}
    repeated = (
        Fault(
            "numeral-repeated",
            "{what} appears " + times.get(n, "{size} times"),
            str(value),
            n + 1,
            place_of(value, parts),
        )
        for value, n in Counter(numerals.repeated).items()
    )
    return (
        *_listed("numeral-missing", numerals.missing, "is missing", "are missing", parts),
        *repeated,
        *_listed(
            "numeral-foreign",
            numerals.foreign,
            "does not belong on a clock",
            "do not belong on a clock",
            parts,
        ),
    )


def _hand_count(hands: HandMeasures) -> Faults:
    if hands.count == 2:
        return ()
    if hands.count == 0 and hands.time_written:
        return (Fault("time-written", "the time is written out, with no hands"),)
    if hands.count == 0:
        return (Fault("no-hands", "there are no hands"),)
    if hands.count == 1:
        return (Fault("one-hand", "there is only one hand"),)
    return (Fault("extra-hands", "there are {size} hands", size=hands.count),)


def find_faults(measures: Measures, time: Time, limits: Tolerances) -> ClockFaults:
    numerals, hands, face, parts = measures.numerals, measures.hands, measures.face, measures.parts
    face_absent, face_flawed = _face(measures, limits)
    printed = face is not None and face.waver_pct < limits.printed_face_waver_pct and not face_flawed
    displacement = numerals.displacement_deg or 0
    stray = measures.unexplained_ink_pct > limits.stray_ink_pct
    scattered = len(numerals.missing) >= 3 and (numerals.unevenness_deg or 0) > limits.scattered_spacing_deg

    time_wrong: Faults = ()
    slight, ratio = False, 0.0
    if hands.count == 2:
        hour, minute, ratio = hour_and_minute(hands, time, limits)
        hour_error, minute_error = hand_errors((hour, minute), time, limits)
        time_wrong = when(
            hour_error > 1,
            Fault("hour-hand-off", "the hour hand points {what}", f"{place_name(hour)}, not to {time.hour}"),
        ) + when(
            minute_error > 1,
            Fault(
                "minute-hand-off",
                "the minute hand points {what}",
                f"{place_name(minute)}, not {place_name(time.minute_hand_at)}",
            ),
        )
        worst = max(hour_error * limits.hour_hand_error, minute_error * limits.minute_hand_error)
        slight = worst <= limits.slight_hand_error

    return ClockFaults(
        face_printed=when(printed, Fault("face-printed", "the face is pre-printed and earns nothing")),
        face_absent=face_absent,
        face_flawed=face_flawed,
        numerals_miscounted=_miscounted(numerals, parts),
        numerals_out_of_order=_listed(
            "numeral-out-of-order", numerals.out_of_order, "is out of order", "are out of order", parts
        ),
        numerals_anticlockwise=when(
            numerals.anticlockwise, Fault("anticlockwise", "the numerals run anticlockwise")
        ),
        numerals_misplaced=when(
            displacement > limits.misplaced_numeral_deg,
            Fault(
                "numeral-misplaced",
                "{what} is far from its place",
                str(numerals.most_displaced),
                displacement,
            ),
        ),
        numerals_outside=when(
            numerals.outside and not numerals.inside,
            Fault("numerals-outside", "the numerals are outside the face"),
        ),
        numerals_astride=_listed(
            "numerals-astride",
            numerals.outside if numerals.inside else (),
            "is outside the face and others are inside",
            "are outside the face and others are inside",
            parts,
        ),
        spacing_uneven=(
            *when(
                (numerals.unevenness_deg or 0) > limits.uneven_spacing_deg
                or displacement > limits.displaced_numeral_deg,
                Fault("spacing-uneven", "the numerals are unevenly spaced"),
            ),
            *when(
                (numerals.off_centre_pct or 0) > limits.ring_off_centre_pct,
                Fault("ring-off-centre", "the numerals lean to one side"),
            ),
        ),
        layout_odd=(
            *when(numerals.turned >= 4, Fault("numerals-turned", "the numerals are turned with the page")),
            *when(
                measures.spoke_length > limits.spoke_length,
                Fault("spokes", "spokes are drawn to place the numerals"),
            ),
        ),
        no_ordered_ring=(
            *when(
                numerals.legible < limits.ordered_ring_numerals,
                Fault("no-ring", "no ordered ring of numerals is left"),
            ),
            *when(
                scattered,
                Fault("numerals-scattered", "several numerals are missing and the rest are scattered"),
            ),
            *when(stray, Fault("stray-marks", "much of the drawing is stray marks")),
        ),
        no_numerals=when(
            numerals.in_sequence < 3,
            Fault("few-numerals", "hardly any numerals can be read") if numerals.found else _NO_NUMERALS,
        ),
        hands_miscounted=_hand_count(hands),
        hands=hands.count,
        time_wrong=time_wrong,
        time_error_is_slight=slight,
        lengths_reversed=when(
            ratio >= limits.reversed_hand_ratio,
            Fault("lengths-reversed", "the hour hand is longer than the minute hand"),
        ),
        lengths_alike=when(
            limits.shorter_hand_ratio < ratio < limits.reversed_hand_ratio,
            Fault("lengths-alike", "the hour hand is not clearly shorter"),
        ),
        hands_not_joined=(
            *when(
                (hands.apart_pct or 0) > limits.hands_apart_pct, Fault("hands-apart", "the hands do not meet")
            ),
            *when(
                hands.count == 2 and (hands.off_centre_pct or 0) > limits.hands_off_centre_pct,
                Fault("hands-off-centre", "the hands start far from the centre"),
            ),
        ),
    )
