"""Participants, and one participant's scores over their visits."""

import datetime
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from cogdraw.core.scale import Score
from cogdraw.study import chart, chronology, drawings, history, owners, people, removal
from cogdraw.study.database import open_study
from cogdraw.study.items import Item
from cogdraw.study.names import clean_name
from cogdraw.study.sql import Study
from cogdraw.web import shapes

Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, lt=2**31)]
_MOST_VISITS = 60


class Participant(BaseModel):
    participant: str
    visits: int
    drawings: int
    waiting: int | None = Field(description="null in blind mode")
    missing: dict[str, int] = Field(description="by an item's title, how many of their visits lack it")


class Count(BaseModel):
    participants: int
    unowned: int = Field(description="drawings with no participant, whose file's name has that text")


class Known(BaseModel):
    """What the study makes of an identifier."""

    participant: str | None = Field(description="null if the study has nobody of that name")
    resembles: str | None
    withdrawn: bool
    visits: list[str]


class Visit(BaseModel):
    name: str | None
    date: datetime.date | None
    drawings: dict[str, list[shapes.Drawing]] = Field(
        description="by item. The first counts, unless it has a question"
    )
    replaced: list[int]
    totals: list[shapes.Line]
    note: str | None = Field(description="for a chart. Null in blind mode")

    @classmethod
    def of(cls, study: Study, occasion: history.Occasion, items: list[Item], blind: bool) -> "Visit":
        totals = [score for score in occasion.totals().values() if isinstance(score, Score) and not blind]
        return cls(
            name=occasion.visit,
            date=occasion.date,
            drawings={
                item.name: [shapes.Drawing.of(study, one, blind) for one in occasion.of(item)]
                for item in items
            },
            replaced=[one.id for one in occasion.drawings if one.replaced_by],
            totals=[shapes.Line.of(score) for score in totals],
            note=None if blind else chart.chart_note(occasion, items),
        )


class History(BaseModel):
    participant: str
    items: dict[str, str] = Field(description="the study's, each with its title")
    visits: list[Visit] = Field(
        description="the latest, oldest first; then any files whose visit is not known"
    )
    left_out: int = Field(description="how many earlier visits there are")
    sure: bool = Field(description="whether their order is beyond doubt")


def people_routes(path: Path) -> APIRouter:
    router = APIRouter(tags=["people"])

    @router.get("/participants")
    def participants(
        containing: str = "", limit: Limit = 60, offset: Offset = 0, blind: bool = False
    ) -> list[Participant]:
        with open_study(path) as study:
            found = people.find(study, containing, drawings.items_in(study), limit, offset)
        return [
            Participant(
                participant=one.participant,
                visits=one.visits,
                drawings=one.drawings,
                waiting=None if blind else one.waiting,
                missing={item.title: visits for item, visits in one.missing.items()},
            )
            for one in found
        ]

    @router.get("/participants/count")
    def count(containing: str = "") -> Count:
        with open_study(path) as study:
            return Count(
                participants=people.count(study, containing),
                unowned=people.count_unowned(study, None, containing),
            )

    @router.get("/participants/known")
    def known(name: str) -> Known:
        name = clean_name(name, "participant") or ""
        with open_study(path) as study:
            participant = owners.known_name(study, name)
            return Known(
                participant=participant,
                resembles=owners.lookalike(study, name),
                withdrawn=owners.is_withdrawn(study, name),
                visits=people.visits_of(study, participant or ""),
            )

    @router.get("/unowned")
    def unowned(
        containing: str = "", limit: Limit = 24, offset: Offset = 0, blind: bool = False
    ) -> list[shapes.Drawing]:
        """Drawings with no participant, by a part of their file's name."""
        with open_study(path) as study:
            return [
                shapes.Drawing.of(study, one, blind)
                for one in people.unowned(study, containing, limit, offset)
            ]

    @router.get("/participant")
    def participant(name: str, blind: bool = False) -> list[shapes.Drawing]:
        """All of a participant's drawings, in the order of adding."""
        with open_study(path) as study:
            return [shapes.Drawing.of(study, one, blind) for one in drawings.of_participant(study, name)]

    @router.get("/participant/history")
    def of_participant(name: str, blind: bool = False) -> History:
        with open_study(path) as study:
            name = owners.known_name(study, name) or name
            theirs = drawings.of_participant(study, name)
            items = sorted(
                {*drawings.items_in(study), *(one.item for one in theirs)}, key=lambda item: item.place
            )
            found = history.history_of(theirs, chronology.order_in(study))
            visits = [Visit.of(study, one, items, blind) for one in found.occasions[-_MOST_VISITS:]]
        titles = {item.name: item.title for item in items}
        return History(
            participant=name,
            items=titles,
            visits=visits,
            left_out=len(found.occasions) - len(visits),
            sure=found.sure,
        )

    @router.delete("/participant", status_code=204)
    def withdraw(name: str) -> None:
        """Remove a participant with all their drawings, scores and ratings, and keep their files out from now on."""
        with open_study(path) as study:
            removal.remove_participant(study, name)

    return router
