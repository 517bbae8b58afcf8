"""Fill the clock's columns from its measures and the rubrics."""

from dataclasses import replace

from cogdraw.clock.reading.measures import Measures
from cogdraw.clock.reading.parts import Parts
from cogdraw.clock.result import ClockResult
from cogdraw.clock.rubrics import SCALES
from cogdraw.clock.rubrics.faults import ClockFaults, hand_errors, hour_and_minute
from cogdraw.clock.time import Time
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.result import rounded
from cogdraw.core.scale import judge


def _time_shown(hour_at: float, minute_at: float, asked: Time, limits: Tolerances) -> Time:
    """As a person would read it: to five minutes, and as the time asked where a hand is within tolerance."""
    hour_error, minute_error = hand_errors((hour_at, minute_at), asked, limits)
    minute = asked.minute if minute_error <= 1 else round(minute_at) % 12 * 5
    # The hour hand may be on the hour or as far on as the minutes would carry it.
    hour = asked.hour if hour_error <= 1 else round(hour_at - minute / 120) % 12 or 12
    return Time(hour, minute)


def _with_two_hands(
    row: ClockResult, parts: Parts, measures: Measures, time: Time, limits: Tolerances
) -> ClockResult:
    hour_at, minute_at, ratio = hour_and_minute(measures.hands, time, limits)
    hour_hand, minute_hand = parts.hands if ratio <= 1 else parts.hands[::-1]
    shown = (minute_at, hour_at) if ratio >= limits.reversed_hand_ratio else (hour_at, minute_at)
    return replace(
        row,
        time_shown=str(_time_shown(*shown, time, limits)),
        hour_hand_at=round(hour_at, 2),
        minute_hand_at=round(minute_at, 2),
        hour_hand_length_pct=round(100 * hour_hand.length, 1),
        minute_hand_length_pct=round(100 * minute_hand.length, 1),
        hand_length_ratio=round(ratio, 2),
    )


def scored_row(
    parts: Parts, measures: Measures, faults: ClockFaults, time: Time, limits: Tolerances
) -> ClockResult:
    face, numerals, hands = measures.face, measures.numerals, measures.hands
    row = ClockResult(
        every_score=judge(SCALES, faults),
        parts=parts,
        time_asked=str(time),
        face="absent" if face is None else "printed" if faults.face_printed else "drawn",
        face_gap_deg=None if face is None else round(face.largest_gap_deg, 0),
        face_elongation=None if face is None else round(face.elongation, 2),
        face_distortion_pct=None if face is None else round(face.distortion_pct, 1),
        numerals_missing=numerals.missing,
        numerals_found=numerals.found,
        numerals_read=tuple(numeral.value for numeral in parts.numerals),
        numerals_extra=numerals.repeated + numerals.foreign,
        numerals_out_of_order=numerals.out_of_order,
        numerals_direction=("anticlockwise" if numerals.anticlockwise else "clockwise")
        if numerals.in_sequence > 2
        else None,
        numerals_style=("roman" if numerals.roman else "arabic") if numerals.found else None,
        numerals_outside=None if face is None else len(numerals.outside),
        numerals_turned=numerals.turned,
        numerals_displacement_deg=rounded(numerals.displacement_deg, 1),
        numerals_unevenness_deg=rounded(numerals.unevenness_deg, 1),
        numerals_off_centre_pct=rounded(numerals.off_centre_pct, 1),
        hands_found=hands.count,
        hands_with_arrows=sum(hand.arrow for hand in parts.hands),
        hands_apart_pct=rounded(hands.apart_pct, 1),
        hands_off_centre_pct=rounded(hands.off_centre_pct, 1),
        spoke_length_radii=rounded(measures.spoke_length, 1),
        stray_ink_pct=rounded(measures.unexplained_ink_pct, 1),
    )
    return _with_two_hands(row, parts, measures, time, limits) if hands.count == 2 else row
