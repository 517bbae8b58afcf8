"""The order and the timing of a recorded clock, from the part that each stroke belongs to."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TypeVar

import numpy as np

from cogdraw.clock.process.assign import CORRECTIONS, FACE, HANDS, LANES, NUMERALS, assigned
from cogdraw.clock.process.result import ProcessResult
from cogdraw.clock.reading.parts import Hand, Parts, Placement
from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Points, bearing
from cogdraw.core.result import rounded
from cogdraw.core.timeline import Lane, Span
from cogdraw.pen.drawn import Drawn
from cogdraw.pen.strokes import Strokes
from cogdraw.pen.timeline import spans_of, timeline_of

_Row = TypeVar("_Row", bound=ProcessResult)

_ANCHORS = {12, 3, 6, 9}
#: The face is complete when it has gone this share of the way round that it ever goes.
_COMPLETE = 0.85
#: A path is measured in steps of this long, so that a faster tablet's jitter does not lengthen it.
_STEP_S = 1 / 60
#: Far more than any clock has. Comparing every stroke with every other would take too long beyond it.
_MOST_STROKES = 1500
_TAKEN_BACK = Doubt("hand-struck-out", "a line that was scored as a hand seems to have been struck out")


def _erased(strokes: Strokes) -> set[int]:
    """The strokes of which less than half is left."""
    if strokes.before_erasing is None:
        return set()
    each = strokes.as_drawn.each
    return {number for number, points in enumerate(each) if np.isin(points, strokes.points).mean() < 0.5}


def _of(lane: Lane, spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if span.lane == lane]


def _starts(lane: Lane, spans: Sequence[Span]) -> list[int]:
    """The index of each part's first span, in the order of drawing."""
    starts: dict[str, int] = {}
    for index, span in enumerate(spans):
        if span.lane == lane:
            starts.setdefault(span.part, index)
    return list(starts.values())


def _pause_before_s(index: int | None, spans: Sequence[Span]) -> float | None:
    """None where there is no stroke on one side of it, or the pen was not lifted."""
    if index is None or not 0 < index < len(spans) or spans[index - 1].stroke == spans[index].stroke:
        return None
    return round(spans[index].start_s - spans[index - 1].end_s, 3)


def _after_the_face(spans: Sequence[Span]) -> int | None:
    """The span that follows the run of strokes which completed the face. Touching it up later does not count."""

    def sectors(some: Sequence[Span]) -> int:
        return len(
            {int(sector) for span in _of(FACE, some) for sector in np.unique(bearing(span.points) // 15)}
        )

    whole = sectors(spans)
    after = (index for index in range(1, len(spans)) if spans[index - 1].lane == FACE != spans[index].lane)
    return next((index for index in after if sectors(spans[:index]) >= _COMPLETE * whole), None)


def _anchored(order: Sequence[int]) -> int | None:
    return int(set(order[:4]) == _ANCHORS) if order else None


def _with_order(row: _Row, spans: Sequence[Span]) -> _Row:
    numerals = tuple(int(spans[index].label) for index in _starts(NUMERALS, spans))
    main = [span.lane.title.lower() for span in spans if span.lane in (FACE, NUMERALS, HANDS)]
    hands = _of(HANDS, spans)
    # A slip and its striking out are one correction, whether or not one follows the other at once.
    places: list[complex] = []
    for lane, run in groupby(spans, key=lambda span: span.lane):
        place = complex(np.concatenate([span.points for span in run]).mean())
        if lane == CORRECTIONS and all(abs(place - other) > 0.2 for other in places):
            places.append(place)
    return replace(
        row,
        parts_order=tuple(dict.fromkeys(main)),
        first_hand=(hands[0].label or None) if hands else None,
        anchored=_anchored(numerals),
        numerals_order=numerals,
        corrections=len(places),
    )


def _with_pauses(row: _Row, spans: Sequence[Span]) -> _Row:
    first_hand, second_hand, *_ = [*_starts(HANDS, spans), None, None]
    pauses = [_pause_before_s(index, spans) or 0.0 for index in _starts(NUMERALS, spans)[1:]]
    in_air_s = sum(after.start_s - before.end_s for before, after in pairwise(spans))
    think_pct = round(100 * in_air_s / max(spans[-1].end_s - spans[0].start_s, 1e-9), 1)
    return replace(
        row,
        ink_time_pct=round(100 - think_pct, 1),
        think_time_pct=think_pct,
        post_face_latency_s=_pause_before_s(_after_the_face(spans), spans),
        pre_first_hand_latency_s=_pause_before_s(first_hand, spans),
        pre_second_hand_latency_s=_pause_before_s(second_hand, spans),
        numeral_pauses_s=tuple(round(pause, 2) for pause in pauses),
        median_numeral_pause_s=round(float(np.median(pauses)), 2) if pauses else None,
        longest_numeral_pause_s=round(max(pauses), 2) if pauses else None,
    )


def _time_s(spans: Sequence[Span]) -> float | None:
    return round(sum(span.end_s - span.start_s for span in spans), 2) if spans else None


def _speed(spans: Sequence[Span], radius: float | None) -> float | None:
    """In the unit of `radius`, each second."""
    length, time_s = 0.0, sum(span.end_s - span.start_s for span in spans)
    for span in spans:
        steps_s = np.append(np.arange(span.start_s, span.end_s, _STEP_S), span.end_s)
        length += float(np.abs(np.diff(np.interp(steps_s, span.seconds, span.points))).sum())
    return round(radius * length / time_s, 2) if radius and time_s else None


def _with_pace(row: _Row, spans: Sequence[Span], radius_mm: float | None) -> _Row:
    face, numerals, hands = (_of(lane, spans) for lane in (FACE, NUMERALS, HANDS))
    return replace(
        row,
        face_time_s=_time_s(face),
        numerals_time_s=_time_s(numerals),
        hands_time_s=_time_s(hands),
        hour_hand_time_s=_time_s([span for span in hands if span.label == "hour"]),
        minute_hand_time_s=_time_s([span for span in hands if span.label == "minute"]),
        corrections_time_s=_time_s(_of(CORRECTIONS, spans)),
        face_speed_radii_per_s=_speed(face, 1),
        numerals_speed_radii_per_s=_speed(numerals, 1),
        hands_speed_radii_per_s=_speed(hands, 1),
        face_speed_mm_per_s=_speed(face, radius_mm),
        numerals_speed_mm_per_s=_speed(numerals, radius_mm),
        hands_speed_mm_per_s=_speed(hands, radius_mm),
    )


def with_process(row: _Row, drawn: Drawn, placement: Placement, parts: Parts, hour_hand: Hand | None) -> _Row:
    """The row with its timeline and its process measures. Without a sure time, only the order is measured."""

    def on_dial(in_file: Points) -> Points:
        return placement.to_dial(drawn.to_page(in_file))

    strokes = spans_of(drawn.strokes, on_dial)
    if len(strokes) > _MOST_STROKES:
        note = f"the recording has more than {_MOST_STROKES:,} strokes, so they were not given to the parts"
        return replace(row, notes=(*row.notes, note))
    assignment = assigned(strokes, _erased(drawn.strokes), parts, hour_hand)
    spans = assignment.spans
    timeline = timeline_of(drawn.strokes, on_dial, drawn.printed, spans, LANES)
    if timeline is None or not spans:
        return row
    radius = abs(placement.unit) * drawn.units_per_px
    radius_mm = radius / drawn.units_per_mm if drawn.units_per_mm else None
    doubts = [replace(_TAKEN_BACK, place=(hand.tail + hand.tip) / 2) for hand in assignment.taken_back]
    row = _with_order(replace(row, timeline=timeline, every_doubt=(*doubts, *row.every_doubt)), spans)
    row = replace(row, drawn_with=drawn.strokes.drawn_with or None)
    if _of(FACE, spans):
        row = replace(
            row,
            face_diameter_mm=rounded(radius_mm and 2 * radius_mm, 1),
            face_diameter_pct=rounded(drawn.sheet_side and 200 * radius / drawn.sheet_side, 1),
        )
    return _with_pace(_with_pauses(row, spans), spans, radius_mm) if timeline.timed else row
