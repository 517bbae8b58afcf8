"""A recording's strokes laid out in time, with the attempts that were given up before them."""

from collections.abc import Callable, Sequence

from cogdraw.core.geometry import Points
from cogdraw.core.timeline import GIVEN_UP, STROKES, Lane, Span, Timeline
from cogdraw.pen.strokes import Strokes

#: Takes points of the recording to the upright drawing.
View = Callable[[Points], Points]


def spans_of(
    strokes: Strokes, view: View, lane: Lane = STROKES, cleared_s: float | None = None
) -> list[Span]:
    """One for each stroke that the pen made, erased or not."""
    drawn = strokes.as_drawn
    if not len(drawn.points):
        return []
    points, seconds = view(drawn.points), drawn.seconds + (drawn.start_s or 0)
    return [
        Span(lane.title.lower(), "", lane, number, points[start:stop], seconds[start:stop], cleared_s)
        for number, (start, stop) in enumerate(zip(drawn.bounds[:-1], drawn.bounds[1:], strict=True))
    ]


def timeline_of(
    strokes: Strokes,
    view: View,
    printed: Sequence[Points] = (),
    spans: Sequence[Span] | None = None,
    lanes: Sequence[Lane] = (STROKES,),
) -> Timeline | None:
    """`spans` are the last attempt's, where a test has given them to its parts. None if nothing was drawn."""
    every = [
        span
        for attempt in strokes.earlier or ()
        if attempt.abandoned_s is not None
        for span in spans_of(attempt, view, GIVEN_UP, attempt.abandoned_s)
    ]
    every += spans_of(strokes, view) if spans is None else spans
    if not every:
        return None
    used = {span.lane for span in every}
    return Timeline(
        every,
        [lane for lane in (GIVEN_UP, *lanes) if lane in used],
        [view(line) for line in printed],
        [view(line) for line in strokes.set_aside],
        from_instruction=strokes.first_stroke_s is not None,
        timed=strokes.sampling_hz is not None and not strokes.doubts_of_time,
    )
