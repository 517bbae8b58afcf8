"""The columns that a picture test has for a pen recording."""

from dataclasses import dataclass, field, replace
from typing import TypeVar

from cogdraw.core.result import NOT_A_COLUMN, Result, rounded
from cogdraw.pen.drawn import Drawn
from cogdraw.pen.timeline import timeline_of

#: A lift at least this long is a pause.
PAUSE_S = 1.0
LAST = {"last": True}


@dataclass(frozen=True, kw_only=True)
class DrawingResult(Result):
    drawing_time_s: float | None = field(default=None, metadata=LAST)
    pen_down_time_s: float | None = field(default=None, metadata=LAST)
    pen_lifts: int | None = field(default=None, metadata=LAST)
    pauses: int | None = field(default=None, metadata=LAST)
    longest_pause_s: float | None = field(default=None, metadata=LAST)
    first_stroke_s: float | None = field(default=None, metadata=LAST)
    restarts: int | None = field(default=None, metadata=LAST)
    #: The strokes, and where they lie on the page that the parts were read from.
    drawn: Drawn | None = field(default=None, metadata=NOT_A_COLUMN, repr=False, compare=False)


_Result = TypeVar("_Result", bound=DrawingResult)


def timed(row: _Result, drawn: Drawn) -> _Result:
    """With no sure time, the drawing is still scored, and these columns stay empty."""
    strokes, of_time = drawn.strokes.as_drawn, drawn.strokes.doubts_of_time
    row = replace(
        row,
        first_stroke_s=rounded(drawn.strokes.first_stroke_s, 2),
        restarts=drawn.strokes.restarts,
        timeline=row.timeline or timeline_of(drawn.strokes, drawn.to_page, drawn.printed),
    )
    if not len(strokes.points):
        return row
    lifts = strokes.lifts_s
    row = replace(
        row,
        pen_lifts=len(lifts),
        every_doubt=(*row.every_doubt, *(doubt for doubt in drawn.strokes.doubts if doubt not in of_time)),
        drawn=replace(drawn),  # A copy, without the pixels that it caches.
    )
    if strokes.sampling_hz is None or of_time:
        return replace(row, notes=(*row.notes, *map(str, of_time)))
    return replace(
        row,
        drawing_time_s=round(float(strokes.seconds[-1]), 2),
        pen_down_time_s=round(float(strokes.seconds[-1] - lifts.sum()), 2),
        pauses=int((lifts >= PAUSE_S).sum()),
        longest_pause_s=round(float(lifts.max(initial=0)), 2),
    )
