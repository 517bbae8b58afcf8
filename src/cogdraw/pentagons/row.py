"""Fill the pentagon columns, the same way for both methods."""

from dataclasses import replace

from cogdraw.core.page import Page
from cogdraw.core.result import rounded
from cogdraw.core.scale import judge
from cogdraw.pentagons.reading import measures
from cogdraw.pentagons.reading.parts import Attempt, Parts
from cogdraw.pentagons.result import PentagonsResult
from cogdraw.pentagons.rubrics import mmse as rubric
from cogdraw.pentagons.tolerances import Tolerances

#: A copy within this share of the model's side has closed in on it.
_CLOSING_IN_PCT = 10


def _with_pair(row: PentagonsResult, copy: Attempt) -> PentagonsResult:
    one, other = (figure.region for figure in copy.figures)
    return replace(
        row,
        overlap_sides=0 if copy.overlap is None else copy.overlap.sides,
        intersection_pct=round(100 * copy.shared.area / copy.region.area, 2),
        balance_pct=round(100 * min(one.area, other.area) / max(one.area, other.area), 2),
        second_figure_corners=copy.figures[1].sides,
        distance_apart_pct=round(100 * one.distance(other) / copy.side_px, 1),
    )


def _with_model(row: PentagonsResult, copy: Attempt, model: Attempt) -> PentagonsResult:
    distance = 100 * copy.region.distance(model.region) / model.side_px
    return replace(
        row,
        area_of_model_pct=round(100 * copy.region.area / model.region.area, 1),
        distance_to_model_pct=round(distance, 1),
        closing_in=int(distance < _CLOSING_IN_PCT),
    )


def scored_row(parts: Parts, page: Page, overshoot_pct: float, limits: Tolerances) -> PentagonsResult:
    copy = parts.copy
    row = PentagonsResult(
        every_score=judge(PentagonsResult.scales, rubric.find_faults(copy, limits)),
        parts=parts,
        pass_probability=round(rubric.pass_probability(copy, limits), 4),
        angles=sum(figure.sides for figure in copy.figures),
        overlap_sides=0 if len(copy.figures) == 1 else None,
        total_area_px=None
        if page.file_px_per_px is None
        else round(copy.region.area * page.file_px_per_px, 0),
        total_area_mm2=None if page.mm_per_px is None else round(copy.region.area * page.mm_per_px**2, 1),
        attempts_found=1 + len(parts.other_attempts),
        model_found=int(parts.model is not None),
        figures=len(copy.figures),
        first_figure_corners=copy.figures[0].sides,
        largest_gap_pct=round(max(map(measures.gap_pct, copy.figures)), 1),
        overshoot_pct=rounded(overshoot_pct, 1),
        tremor_pct=round(measures.tremor_pct(copy), 2),
        rotation_deg=rounded(measures.rotation_deg(copy, parts.model), 1),
        side_length_ratio=rounded(measures.side_length_ratio(copy), 2),
    )
    if len(copy.figures) == 2:
        row = _with_pair(row, copy)
    return row if parts.model is None else _with_model(row, copy, parts.model)
