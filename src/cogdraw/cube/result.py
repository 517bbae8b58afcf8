"""The cube test's row."""

from dataclasses import dataclass, field

from cogdraw.core.result import NOT_A_COLUMN
from cogdraw.cube.reading.parts import Parts
from cogdraw.cube.rubrics.ace3 import ACE3
from cogdraw.cube.rubrics.moca import MOCA
from cogdraw.drawing.result import DrawingResult


@dataclass(frozen=True, kw_only=True)
class CubeResult(DrawingResult):
    """The scores, then the measures. `docs/columns.md` defines each."""

    scales = (MOCA, ACE3)

    pass_probability: float | None = None
    lines_found: int | None = None
    lines_missing: int | None = None
    lines_added: int | None = None
    corners_found: int | None = None
    largest_gap_pct: float | None = None
    parallel_error_deg: float | None = None
    receding_parallel_error_deg: float | None = None
    length_ratio: float | None = None
    receding_length_ratio: float | None = None
    depth_pct: float | None = None
    waver_pct: float | None = None
    facing: str | None = None
    turn_from_model_deg: float | None = None
    size_of_model_pct: float | None = None
    attempts_found: int | None = None
    model_found: int | None = None

    parts: Parts | None = field(default=None, metadata=NOT_A_COLUMN, repr=False)
