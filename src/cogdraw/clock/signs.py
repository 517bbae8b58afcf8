"""A clock's measures as signs of impairment, for a model of a site's raters to weigh.

Each is 0 for a flawless clock and about 1 where a rater would begin to mind. Saved models name these
signs, so one may be added but none removed or rescaled.
"""

from cogdraw.clock.result import ClockResult
from cogdraw.clock.time import Time, numerals_apart
from cogdraw.core.signs import sign


def _error(at: float | None, belongs_at: float) -> float | None:
    return None if at is None else numerals_apart(at, belongs_at)


def signs(row: ClockResult) -> dict[str, float]:
    time = Time.parse(row.time_asked or "11:10")
    miscounted = (row.numerals_missing or ()) + (row.numerals_extra or ()) + (row.numerals_out_of_order or ())
    legibility = [numeral.legibility for numeral in row.parts.numerals] if row.parts else []
    return {
        "no face": float(row.face == "absent"),
        "gap in the face": sign(row.face_gap_deg, 5, 30),
        "elongated face": sign(row.face_elongation, 1.1, 1.35),
        "distorted face": sign(row.face_distortion_pct, 2, 5),
        "numerals missing, extra or out of order": sign(len(miscounted), 0, 1.5),
        "numerals anticlockwise": float(row.numerals_direction == "anticlockwise"),
        "numerals unevenly spaced": sign(row.numerals_unevenness_deg, 4, 8),
        "a numeral far from its place": sign(row.numerals_displacement_deg, 9, 20),
        "numerals off centre": sign(row.numerals_off_centre_pct, 4, 10),
        "numerals outside the face": sign(row.numerals_outside, 0, 4),
        "numerals turned": sign(row.numerals_turned, 1, 5),
        "numerals hard to read": sign(
            1 - sum(legibility) / len(legibility) if legibility else None, 0.05, 0.2
        ),
        "not two hands": float(row.hands_found != 2),
        "hour hand off": sign(_error(row.hour_hand_at, time.hour_hand_at), 0.3, 0.9),
        "minute hand off": sign(_error(row.minute_hand_at, time.minute_hand_at), 0.15, 0.6),
        "hands alike or reversed": sign(row.hand_length_ratio, 0.7, 0.92),
        "hands apart": sign(row.hands_apart_pct, 3, 18),
        "hands off centre": sign(row.hands_off_centre_pct, 10, 28),
        "no arrowheads": float(row.hands_with_arrows == 0),
        "spokes": sign(row.spoke_length_radii, 0.3, 1.8),
        "stray marks": sign(row.stray_ink_pct, 0.5, 5),
    }
