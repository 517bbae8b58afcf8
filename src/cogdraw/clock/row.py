"""Fill the clock's columns from its measures and the rubrics."""

from dataclasses import replace

from cogdraw.clock.faults import ClockFaults
from cogdraw.clock.faults.hands import Pair, hour_and_minute, hour_error, minute_error
from cogdraw.clock.reading.measures import Measures
from cogdraw.clock.result import ClockResult
from cogdraw.clock.rubrics import SCALES
from cogdraw.clock.rubrics.error_types import error_types
from cogdraw.clock.time import Time
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.result import rounded
from cogdraw.core.scale import judge


def _time_shown(pair: Pair, asked: Time, limits: Tolerances) -> Time:
    """As a person would read it: to five minutes, and as the time asked where a hand is within tolerance."""
    hour_at, minute_at = pair.hour_at, pair.minute_at
    if pair.length_ratio >= limits.reversed_hand_ratio:
        hour_at, minute_at = minute_at, hour_at
    on_the_minute = minute_error(minute_at, asked) <= limits.minute_hand_error
    minute = asked.minute if on_the_minute else round(minute_at) % 12 * 5
    # The hour hand may be on the hour or as far on as the minutes would carry it.
    on_the_hour = hour_error(hour_at, asked) <= limits.hour_hand_error
    return Time(asked.hour if on_the_hour else round(hour_at - minute / 120) % 12 or 12, minute)


def _with_two_hands(row: ClockResult, pair: Pair, time: Time, limits: Tolerances) -> ClockResult:
    return replace(
        row,
        time_shown=str(_time_shown(pair, time, limits)),
        hour_hand_at=round(pair.hour_at, 2),
        minute_hand_at=round(pair.minute_at, 2),
        hour_hand_length_pct=round(100 * pair.hour.length, 1),
        minute_hand_length_pct=round(100 * pair.minute.length, 1),
        hand_length_ratio=round(pair.length_ratio, 2),
    )


def scored_row(measures: Measures, faults: ClockFaults, time: Time, limits: Tolerances) -> ClockResult:
    parts, errors = measures.parts, error_types(faults)
    outside = sum(reach > limits.outside_numeral_heights for reach, _ in measures.numerals.beyond_face)
    face, numerals, hands = measures.face, measures.numerals, measures.hands
    row = ClockResult(
        every_score=judge(SCALES, faults),
        parts=parts,
        findings=errors,
        error_types=tuple(error.code for error in errors),
        time_written=int(hands.time_written),
        time_asked=str(time),
        face="absent" if face is None else "printed" if faults.face.printed else "drawn",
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
        numerals_outside=None if face is None else outside,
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
    return (
        _with_two_hands(row, hour_and_minute(measures, time, limits), time, limits)
        if hands.count == 2
        else row
    )
