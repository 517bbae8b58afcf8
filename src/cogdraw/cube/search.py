"""Read the figures that a page holds of this test, and part a copy from a model that it touches."""

from dataclasses import replace
from functools import reduce
from itertools import chain

import cv2
import numpy as np

from cogdraw.core.geometry import Box, Pixels
from cogdraw.cube.reading.covered import under_print
from cogdraw.cube.reading.dropouts import with_dropouts
from cogdraw.cube.reading.parts import Attempt, Model, Parts
from cogdraw.cube.reading.printed import model_by_outline, without_model
from cogdraw.cube.reading.reader import read_cube
from cogdraw.cube.roles import as_model, best_first, is_a_good_cube, is_plainly_a_cube
from cogdraw.cube.tolerances import Tolerances
from cogdraw.cube.wireframe import LINES
from cogdraw.page.ink.separate import MARK_LEVEL, Ink
from cogdraw.page.regions.region import Region
from cogdraw.page.survey import Survey

#: Two cubes that touch make a figure at least this many times as long as it is wide, and of at least this misfit.
_TWO_LONG, _TWO_MISFIT = 1.2, 1.0
#: How much of that figure's length the model may take up.
_MODEL_SHARES = (0.5, 0.62, 0.4)
#: In sides of a copy: a model this near is in its view.
_IN_VIEW = 0.25
#: In sides of a box: how far outside it a part of its figure is looked for.
_REACH = 0.4
#: In sides of the model: how far from it a copy is looked for, and how large that may be.
_BESIDE = 2.5
#: What is left of a figure without the model is a copy if it is at least this share of the model's size.
_SMALLEST_COPY = 0.4
#: A drawing is read if the survey gives at least this probability that it is a cube or a scrawl.
_WORTH_READING = 0.15


def _marks(ink: Pixels, box: Box, figure_px: float) -> list[Box]:
    """The marks in a box, however it cuts them. Strokes that all but meet are one mark."""
    left, top = max(0, int(box.left)), max(0, int(box.top))
    marked = (ink[top : int(box.bottom) + 1, left : int(box.right) + 1] > MARK_LEVEL).astype(np.uint8)
    joined = cv2.morphologyEx(marked, cv2.MORPH_CLOSE, np.ones((int(0.04 * figure_px) | 1,) * 2, np.uint8))
    edges = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [Box(left + x, top + y, left + x + w, top + y + h) for x, y, w, h in map(cv2.boundingRect, edges)]


def _inked(ink: Pixels, box: Box) -> Box:
    """The part of the box that the largest mark takes up."""
    return max(_marks(ink, box, box.side), key=lambda mark: mark.area, default=box)


def _whole(ink: Pixels, box: Box, reach_px: float) -> Box:
    """The survey's box may cut a line off, which would then be missing. It is widened to the marks that it cuts."""
    reach = box.grown(reach_px)
    # A mark that goes on beyond that is a line of the form, or runs into another figure.
    within = reach.grown(-2)
    marks = (mark for mark in _marks(ink, reach, box.side) if mark.union(within) == within)
    return reduce(Box.union, (mark for mark in marks if mark.overlaps(box)), box)


def _ends(box: Box) -> list[Box]:
    """Each end of a long box, cut at several lengths, since the model may be the larger figure or the smaller."""
    lengths = [share * box.side for share in _MODEL_SHARES]
    if box.width > box.height:
        pairs = [(replace(box, right=box.left + n), replace(box, left=box.right - n)) for n in lengths]
    else:
        pairs = [(replace(box, bottom=box.top + n), replace(box, top=box.bottom - n)) for n in lengths]
    return [end for pair in pairs for end in pair]


def _in_view(model: Model, box: Box) -> bool:
    return model.box.shared_area(box.grown(_IN_VIEW * box.side)) > 0


def _read(ink: Ink, box: Box, model: Model | None) -> Attempt | None:
    strength, printed = ink.strength, ink.printed_lines
    if model is not None and _in_view(model, box):
        strength, printed = without_model(strength, model), np.vstack((printed, model.corners[LINES]))
        if model.box.shared_area(box.grown(3)):
            # Where the two meet, it is not known beforehand whose ink is whose.
            box = _inked(strength, box.union(model.box).grown(3))
            box = _whole(strength, box, _BESIDE * model.box.side)
            if box.side < _SMALLEST_COPY * model.box.side:
                return None
    attempt = read_cube(strength, box)
    return attempt and Attempt(tuple(with_dropouts(under_print(cube, printed)) for cube in attempt.readings))


def _model_at_an_end(ink: Ink, box: Box, figure: Attempt | None, limits: Tolerances) -> Model | None:
    """The model, if the figure that was read in this box is a copy and the model run together."""
    if figure and figure.cube.misfit > _TWO_MISFIT and box.side > _TWO_LONG * min(box.width, box.height):
        for end in _ends(box):
            part = _read(ink, _inked(ink.strength, end), None)
            if part is not None and (model := as_model(part.cube, limits)):
                return model
    return None


def _model_and_figures(
    ink: Ink, regions: list[Region], limits: Tolerances
) -> tuple[Model | None, list[Attempt | None]]:
    """The regions that look most like print come first. Each has a figure, or None if it is only the model."""
    boxes = [_whole(ink.strength, region.box, _REACH * region.box.side) for region in regions]
    if (
        len(boxes) > 1
        and regions[0].printed > _WORTH_READING
        and (model := model_by_outline(ink.strength, boxes[0]))
    ):
        copies = [_read(ink, box, model) for box in boxes[1:]]
        # A very neat copy may have been taken for the model.
        if any(copies) and not any(copy and as_model(copy.cube, limits) for copy in copies):
            return model, [None, *copies]
    figures = [_read(ink, box, None) for box in boxes]
    cubes = sorted((figure.cube for figure in figures if figure), key=lambda cube: cube.usual_waver)
    whole = (as_model(cube, limits) for cube in cubes)
    parted = (_model_at_an_end(ink, *each, limits) for each in zip(boxes, figures, strict=True))
    model = next(filter(None, chain(whole, parted)), None)
    again = zip(boxes, figures, strict=True)
    return model, [_read(ink, box, model) if model and _in_view(model, box) else seen for box, seen in again]


def _overlooked(ink: Ink, model: Model, limits: Tolerances) -> list[Attempt]:
    """The copies beside a model, where the survey saw none."""
    rest, side = without_model(ink.strength, model), model.box.side
    figures = (
        _read(ink, mark, model)
        for mark in _marks(rest, model.box.grown(_BESIDE * side), side)
        if _SMALLEST_COPY * side < min(mark.width, mark.height) and mark.side < _BESIDE * side
    )
    return [figure for figure in figures if figure and is_plainly_a_cube(figure.cube, limits)]


def find_parts(page: Survey, limits: Tolerances) -> Parts | Model | None:
    """The page's survey says where to look. What is print, and what else is a cube, is judged by its lines."""
    held = page.holding("cube")
    likely = {region.box for region in (*held.attempts, *held.models)}
    withdrawn = {region.box for region in held.withdrawn}
    regions = [
        r
        for r in page.drawings
        if page.alone or r.box in likely or r.probability("cube", "scrawl") > _WORTH_READING
    ]
    regions = sorted((r for r in regions if r.box not in withdrawn), key=lambda region: -region.printed)
    if not regions:
        return None
    model, figures = _model_and_figures(page.ink, regions, limits)
    copies = [
        figure
        for region, figure in zip(regions, figures, strict=True)
        if figure is not None and (region.box in likely or is_a_good_cube(figure.cube, limits))
    ]
    if not copies and model is not None:
        copies = _overlooked(page.ink, model, limits)
    copies = best_first(copies, model, limits)
    return Parts(copies[0], model, tuple(copies[1:])) if copies else model
