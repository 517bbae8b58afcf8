"""A recording of a clock or of pentagons, as the page that the picture tests read."""

from dataclasses import dataclass, field, replace
from typing import TypeVar

import cv2
import numpy as np

from cogdraw.core.geometry import Box, xy
from cogdraw.core.page import Page
from cogdraw.core.recording import Recording
from cogdraw.core.result import Result
from cogdraw.pen.strokes import PenOptions, Strokes, on_axes

_SIDE_PX, _MARGIN_PX = 900, 40
#: A lift at least this long is a pause.
PAUSE_S = 1.0


@dataclass(frozen=True, kw_only=True)
class Timed(Result):
    """A picture test's columns for a pen recording."""

    drawing_time_s: float | None = field(default=None, metadata={"last": True})
    pen_down_time_s: float | None = field(default=None, metadata={"last": True})
    pen_lifts: int | None = field(default=None, metadata={"last": True})
    pauses: int | None = field(default=None, metadata={"last": True})
    longest_pause_s: float | None = field(default=None, metadata={"last": True})


_Timed = TypeVar("_Timed", bound=Timed)


def as_page(recording: Recording, strokes: Strokes, axes: str, options: PenOptions) -> Page:
    grey = np.full((_SIDE_PX, _SIDE_PX), 255, np.uint8)
    if not len(strokes.points):
        return Page(grey)
    lines = [on_axes(line, axes).conj() for line in (*strokes.each, *recording.printed)]
    box = Box.around(np.concatenate(lines))
    unit = (box.side or 1) / (_SIDE_PX - 2 * _MARGIN_PX)
    placed = [((xy((line - box.centre) / unit) + _SIDE_PX / 2 - 0.5) * 16).astype(np.int32) for line in lines]
    cv2.polylines(grey, placed, False, 0, 3, cv2.LINE_AA, 4)
    per_mm = options.units_per_mm or recording.units_per_mm
    return Page(grey, unit**2, unit / per_mm if per_mm else None)


def timed(row: _Timed, strokes: Strokes) -> _Timed:
    """With no sure time, the drawing is still scored, and these columns stay empty."""
    if not len(strokes.points):
        return row
    lifts = strokes.lifts_s
    row = replace(row, pen_lifts=len(lifts))
    if strokes.sampling_hz is None or strokes.doubts:
        return replace(row, message=". ".join(filter(None, (row.message, "; ".join(strokes.doubts)))))
    return replace(
        row,
        drawing_time_s=round(float(strokes.seconds[-1]), 2),
        pen_down_time_s=round(float(strokes.seconds[-1] - lifts.sum()), 2),
        pauses=int((lifts >= PAUSE_S).sum()),
        longest_pause_s=round(float(lifts.max(initial=0)), 2),
    )
