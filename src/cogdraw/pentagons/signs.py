"""A copy's measures as signs of impairment, for a model of a site's raters to weigh.

Each is 0 for a flawless copy and about 1 where a rater would begin to mind. Saved models name these
signs, so one may be added but none removed or rescaled.
"""

from cogdraw.core.signs import sign
from cogdraw.pentagons.result import PentagonsResult


def signs(row: PentagonsResult) -> dict[str, float]:
    return {
        "unlikely to pass": 1 - (row.pass_probability or 0),
        "not ten angles": sign(abs((row.angles or 0) - 10), 0, 1),
        "overlap not four-sided": float(row.overlap_sides != 4),
        "figures apart": sign(row.distance_apart_pct, 0, 20),
        "gap": sign(row.largest_gap_pct, 2, 14),
        "overshoot": sign(row.overshoot_pct, 3, 18),
        "tremor": sign(row.tremor_pct, 0.2, 0.55),
        "rotation": sign(abs(row.rotation_deg or 0), 10, 40),
        "unequal sides": sign(row.side_length_ratio, 0.75, 0.45),
        "unequal figures": sign(row.balance_pct, 90, 65),
        "overlap too large": sign(row.intersection_pct, 9, 20),
        "closing in": float(row.closing_in or 0),
    }
