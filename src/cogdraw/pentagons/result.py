"""The pentagon test's row."""

from dataclasses import dataclass, field

from cogdraw.core.result import NOT_A_COLUMN
from cogdraw.drawing.result import DrawingResult
from cogdraw.pentagons.reading.parts import Parts
from cogdraw.pentagons.rubrics.mmse import MMSE


@dataclass(frozen=True, kw_only=True)
class PentagonsResult(DrawingResult):
    """The score, the areas, then the other measures. `docs/columns.md` defines each."""

    scales = (MMSE,)

    pass_probability: float | None = None
    angles: int | None = None
    overlap_sides: int | None = None
    total_area_px: float | None = None
    total_area_mm2: float | None = None
    intersection_pct: float | None = None
    balance_pct: float | None = None
    area_of_model_pct: float | None = None

    attempts_found: int | None = None
    model_found: int | None = None
    figures: int | None = None
    first_figure_corners: int | None = None
    second_figure_corners: int | None = None
    distance_apart_pct: float | None = None
    largest_gap_pct: float | None = None
    overshoot_pct: float | None = None
    tremor_pct: float | None = None
    rotation_deg: float | None = None
    side_length_ratio: float | None = None
    distance_to_model_pct: float | None = None
    closing_in: int | None = None

    parts: Parts | None = field(default=None, metadata=NOT_A_COLUMN, repr=False)
