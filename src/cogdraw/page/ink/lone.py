"""Whether a picture holds one drawing and little else."""

from functools import reduce

import cv2

from cogdraw.core.geometry import Box, Pixels
from cogdraw.page.ink.separate import MARK_LEVEL

_SURVEY_SIDE_PX = 420
#: As a share of the page's longer side: 15 mm on A4.
_SMALLEST_FIGURE = 0.05
_SMALLEST_FIGURE_PX = 40
#: A line drawing covers less of its box than this, and a photograph or a texture more.
_DENSEST = 0.42
#: A drawing has fewer separate marks than this, and the largest spans at least this share of it.
_MOST_MARKS, _LARGEST_MARK = 80, 0.55


def _mask(ink: Pixels, shrink: int) -> Pixels:
    marked = cv2.threshold(ink, MARK_LEVEL, 255, cv2.THRESH_BINARY)[1]
    if shrink == 1 or min(marked.shape) < shrink:
        return marked
    cover = cv2.resize(marked, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    # A hairline crosses a whole cell; a lone speck of noise does not.
    return cv2.threshold(cover, 255 * 1.5 / shrink**2, 255, cv2.THRESH_BINARY)[1]


def _marks(mask: Pixels) -> list[Box]:
    """Following their edges is much quicker than labelling every pixel."""
    contours, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    edges = (edge for index, edge in enumerate(contours) if nesting[0, index, 3] < 0)  # Not holes.
    return [Box(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, edges) if max(w, h) > 2]


def lone_figure(ink: Pixels) -> Box | None:
    """The box of all the ink, if that could be one drawing, however many pieces it is in."""
    shrink = -(-max(ink.shape) // _SURVEY_SIDE_PX)
    mask = _mask(ink, shrink)
    marks = _marks(mask)
    if not 0 < len(marks) < _MOST_MARKS:
        return None
    box = reduce(Box.union, marks)
    large = box.side >= max(_SMALLEST_FIGURE_PX / shrink, _SMALLEST_FIGURE * max(mask.shape))
    compact = min(box.width, box.height) >= 0.25 * box.side
    held_together = max(mark.side for mark in marks) > _LARGEST_MARK * box.side
    inked = cv2.countNonZero(mask[int(box.top) : int(box.bottom), int(box.left) : int(box.right)])
    return box.scaled(shrink) if large and compact and held_together and inked < _DENSEST * box.area else None
