"""The person's line, without the print, as pieces that neither fork nor pass a circle.

Lengths are in radii of a circle: a point is a point of the page divided by that radius.
"""

import cv2
import numpy as np

from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Box, Floats, Pixels, Points, xy
from cogdraw.trail.reading.networks import line_odds
from cogdraw.trail.reading.views import RADIUS_PX, STRIDE_PX, with_discs

#: The paper that is looked at, beyond the outermost centres.
_MARGIN = 3.0
#: A mark that stays further out than this is a frame of the form, or another drawing.
_BEYOND = 1.3
#: Within this of a centre the pen has plainly arrived, and what it does there does not matter.
CORE = 0.6
#: No line that stays further from a centre than this is taken to have been aimed at it.
REACH = 2.8
_SHORTEST_PX = 4

_NEIGHBOURS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)


def _tables() -> tuple[list[Pixels], Pixels]:
    """By a pixel's neighbours: whether it stays in each half of Guo and Hall's thinning, and whether it is a fork."""
    around = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0, bitorder="little").astype(bool)
    sides, corners = around[::2], around[1::2]
    next_sides = np.roll(sides, -1, 0)
    parts = (~sides & (corners | next_sides)).sum(0)
    fewest = np.minimum((sides | corners).sum(0), (corners | next_sides).sum(0))
    spare = (parts == 1) & (fewest >= 2) & (fewest <= 3)
    north, north_east, east, south_east, south, south_west, west, north_west = around
    held = ((south | south_west | ~north_west) & west, (north | north_east | ~south_east) & east)
    arms = (~around & np.roll(around, -1, 0)).sum(0)
    return [(~spare | each).astype(np.uint8) for each in held], ((arms > 2) | (around.sum(0) > 3)).astype(
        np.uint8
    )


_STAYS, _FORKS = _tables()


def _looked_up(mask: Pixels, table: Pixels) -> Pixels:
    return cv2.bitwise_and(
        mask, cv2.LUT(cv2.filter2D(mask, -1, _NEIGHBOURS, borderType=cv2.BORDER_CONSTANT), table)
    )


def _chains(mask: Pixels) -> list[Points]:
    """The middle of each mark, from end to end or from fork to fork, in pixels."""
    for stays in _STAYS * 3:
        mask = _looked_up(mask, stays)
    mask = cv2.subtract(mask, cv2.dilate(_looked_up(mask, _FORKS), np.ones((3, 3), np.uint8)))
    edges, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    chains = []
    for index, edge in enumerate(edges):
        if len(edge) < 2 * _SHORTEST_PX - 2 or nesting[0, index, 3] >= 0:
            continue
        # The edge of a thin line runs to its end and back.
        points = edge.astype(np.float64).view(complex).ravel() + (0.5 + 0.5j)
        twice = np.concatenate((points, points))
        if nesting[0, index, 2] < 0:
            end = int(np.abs(twice[: len(points)] - twice[4 : len(points) + 4]).argmin()) + 2
            points = twice[end : end + len(points) // 2 + 1]
        chains.append(points)
    return chains


def _cut_at_circles(chain: Points, centres: Points) -> list[Points]:
    """Cut wherever it comes nearest to a circle, since a link may end there."""
    away: Floats = np.abs(chain[:, None] - centres).min(1)
    lowest = cv2.erode(away[None], np.ones((1, RADIUS_PX + 1), np.uint8))[0]
    pieces, start = [], 0
    for cut in np.flatnonzero((away == lowest) & (away < REACH)).tolist():
        if start + _SHORTEST_PX <= cut < len(chain) - _SHORTEST_PX:
            pieces.append(chain[start : cut + 1])
            start = cut
    return [*pieces, chain[start:]]


def find_line(ink: Pixels, centres_px: Points, radius_px: float) -> list[Points]:
    box, scale = Box.around(centres_px).grown(_MARGIN * radius_px), RADIUS_PX / radius_px
    width, height = (STRIDE_PX * round(length * scale / STRIDE_PX) for length in (box.width, box.height))
    side = max(width, height)
    frame = Frame(complex(box.left, box.top) + side / scale * (0.5 + 0.5j), side / scale, side / scale, side)
    centres = frame.to_view(centres_px)
    odds = line_odds(with_discs(full_strength(frame.view(ink)[:height, :width]), centres))
    mask = (odds > 0).astype(np.uint8)
    hull = cv2.convexHull(xy(centres))
    for centre in xy(centres).astype(int).tolist():
        cv2.circle(mask, centre, round(CORE * RADIUS_PX), 0, cv2.FILLED)
    return [
        piece
        for chain in _chains(mask)
        if any(
            cv2.pointPolygonTest(hull, point, True) > -_BEYOND * RADIUS_PX
            for point in xy(chain[::4]).tolist()
        )
        for piece in _cut_at_circles(frame.to_page(chain) / radius_px, centres_px / radius_px)
    ]
