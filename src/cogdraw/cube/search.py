"""Read each figure on a page that may be a cube, and part a copy from a model that it touches."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from cogdraw.core.geometry import Box, Pixels, sixteenths
from cogdraw.cube.reading.parts import Attempt, Cube
from cogdraw.cube.reading.reader import read_cube
from cogdraw.cube.roles import looks_printed
from cogdraw.cube.tolerances import Tolerances
from cogdraw.cube.wireframe import LINES
from cogdraw.page.ink.figures import untried
from cogdraw.page.ink.separate import MARK_LEVEL
from cogdraw.page.survey import Survey

#: Bounds the time spent on a crowded page.
_MAX_CANDIDATES = 12
#: Two cubes that touch make a figure at least this many times as long as it is wide.
_TWO_LONG = 1.2
_MODEL_SHARES = (0.5, 0.62, 0.4)


def _without(ink: Pixels, model: Cube) -> Pixels:
    paths = [sixteenths(ends) for ends in model.corners[LINES]]
    return cv2.polylines(ink.copy(), paths, False, 0, int(model.ink_width_px + 3), cv2.LINE_8, 4)


def _inked(ink: Pixels, box: Box) -> Box:
    """The part of the box that the largest mark takes up, however it is cut."""
    left, top = max(0, int(box.left)), max(0, int(box.top))
    marked = (ink[top : int(box.bottom) + 1, left : int(box.right) + 1] > MARK_LEVEL).astype(np.uint8)
    joined = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, np.ones((int(0.04 * box.side) | 1,) * 2, np.uint8))
    edges = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    x, y, width, height = max(map(cv2.boundingRect, edges), key=lambda r: r[2] * r[3], default=(0, 0, 1, 1))
    return Box(left + x, top + y, left + x + width, top + y + height)


def _ends(box: Box) -> list[Box]:
    """Each end of a long box, cut at several lengths, since the model may be the larger figure or the smaller."""
    lengths = [share * box.side for share in _MODEL_SHARES]
    if box.width > box.height:
        pairs = [(replace(box, right=box.left + n), replace(box, left=box.right - n)) for n in lengths]
    else:
        pairs = [(replace(box, bottom=box.top + n), replace(box, top=box.bottom - n)) for n in lengths]
    return [end for pair in pairs for end in pair]


def _parted(ink: Pixels, box: Box, limits: Tolerances) -> list[Attempt]:
    """The model at one end of the box, and the rest of its ink. There is nothing if no model is there."""
    for end in _ends(box):
        model = read_cube(ink, _inked(ink, end))
        if model is not None and looks_printed(model.cube, limits):
            rest = _without(ink, model.cube)
            return [model, *filter(None, [read_cube(rest, _inked(rest, box))])]
    return []


def _read(ink: Pixels, box: Box, limits: Tolerances) -> list[Attempt]:
    whole = read_cube(ink, box)
    if whole is None:
        return []
    if whole.cube.misfit > 1.5 and box.side > _TWO_LONG * min(box.width, box.height):
        return _parted(ink, box, limits) or [whole]
    return [whole]


def figures_on(page: Survey, limits: Tolerances) -> Iterator[Attempt]:
    tried: list[Box] = []
    read: list[Box] = []
    for boxes in (page.figures.outlined(read), page.figures.unboxed(read)):
        for box in islice(untried(boxes, tried, read), _MAX_CANDIDATES):
            for attempt in _read(page.ink.strength, box, limits):
                if attempt.cube.misfit < 1.5:
                    read.append(attempt.cube.box)
                yield attempt
