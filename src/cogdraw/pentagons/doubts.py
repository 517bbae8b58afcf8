"""How likely a copy of the pentagons is to be scored wrongly, and why."""

import math
from collections.abc import Iterator
from dataclasses import replace

import shapely

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Box, xy
from cogdraw.core.rivals import NEGLIGIBLE, Calls
from cogdraw.drawing.recognition import PRINTED
from cogdraw.page.ink.quality import CUT_OFF, at_the_edge, too_faint
from cogdraw.page.ink.separate import Ink
from cogdraw.pentagons.reading import measures
from cogdraw.pentagons.reading.attempts import chance_printed, looks_printed
from cogdraw.pentagons.reading.parts import Attempt, Parts
from cogdraw.pentagons.rubrics import mmse as rubric
from cogdraw.pentagons.tolerances import Tolerances

#: Between these, a shape is neither surely right nor surely wrong.
_SURE_FAIL, _SURE_PASS = 0.12, 0.8
#: In percent of a side: how far a gap's ends are from sure.
_GAP_NOISE_PCT = 3.5
#: The detector is trained never to be quite sure, so this much of its doubt about a pass is no doubt.
_ALWAYS_UNSURE = 0.025
#: Where the traced outlines call the detector's verdict into question, it is still right more often than not.
_QUESTIONED = 0.3
_STRAY_INK_PCT = 14
_WELL_INKED = 0.8
#: An overlap smaller than this share of the whole is a few pen widths across, and its sides cannot be counted.
_TINY_OVERLAP = 0.008
_SMALLEST_SIDE_PX = 18
#: As a share of a side.
_ON_A_LINE = 0.06


def of_the_page(parts: Parts, ink: Ink, printed: float, limits: Tolerances) -> Iterator[Doubt]:
    """Whether this is the right drawing to score. `printed` is the page reader's probability that it is print."""
    copy = parts.copy
    yield from too_faint(ink, Box.around(copy.points))
    if rubric.pass_probability(copy, limits) < limits.pass_probability and at_the_edge(
        ink, copy.points, 0.02 * copy.side_px
    ):
        yield CUT_OFF
    # However small, it is given, since it takes the place of the page reader's own doubt.
    least = PRINTED.size if looks_printed(copy.figures, limits) else 0
    yield replace(PRINTED, size=max(least, chance_printed(copy.figures, printed, limits)))
    if parts.other_attempts:
        yield Doubt(
            "several",
            "there are {what} attempts on the page, and the best was scored",
            str(1 + len(parts.other_attempts)),
        )
    if len(copy.figures) == 1 and copy.figures[0].pentagon_probability < _SURE_PASS and parts.model is None:
        yield Doubt("unlike", "this may not be a copy of the pentagons")
    if copy.side_px < _SMALLEST_SIDE_PX:
        yield Doubt("small", "the drawing is too small in this picture to be read with confidence")


def _of_the_shapes(copy: Attempt, limits: Tolerances) -> Iterator[Doubt]:
    """The detector's own odds on the other verdict, and the noise in the widest gap."""
    if len(copy.figures) != 2 or copy.overlap is None:
        return
    if_closed = rubric.pass_probability(copy, replace(limits, gap_pct=math.inf))
    calls, widest = Calls(), max(copy.figures, key=measures.gap_pct)
    is_open = calls.over("gap", measures.gap_pct(widest), limits.gap_pct, _GAP_NOISE_PCT)
    if widest.gap is not None and "gap" in calls.close:
        wording = "it is borderline whether a gap leaves a figure open"
        yield Doubt("borderline", wording, "", calls.close["gap"] * if_closed, sum(widest.gap) / 2)
    chance = 1 - if_closed - _ALWAYS_UNSURE if if_closed >= limits.pass_probability else if_closed
    if not is_open and chance >= NEGLIGIBLE:
        named = zip(rubric.figure_names(copy), copy.figures, strict=True)
        shapes = [(f.pentagon_probability, f"{name} has five sides", f.centre) for name, f in named]
        shapes.append(
            (copy.overlap.quadrilateral_probability, "the overlap has four sides", copy.overlap.centre)
        )
        _, what, place = min(shapes, key=lambda shape: shape[0])
        yield Doubt("shape-unclear", "it is unclear whether {what}", what, chance, place)


def _corner_on_a_line(copy: Attempt) -> bool:
    one, other = copy.figures
    distances = (
        shapely.distance(shapely.points(xy(a.corners)), b.region.boundary)
        for a, b in ((one, other), (other, one))
    )
    return any((distance < _ON_A_LINE * copy.side_px).any() for distance in distances)


def of_the_reading(copy: Attempt, stray_ink_pct: float, limits: Tolerances) -> Iterator[Doubt]:
    """Whether it was read rightly. The detector's verdict is checked against the traced geometry."""
    yield from _of_the_shapes(copy, limits)
    lenient = rubric.pass_probability(copy, replace(limits, gap_pct=limits.gap_pct + _GAP_NOISE_PCT))
    if len(copy.figures) > 2:
        yield Doubt(
            "corrections", "more than two figures overlap, and some may be corrections", size=_QUESTIONED
        )
    elif len(copy.figures) == 2:
        by_geometry = (
            all(f.corners_seen == 5 for f in copy.figures) and measures.counted_overlap_sides(copy) == 4
        )
        by_class = (
            all(f.sides == 5 for f in copy.figures) and copy.overlap is not None and copy.overlap.sides == 4
        )
        if (by_geometry != by_class and lenient > 0) or (by_geometry and not by_class):
            yield Doubt(
                "corners-disagree",
                "counting the corners one by one does not agree with the shapes as a whole",
                size=_QUESTIONED,
            )
        # The fifth side may be a stub that a person would not count.
        one_too_many = all(f.sides == 5 for f in copy.figures) and copy.overlap and copy.overlap.sides == 5
        if (lenient > _SURE_FAIL or one_too_many) and _corner_on_a_line(copy):
            yield Doubt(
                "corner-on-a-side",
                "a corner lies on the other figure's side, so the overlap may have three sides or five",
                size=_QUESTIONED,
            )
        if 0 < copy.shared.area < _TINY_OVERLAP * copy.region.area and all(
            f.sides == 5 for f in copy.figures
        ):
            yield Doubt("tiny-overlap", "the overlap is too small to count its sides", size=_QUESTIONED)
    if stray_ink_pct > _STRAY_INK_PCT or any(figure.inked < _WELL_INKED for figure in copy.figures):
        yield Doubt("outline-lost", "the outlines could not be followed all the way", size=_QUESTIONED)
