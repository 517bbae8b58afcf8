"""Where on a page there may be a drawing. Which of them is the test is for the detector to say."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce

import cv2
import numpy as np

from cogdraw.core.geometry import Box, Floats, Pixels, Points
from cogdraw.page.ink.separate import MARK_LEVEL, Ink

_SURVEY_SIDE_PX = 420
#: As a share of the page's longer side: 15 mm on A4.
_SMALLEST_FIGURE = 0.05
_SMALLEST_FIGURE_PX = 40
#: A line drawing covers less of its box than this, and a photograph or a texture more.
_DENSEST = 0.42
#: Marks within this share of a figure's size may belong to it, like numerals outside a face.
_REACH = 0.17


class _Marks:
    """The connected marks of a mask. Following their edges is much quicker than labelling every pixel."""

    def __init__(self, mask: Pixels) -> None:
        contours, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        self._mask = mask
        self.edges = [edge for index, edge in enumerate(contours) if nesting[0, index, 3] < 0]  # Not holes.
        self.boxes = [Box(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, self.edges)]

    def alone(self, edge: Pixels) -> Pixels:
        """The mask of the mark with this edge."""
        without = cv2.floodFill(self._mask.copy(), None, edge[0, 0].tolist(), 0, flags=8)[1]
        return cv2.subtract(self._mask, without)


def _shares_in(box: Box, corners: Points) -> Floats:
    """How much of each of many boxes, given by their first and last corners, lies in this one."""
    widths, heights = (
        np.diff(corners.real.clip(box.left, box.right)),
        np.diff(corners.imag.clip(box.top, box.bottom)),
    )
    return np.asarray(widths * heights / (np.diff(corners.real) * np.diff(corners.imag))).ravel()


def untried(candidates: Iterable[Box], tried: list[Box], read: list[Box]) -> Iterator[Box]:
    """Those that neither repeat a candidate nor overlap a drawing already read, while both lists grow."""
    for box in candidates:
        repeat = any(box.shared_area(other) > 0.85 * max(box.area, other.area) for other in tried)
        if not repeat and not any(box.overlaps(other) for other in read):
            tried.append(box)
            yield box


class Figures:
    """The candidates on one page, as boxes in its pixels. Each kind is worked out only when it is reached."""

    def __init__(self, ink: Ink) -> None:
        self._shrink = -(-max(ink.strength.shape) // _SURVEY_SIDE_PX)
        marked = cv2.threshold(ink.strength, MARK_LEVEL, 255, cv2.THRESH_BINARY)[1]
        if self._shrink > 1 and min(marked.shape) >= self._shrink:
            factor = 1 / self._shrink
            cover = cv2.resize(marked, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
            # A hairline crosses a whole cell; a lone speck of noise does not.
            marked = cv2.threshold(cover, 255 * 1.5 / self._shrink**2, 255, cv2.THRESH_BINARY)[1]
        self._mask = marked
        self._smallest = max(_SMALLEST_FIGURE_PX / self._shrink, _SMALLEST_FIGURE * max(marked.shape))
        self._marks = _Marks(marked)

    @property
    def blank(self) -> bool:
        return all(box.side < self._smallest / 8 for box in self._marks.boxes)

    def _is_figure(self, box: Box) -> bool:
        if box.side < self._smallest or min(box.width, box.height) < 0.25 * box.side:
            return False
        inside = self._mask[int(box.top) : int(box.bottom), int(box.left) : int(box.right)]
        return cv2.countNonZero(inside) < _DENSEST * box.area

    @cached_property
    def lone(self) -> Box | None:
        """All the ink, if the picture holds one drawing and little else, however many pieces that is in."""
        marks = [box for box in self._marks.boxes if box.side > 2]
        if not 0 < len(marks) < 80:
            return None
        everything = reduce(Box.union, marks)
        whole = self._is_figure(everything) and max(box.side for box in marks) > 0.55 * everything.side
        return everything.scaled(self._shrink) if whole else None

    def outlined(self, already_read: Sequence[Box]) -> Iterator[Box]:
        """Each large mark with the small ones in and around it, largest first."""
        if self.lone is not None:
            yield self.lone
        yield from self._gathered(self._marks.boxes, already_read)

    def unboxed(self, already_read: Sequence[Box]) -> Iterator[Box]:
        """The same, once the lines of a form are taken from every large mark that is not already read."""
        lines = self._form_lines([box.scaled(1 / self._shrink) for box in already_read])
        if lines is not None:
            yield from self._gathered(_Marks(cv2.subtract(self._mask, lines)).boxes, already_read)

    def _gathered(self, boxes: list[Box], already_read: Sequence[Box]) -> Iterator[Box]:
        edges = np.array([(box.left, box.top, box.right, box.bottom) for box in boxes], float).reshape(-1, 4)
        sides = (edges[:, 2:] - edges[:, :2]).max(1)
        large = (boxes[index] for index in np.flatnonzero(sides >= self._smallest))
        corners, sides = edges[sides > 2].view(complex), sides[sides > 2]
        for seed in sorted(filter(self._is_figure, large), key=lambda box: -box.area)[:20]:
            on_page = seed.scaled(self._shrink)
            if any(on_page.shared_area(other) > 0.85 * on_page.area for other in already_read):
                continue
            # First the other pieces of an outline drawn in several strokes, and then the small marks nearby.
            pieces = (sides <= seed.side) & (_shares_in(seed.grown(0.03 * seed.side), corners) > 0.15)
            figure = Box.around(corners[pieces].ravel())
            near = (sides < 0.3 * seed.side) & (_shares_in(figure.grown(_REACH * figure.side), corners) > 0.5)
            yield Box.around(corners[pieces | near].ravel()).scaled(self._shrink)

    def _form_lines(self, already_read: list[Box]) -> Pixels | None:
        """The straight lines of boxes and tables, which would swallow a drawing that touches them."""
        lines, marks = None, self._marks
        for edge, box in zip(marks.edges, marks.boxes, strict=True):
            read = any(box.shared_area(other) > 0.6 * box.area for other in already_read)
            if read or box.side < 0.3 * max(self._mask.shape):
                continue
            hull = cv2.convexHull(edge)
            short, long = sorted(cv2.minAreaRect(hull)[1])
            # A round figure fills 79% of its rectangle, and holds no such line.
            if long < 1.3 * short and 0.73 < cv2.contourArea(hull) / (short * long) < 0.87:
                continue
            mark, length = marks.alone(edge), int(max(0.2 * max(self._mask.shape), 0.25 * box.side))
            found = cv2.HoughLinesP(mark, 1, np.pi / 360, length // 2, minLineLength=length, maxLineGap=2)
            if found is not None:
                lines = np.zeros_like(mark) if lines is None else lines
                cv2.polylines(lines, list(found.reshape(-1, 2, 2)), False, 255, 3)
        return lines
