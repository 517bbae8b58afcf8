"""The trail's row."""

from dataclasses import dataclass, field

from cogdraw.core.result import NOT_A_COLUMN
from cogdraw.drawing.result import DrawingResult
from cogdraw.trail.reading.parts import Parts
from cogdraw.trail.rubrics.moca import MOCA


@dataclass(frozen=True, kw_only=True)
class TrailResult(DrawingResult):
    """`docs/columns.md` defines each column."""

    scales = (MOCA,)

    path_read: str | None = None
    first_wrong_link: str | None = None
    right_links: int | None = None
    wrong_links: int | None = None
    crossings: int | None = None
    largest_miss_radii: float | None = None
    largest_gap_radii: float | None = None
    stray_line_radii: float | None = None
    circles_found: int | None = None

    parts: Parts | None = field(default=None, metadata=NOT_A_COLUMN, repr=False)
