"""What a rater can choose from when the machine has taken the wrong drawing: other pages, and the figures on them."""

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels
from cogdraw.study.sql import Study

_SIDE_PX = 500
#: As shares of the page's longer side: ink this close is one figure, a figure is at least this large, and its box has this margin.
_JOINED, _LEAST, _MARGIN = 0.012, 0.07, 0.012
_MOST_PAGES = 30


def pages_with(study: Study, page: int) -> list[tuple[int, int]]:
    """The pictures of its file that have its owner, each with its place in the file. Of a long file, the nearest."""
    rows = study.execute(
        "SELECT o.id, o.number FROM page p JOIN page o ON o.bundle = p.bundle AND +o.visit IS p.visit "
        "JOIN sheet s ON s.page = o.id AND s.kind LIKE 'image/%' WHERE p.id = ? ORDER BY abs(o.number - p.number) LIMIT ?",
        [page, _MOST_PAGES],
    )
    return sorted((tuple(row) for row in rows), key=lambda one: one[1])


def boxes_on(grey: Pixels) -> list[tuple[float, ...]]:
    """Left, top, right and bottom, as shares of the page, the largest first.

    It knows nothing of tests, on purpose: it is asked when the readers that do have gone wrong.
    """
    scale = _SIDE_PX / max(grey.shape)
    small = cv2.resize(
        grey,
        (max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale))),
        interpolation=cv2.INTER_AREA,
    )
    ink = cv2.adaptiveThreshold(small, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 14)
    joined = cv2.dilate(ink, np.ones((round(_JOINED * _SIDE_PX),) * 2, np.uint8))
    outlines, _ = cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    size, margin = np.tile(small.shape[::-1], 2), _MARGIN * _SIDE_PX
    # A figure's outline runs the other way round than that of a hole in one.
    boxes = [cv2.boundingRect(outline) for outline in outlines if cv2.contourArea(outline, oriented=True) < 0]
    return [
        tuple(
            (np.array([x - margin, y - margin, x + w + margin, y + h + margin]) / size)
            .clip(0, 1)
            .round(4)
            .tolist()
        )
        for x, y, w, h in sorted(boxes, key=lambda box: -box[2] * box[3])
        if min(w, h) > _LEAST * _SIDE_PX
    ]
