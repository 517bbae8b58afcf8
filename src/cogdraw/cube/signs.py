"""A copy's measures as signs of impairment, for a model of a site's raters to weigh.

Each is 0 for a flawless copy and about 1 where a rater would begin to mind. Saved models name these
signs, so one may be added but none removed or rescaled.
"""

from cogdraw.core.signs import sign
from cogdraw.cube.result import CubeResult


def signs(row: CubeResult) -> dict[str, float]:
    return {
        "unlikely to pass": 1 - (row.pass_probability or 0),
        "no cube's shape": float(row.depth_pct is None),
        "lines missing": sign(row.lines_missing, 0, 1),
        "lines added": sign(row.lines_added, 0, 1),
        "corners not met": sign(row.corners_found, 8, 6),
        "gap": sign(row.largest_gap_pct, 4, 14),
        "faces not parallel": sign(row.parallel_error_deg, 6, 20),
        "receding lines not parallel": sign(row.receding_parallel_error_deg, 12, 35),
        "unequal lines": sign(row.length_ratio, 1.15, 1.6),
        "unequal receding lines": sign(row.receding_length_ratio, 1.3, 2.4),
        "shallow": sign(row.depth_pct, 35, 15),
        "waver": sign(row.waver_pct, 0.5, 1.5),
        "turned from the model": sign(row.turn_from_model_deg, 15, 50),
    }
