"""The clock test's row."""

from dataclasses import dataclass, field

from cogdraw.clock.process.result import ProcessResult
from cogdraw.clock.reading.parts import Parts
from cogdraw.clock.rubrics import SCALES
from cogdraw.core.result import NOT_A_COLUMN


@dataclass(frozen=True, kw_only=True)
class ClockResult(ProcessResult):
    """The scores, then the measures behind them. `docs/columns.md` defines each."""

    scales = SCALES

    condition: str | None = None
    error_types: tuple[str, ...] | None = None
    time_asked: str | None = None
    time_shown: str | None = None
    time_written: int | None = None
    numerals_missing: tuple[int, ...] | None = None

    clocks_found: int | None = None
    page_turn_deg: int | None = None
    face: str | None = None
    face_gap_deg: float | None = None
    face_elongation: float | None = None
    face_distortion_pct: float | None = None
    numerals_found: int | None = None
    numerals_read: tuple[int, ...] | None = None
    numerals_extra: tuple[int, ...] | None = None
    numerals_out_of_order: tuple[int, ...] | None = None
    numerals_direction: str | None = None
    numerals_style: str | None = None
    numerals_outside: int | None = None
    numerals_turned: int | None = None
    numerals_displacement_deg: float | None = None
    numerals_unevenness_deg: float | None = None
    numerals_off_centre_pct: float | None = None
    hands_found: int | None = None
    hands_with_arrows: int | None = None
    hour_hand_at: float | None = None
    minute_hand_at: float | None = None
    hour_hand_length_pct: float | None = None
    minute_hand_length_pct: float | None = None
    hand_length_ratio: float | None = None
    hands_apart_pct: float | None = None
    hands_off_centre_pct: float | None = None
    spoke_length_radii: float | None = None
    stray_ink_pct: float | None = None

    parts: Parts | None = field(default=None, metadata=NOT_A_COLUMN, repr=False)
