"""A trail's measures as signs of impairment, for a model of a site's raters to weigh.

Each is 0 for a flawless line and about 1 where a rater would begin to mind. Saved models name these signs, so one
may be added but none removed or rescaled.
"""

from cogdraw.core.signs import sign
from cogdraw.trail.order import RIGHT_LINKS
from cogdraw.trail.result import TrailResult


def signs(row: TrailResult) -> dict[str, float]:
    return {
        "links missing": sign(len(RIGHT_LINKS) - (row.right_links or 0), 0, 1),
        "wrong links": sign(row.wrong_links, 0, 1),
        "crossings": sign(row.crossings, 0, 1),
        "circle missed": sign(row.largest_miss_radii, 0.2, 1.3),
        "gap": sign(row.largest_gap_radii, 0.5, 1.6),
        "stray line": sign(row.stray_line_radii, 0.5, 3),
    }
