"""The handwriting test's row, and the row of each loop."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from cogdraw.core.result import NOT_A_COLUMN, Cell, Result
from cogdraw.core.scale import Scale
from cogdraw.handwriting.reading.kinematics import Writing


@dataclass(frozen=True, kw_only=True)
class LoopMeasures:
    """Of one loop, or for a recording the median over its loops. `docs/columns.md` defines each."""

    height_units: float | None = None
    height_mm: float | None = None
    width_units: float | None = None
    width_mm: float | None = None
    slant_deg: float | None = None
    loop_duration_s: float | None = None
    speed_up_units_per_s: float | None = None
    speed_up_mm_per_s: float | None = None
    speed_down_units_per_s: float | None = None
    speed_down_mm_per_s: float | None = None
    peak_speed_units_per_s: float | None = None
    peak_speed_mm_per_s: float | None = None
    velocity_peaks: float | None = None
    normalised_jerk: float | None = None
    pressure_units: float | None = None


@dataclass(frozen=True, kw_only=True)
class _LoopPlace:
    file: str
    page: int
    loop: int
    row_number: int
    stops: int | None


@dataclass(frozen=True, kw_only=True)
class Loop(LoopMeasures, _LoopPlace):
    @classmethod
    def columns(cls) -> tuple[str, ...]:
        return tuple(f.name for f in fields(cls))

    def row(self, columns: Sequence[str] = ()) -> dict[str, Cell]:
        return {name: getattr(self, name) for name in columns or self.columns()}


@dataclass(frozen=True, kw_only=True)
class _Recorded(Result):
    loops: int | None = None
    sampling_hz: float | None = None
    axes: str | None = None
    rows: int | None = None
    strokes: int | None = None
    duration_s: float | None = None
    on_paper_s: float | None = None
    in_air_s: float | None = None
    length_units: float | None = None
    length_mm: float | None = None
    air_length_units: float | None = None
    air_length_mm: float | None = None
    mean_speed_units_per_s: float | None = None
    mean_speed_mm_per_s: float | None = None
    stops: int | None = None
    stop_time_s: float | None = None
    height_trend_pct_per_loop: float | None = None
    height_variation_pct: float | None = None


@dataclass(frozen=True, kw_only=True)
class HandwritingResult(LoopMeasures, _Recorded):
    #: The test gives no score, so a person says only whether its measures can be used.
    scales = (Scale("usable", "Usable", (0, 1), vouched_by="loops"),)

    parts: Writing | None = field(default=None, metadata=NOT_A_COLUMN, repr=False, compare=False)
    #: The length of each lift of the pen, and each of `LoopMeasures` and `stops` for every loop.
    lifts_s: tuple[float, ...] = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    by_loop: dict[str, list[float]] = field(
        default_factory=dict, metadata=NOT_A_COLUMN, repr=False, compare=False
    )
    units_per_mm: float | None = field(default=None, metadata=NOT_A_COLUMN, repr=False)
    age_years: float | None = field(default=None, metadata=NOT_A_COLUMN, repr=False)

    @property
    def measured(self) -> bool:
        return bool(self.loops) and self.sampling_hz is not None

    @property
    def details(self) -> tuple[Loop, ...]:
        """A row for each loop."""
        if self.parts is None:
            return ()
        measures = {name: values for name, values in self.by_loop.items() if name != "stops"}
        return tuple(
            Loop(
                file=self.file,
                page=self.page,
                loop=index + 1,
                row_number=int(row) + 1,
                stops=int(self.by_loop["stops"][index]) if "stops" in self.by_loop else None,
                **{name: values[index] for name, values in measures.items()},
            )
            for index, row in enumerate(self.parts.cuts.row)
        )
