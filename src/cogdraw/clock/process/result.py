"""The columns that say how a recorded clock was drawn."""

from dataclasses import dataclass, field
from typing import Any

from cogdraw.core.test import Measure
from cogdraw.drawing.result import LAST, DrawingResult


def _column() -> Any:
    return field(default=None, metadata=LAST)


@dataclass(frozen=True, kw_only=True)
class ProcessResult(DrawingResult):
    """All are of the last attempt. `docs/columns.md` defines each."""

    ink_time_pct: float | None = _column()
    think_time_pct: float | None = _column()
    post_face_latency_s: float | None = _column()
    pre_first_hand_latency_s: float | None = _column()
    pre_second_hand_latency_s: float | None = _column()

    parts_order: tuple[str, ...] | None = _column()
    first_hand: str | None = _column()
    anchored: int | None = _column()
    numerals_order: tuple[int, ...] | None = _column()
    numeral_pauses_s: tuple[float, ...] | None = _column()
    median_numeral_pause_s: float | None = _column()
    longest_numeral_pause_s: float | None = _column()
    corrections: int | None = _column()

    face_time_s: float | None = _column()
    numerals_time_s: float | None = _column()
    hands_time_s: float | None = _column()
    hour_hand_time_s: float | None = _column()
    minute_hand_time_s: float | None = _column()
    corrections_time_s: float | None = _column()
    face_speed_radii_per_s: float | None = _column()
    numerals_speed_radii_per_s: float | None = _column()
    hands_speed_radii_per_s: float | None = _column()
    face_speed_mm_per_s: float | None = _column()
    numerals_speed_mm_per_s: float | None = _column()
    hands_speed_mm_per_s: float | None = _column()
    face_diameter_mm: float | None = _column()
    face_diameter_pct: float | None = _column()
    drawn_with: tuple[str, ...] | None = _column()


def _shown(column: str, title: str, in_redcap: str | None = None) -> Measure:
    return Measure(column, title, redcap=True, redcap_name=in_redcap)


def _exported(column: str, title: str, in_redcap: str | None = None) -> Measure:
    return Measure(column, title, shown=False, redcap=True, redcap_name=in_redcap)


MEASURES = (
    _shown("drawing_time_s", "Drawing time, s"),
    _shown("first_stroke_s", "Before the first stroke, s"),
    _shown("think_time_pct", "Pen up, % of the time"),
    _exported("ink_time_pct", "Pen down, % of the time"),
    _shown("post_face_latency_s", "After the face, s", "post_face_s"),
    _shown("pre_first_hand_latency_s", "Before the first hand, s", "pre_first_hand_s"),
    _shown("pre_second_hand_latency_s", "Before the second hand, s", "pre_second_hand_s"),
    _shown("anchored", "12, 3, 6 and 9 first"),
    Measure("numerals_order", "Order of the numerals", shown=False),
    _shown("pauses", "Pauses"),
    _exported("median_numeral_pause_s", "Median pause between numerals, s", "numeral_pause_s"),
    _exported("longest_numeral_pause_s", "Longest pause between numerals, s", "numeral_max_s"),
    _exported("corrections", "Corrections"),
    _exported("restarts", "Restarts"),
    _exported("face_time_s", "Pen down for the face, s"),
    _exported("numerals_time_s", "Pen down for the numerals, s"),
    _exported("hands_time_s", "Pen down for the hands, s"),
    _exported("face_speed_radii_per_s", "Speed on the face, radii/s", "face_speed"),
    _exported("numerals_speed_radii_per_s", "Speed on the numerals, radii/s", "numerals_speed"),
    _exported("hands_speed_radii_per_s", "Speed on the hands, radii/s", "hands_speed"),
    _exported("face_diameter_mm", "Face's diameter, mm"),
    _exported("face_diameter_pct", "Face's diameter, % of the sheet"),
    Measure("face", "Face", shown=False),
    Measure("drawn_with", "Drawn with", shown=False),
)
