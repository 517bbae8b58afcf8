"""Set analysis: which figures make one attempt, which attempt is the printed model, and which one counts."""

import math
from collections.abc import Sequence
from itertools import combinations
from statistics import median

import shapely

from cogdraw.page.regions.region import Region
from cogdraw.pentagons.reading.measures import irregularity_pct, side_wavers_pct, waver_pct
from cogdraw.pentagons.reading.parts import Attempt, Figure, Overlap, Parts
from cogdraw.pentagons.rubrics.mmse import pass_probability
from cogdraw.pentagons.tolerances import Tolerances

#: Two lone figures within this many sides of each other are one attempt that failed to overlap.
_APART_SIDES = 3
_REGULAR_PCT = 2.5
_SAME_SIZE = 0.92
#: Pixels alone make a straight side waver by this much.
_PIXEL_WAVER_PX = 0.1
#: One side's root mean square, as a share of the upper quartile that `printed_waver_pct` limits.
_SIDE_OF_THE_LIMIT = 0.7
#: The odds of print fall with this power of the waver, since print and pen hardly overlap in it.
_STEEPNESS = 10
#: Beyond what a slight tilt explains, each further tenth of difference cuts the odds about sevenfold.
_STEEPNESS_IN_SIZE = 20


def touching_groups(figures: Sequence[Figure]) -> list[list[Figure]]:
    groups: list[list[Figure]] = []
    for figure in figures:
        joined = [group for group in groups if any(figure.region.intersects(other.region) for other in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(other for group in joined for other in group), figure])
    return groups


def attempt_of(figures: Sequence[Figure], overlaps: Sequence[Overlap]) -> Attempt:
    spread = [
        abs(a.centre.real - b.centre.real) - abs(a.centre.imag - b.centre.imag)
        for a, b in combinations(figures, 2)
    ]
    ordered = sorted(
        figures, key=lambda figure: figure.centre.real if sum(spread) >= 0 else figure.centre.imag
    )
    bare = Attempt(tuple(ordered), None)
    if bare.shared.is_empty:
        return bare
    slack = 0.1 * bare.side_px
    agreeing = [
        o for o in overlaps if bare.shared.distance(shapely.Point(o.centre.real, o.centre.imag)) < slack
    ]
    return Attempt(bare.figures, max(agreeing, key=lambda overlap: overlap.confidence, default=None))


def looks_printed(figures: Sequence[Figure], limits: Tolerances) -> bool:
    """Straighter than a hand can draw. A fax or a bent page roughens print, so regular figures of one size are allowed more."""
    areas = [figure.region.area for figure in figures]
    alike = min(areas, default=0) >= _SAME_SIZE * max(areas, default=0)
    return all(
        waver_pct(figure)
        < limits.printed_waver_pct * (4 if alike and irregularity_pct(figure) < _REGULAR_PCT else 1)
        for figure in figures
    )


def chance_printed(figures: Sequence[Figure], at_a_glance: float, limits: Tolerances) -> float:
    """The page reader's probability, weighed by the middling side, which a fold through print leaves straight."""
    wavers = [waver for figure in figures for waver in side_wavers_pct(figure)]
    if not wavers or at_a_glance in (0, 1):
        return at_a_glance
    of_pixels = 100 * _PIXEL_WAVER_PX / max(figure.side_px for figure in figures)
    ratio = median(wavers) / math.hypot(_SIDE_OF_THE_LIMIT * limits.printed_waver_pct, of_pixels)
    areas = [figure.region.area for figure in figures]
    # The model's two figures are of one size, so the odds of print also fall as theirs differ.
    unequal = max(1.0, _SAME_SIZE * max(areas) / max(min(areas), 1)) ** _STEEPNESS_IN_SIZE
    return at_a_glance / (at_a_glance + (1 - at_a_glance) * ratio**_STEEPNESS * unequal)


def _printed_model(figures: Sequence[Figure], limits: Tolerances) -> tuple[Figure, ...]:
    printed = [figure for figure in figures if figure.sides == 5 and looks_printed([figure], limits)]
    pairs = [(a, b) for a, b in combinations(printed, 2) if a.region.intersects(b.region)]
    return min(pairs, key=lambda pair: sum(map(waver_pct, pair)), default=())


def _paired(groups: list[list[Figure]]) -> list[list[Figure]]:
    lone = [group[0] for group in groups if len(group) == 1]
    paired = [group for group in groups if len(group) > 1]
    for one, other in sorted(combinations(lone, 2), key=lambda pair: pair[0].region.distance(pair[1].region)):
        near = one.region.distance(other.region) < _APART_SIDES * max(one.side_px, other.side_px)
        if near and one in lone and other in lone:
            lone = [figure for figure in lone if figure not in (one, other)]
            paired.append([one, other])
    return paired + [[figure] for figure in lone]


def _in_print(figures: Sequence[Figure], region: Region, limits: Tolerances) -> tuple[Figure, ...]:
    """The figures of a printed model, unless there are more than its own, as when a copy is drawn on it."""
    inside = tuple(f for f in figures if f.box.shared_area(region.box) > 0.8 * f.box.area)
    return inside if len(inside) <= 2 and chance_printed(inside, region.printed, limits) > 0.5 else ()


def analyse(
    figures: Sequence[Figure], overlaps: Sequence[Overlap], limits: Tolerances, models: Sequence[Region] = ()
) -> Parts | None:
    """The copy, the model and any other attempts. `models` are the regions that may be print."""
    known = [_in_print(figures, model, limits) for model in models]
    figures = [figure for figure in figures if not any(figure in printed for printed in known)]
    # A form's boxes and circles are no attempt at anything.
    alone = [group[0] for group in touching_groups(figures) if len(group) == 1]
    boxes = [figure for figure in alone if figure.sides != 5 and looks_printed([figure], limits)]
    figures = [figure for figure in figures if figure not in boxes] or figures
    if not figures:
        return None
    model: tuple[Figure, ...] = next((printed for printed in known if len(printed) == 2), ())
    if not model and len(figures) > 2:
        model = _printed_model(figures, limits)
    drawn = [figure for figure in figures if figure not in model]
    attempts = [attempt_of(group, overlaps) for group in _paired(touching_groups(drawn))]
    best, *others = sorted(
        attempts,
        key=lambda attempt: (
            -round(pass_probability(attempt, limits), 1),
            -sum(0.5 + figure.pentagon_probability for figure in attempt.figures[:2]),
        ),
    )
    return Parts(best, attempt_of(model, overlaps) if model else None, tuple(others))
