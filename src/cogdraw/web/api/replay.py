"""A recording stroke by stroke, and its measures beside those of the person's earlier visits."""

from pathlib import Path

import numpy as np
from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from cogdraw.core.geometry import Box, Indices, Points
from cogdraw.core.result import Cell
from cogdraw.core.timeline import GIVEN_UP, STROKES, Lane, Span, Timeline
from cogdraw.registry import declared
from cogdraw.study import chronology, drawings, history, rescoring, sheets
from cogdraw.study.database import open_study
from cogdraw.study.drawings import Drawing
from cogdraw.study.sql import Study
from cogdraw.web.shapes import Number

_SIDE, _MARGIN = 1000, 30
_MOST_EARLIER = 5
#: A longer recording is thinned to about this many points, which a browser can still play.
_MOST_POINTS = 50_000


class Stroke(BaseModel):
    part: str
    label: str = Field(description="for the timeline, if there is room for one")
    lane: int
    points: list[tuple[float, float]] = Field(description="on a sheet 1000 units wide, with y down")
    seconds: list[float]
    cleared_s: float | None = Field(description="when the person started again")


class Visit(BaseModel):
    name: str | None
    upheld: bool = Field(
        description="whether the machine was sure of the drawing, or a person agreed with it"
    )
    values: dict[str, Cell]


class Replay(BaseModel):
    strokes: list[Stroke]
    lanes: list[Lane]
    printed: list[list[tuple[float, float]]]
    set_aside: list[list[tuple[float, float]]] = Field(description="contacts taken for a resting hand")
    height: float
    duration_s: float
    ticks_s: list[int]
    timed: bool = Field(description="if not, only the order is known")
    from_instruction: bool
    measures: dict[str, str] = Field(description="by column, the title of each")
    visits: list[Visit] = Field(
        description="the person's latest earlier ones, oldest first, and then this one"
    )


def _timeline(study: Study, drawing: Drawing) -> Timeline:
    sheet = sheets.stored(study, drawing.page_id)
    if sheets.is_picture(sheet):
        raise HTTPException(404, f"drawing {drawing.id} is a picture, so it cannot be replayed")
    rows = rescoring.scorer_of_page(study, drawing.page_id, drawing.test).results(sheets.decoded(sheet))
    timeline = next(
        (row for row in rows if row.condition == drawing.columns.get("condition")), rows[0]
    ).timeline
    if timeline is None:
        raise HTTPException(404, "nothing was drawn")
    return timeline


def _visits(study: Study, drawing: Drawing) -> list[Drawing]:
    """Only recordings of the same item compare with it, and only visits that are known to come before."""
    earlier: list[Drawing] = []
    if drawing.participant is not None and drawing.visit is not None:
        theirs = drawings.of_participant(study, drawing.participant)
        for occasion in history.history_of(theirs, chronology.order_in(study)).occasions:
            if occasion.visit == drawing.visit:
                break
            one = occasion.counting(drawing.item)
            if isinstance(one, Drawing) and not sheets.is_picture(sheets.stored(study, one.page_id)):
                earlier.append(one)
    return [*earlier[-_MOST_EARLIER:], drawing]


def _replay(timeline: Timeline, visits: list[Drawing], blind: bool) -> Replay:
    box = Box.around(np.concatenate([*(span.points for span in timeline.spans), *timeline.printed]))
    scale = (_SIDE - 2 * _MARGIN) / (box.side or 1)
    height = box.height * scale + 2 * _MARGIN

    def on_sheet(points: Points) -> list[tuple[float, float]]:
        seen = ((points - box.centre) * scale + complex(_SIDE, height) / 2).round(1)
        return list(zip(seen.real.tolist(), seen.imag.tolist(), strict=True))

    step = 1 + sum(len(span.points) for span in timeline.spans) // _MOST_POINTS

    def thinned(span: Span) -> Indices:
        return np.append(np.arange(0, len(span.points) - 1, step), len(span.points) - 1)

    def lane_of(span: Span) -> Lane:
        return STROKES if blind and span.lane != GIVEN_UP else span.lane

    lanes = list(dict.fromkeys(map(lane_of, timeline.spans)) if blind else timeline.lanes)
    labelled = set() if blind else set(timeline.labelled)
    rows = [one.columns for one in visits]
    declared_measures = declared(visits[-1].test).measures if visits else ()
    titles = {
        m.column: m.title for m in declared_measures if any(row.get(m.column) is not None for row in rows)
    }
    return Replay(
        strokes=[
            Stroke(
                part="" if blind else span.part,
                label=span.label if span in labelled else "",
                lane=lanes.index(lane_of(span)),
                points=on_sheet(span.points[thinned(span)]),
                seconds=span.seconds[thinned(span)].round(3).tolist(),
                cleared_s=span.cleared_s,
            )
            for span in timeline.spans
        ],
        lanes=lanes,
        printed=list(map(on_sheet, timeline.printed)),
        set_aside=[on_sheet(line[::step]) for line in timeline.set_aside],
        height=height,
        duration_s=timeline.duration_s,
        ticks_s=list(timeline.ticks_s),
        timed=timeline.timed,
        from_instruction=timeline.from_instruction,
        measures=titles,
        visits=[
            Visit(name=one.visit, upheld=one.upheld, values={column: row.get(column) for column in titles})
            for one, row in zip(visits, rows, strict=True)
        ],
    )


def replay_routes(path: Path) -> APIRouter:
    router = APIRouter(tags=["drawings"])

    @router.get("/drawings/{number}/replay")
    def replay(number: Number, blind: bool = False) -> Replay:
        """In blind mode it has no parts and no measures."""
        with open_study(path) as study:
            drawing = drawings.drawing(study, number)
            if drawing is None:
                raise HTTPException(404, f"the study has no drawing {number}")
            return _replay(_timeline(study, drawing), [] if blind else _visits(study, drawing), blind)

    return router
