"""When a person should look at a copy of the pentagons."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from cogdraw.core.geometry import Box, xy
from cogdraw.page.ink.quality import CUT_OFF, at_the_edge, too_faint
from cogdraw.page.ink.separate import Ink
from cogdraw.pentagons.reading import measures
from cogdraw.pentagons.reading.attempts import looks_printed
from cogdraw.pentagons.reading.parts import Attempt, Parts
from cogdraw.pentagons.rubrics import mmse as rubric
from cogdraw.pentagons.tolerances import Tolerances

#: Between these, neither a pass nor a fail is safe.
_SURE_FAIL, _SURE_PASS = 0.12, 0.8
_GAP_SLACK_PCT = 3
_STRAY_INK_PCT = 14
_WELL_INKED = 0.8
#: An overlap smaller than this share of the whole is a few pen widths across, and its sides cannot be counted.
_TINY_OVERLAP = 0.008
_SMALLEST_SIDE_PX = 18
#: As a share of a side.
_ON_A_LINE = 0.06


def of_the_page(parts: Parts, ink: Ink, limits: Tolerances) -> Iterator[str]:
    """Whether this is the right drawing to score. Reading it again would not settle these."""
    copy = parts.copy
    yield from map(str, too_faint(ink, Box.around(copy.points)))
    if rubric.pass_probability(copy, limits) < limits.pass_probability and at_the_edge(
        ink, copy.points, 0.02 * copy.side_px
    ):
        yield str(CUT_OFF)
    if looks_printed(copy.figures, limits):
        yield "the figure looks machine-printed, so it may be the model and not a copy"
    if parts.other_attempts:
        yield f"there are {1 + len(parts.other_attempts)} attempts on the page, and the best was scored"
    if len(copy.figures) == 1 and copy.figures[0].pentagon_probability < _SURE_PASS and parts.model is None:
        yield "this may not be a copy of the pentagons"
    if copy.side_px < _SMALLEST_SIDE_PX:
        yield "the drawing is too small in this picture to be read with confidence"


def _unclear_parts(copy: Attempt) -> Iterator[str]:
    for name, figure in zip(rubric.figure_names(copy), copy.figures, strict=True):
        if _SURE_FAIL < figure.pentagon_probability < 0.93:
            yield f"it is unclear whether {name} has five sides"
    if copy.overlap is not None and _SURE_FAIL < copy.overlap.quadrilateral_probability < 0.93:
        yield "it is unclear whether the overlap has four sides"


def _corner_on_a_line(copy: Attempt) -> bool:
    one, other = copy.figures
    distances = (
        shapely.distance(shapely.points(xy(a.corners)), b.region.boundary)
        for a, b in ((one, other), (other, one))
    )
    return any((distance < _ON_A_LINE * copy.side_px).any() for distance in distances)


def of_the_reading(copy: Attempt, stray_ink_pct: float, limits: Tolerances) -> Iterator[str]:
    """Whether it was read rightly. The detector's verdict is checked against the traced geometry."""
    strict, lenient = (
        rubric.pass_probability(copy, replace(limits, gap_pct=limits.gap_pct + slack))
        for slack in (-_GAP_SLACK_PCT, _GAP_SLACK_PCT)
    )
    if _SURE_FAIL < lenient < _SURE_PASS:
        yield from _unclear_parts(copy)
    if lenient > _SURE_FAIL and strict != lenient:
        yield "it is borderline whether a gap leaves a figure open"
    if len(copy.figures) > 2:
        yield "more than two figures overlap, and some may be corrections"
    elif len(copy.figures) == 2:
        by_geometry = (
            all(f.corners_seen == 5 for f in copy.figures) and measures.counted_overlap_sides(copy) == 4
        )
        by_class = (
            all(f.sides == 5 for f in copy.figures) and copy.overlap is not None and copy.overlap.sides == 4
        )
        if (by_geometry != by_class and lenient > 0) or (by_geometry and not by_class):
            yield "counting the corners one by one does not agree with the shapes as a whole"
        # The fifth side may be a stub that a person would not count.
        one_too_many = all(f.sides == 5 for f in copy.figures) and copy.overlap and copy.overlap.sides == 5
        if (lenient > _SURE_FAIL or one_too_many) and _corner_on_a_line(copy):
            yield "a corner lies on the other figure's side, so the overlap may have three sides or five"
        if 0 < copy.shared.area < _TINY_OVERLAP * copy.region.area and all(
            f.sides == 5 for f in copy.figures
        ):
            yield "the overlap is too small to count its sides"
    if stray_ink_pct > _STRAY_INK_PCT or any(figure.inked < _WELL_INKED for figure in copy.figures):
        yield "the outlines could not be followed all the way"
