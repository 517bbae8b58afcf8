"""What several parts of the JSON API take and give."""

from typing import Annotated, Any

from fastapi import Body
from fastapi import Path as InPath
from pydantic import BaseModel, Field

from cogdraw.core import scale as scales
from cogdraw.core.result import Cell
from cogdraw.registry import declared
from cogdraw.study import chart, drawings, final, sheets
from cogdraw.study.final import State
from cogdraw.study.names import MAX_NAME
from cogdraw.study.sql import Study

Name = Annotated[str, Field(max_length=MAX_NAME)]
Identifier = Annotated[int, Field(ge=1, lt=2**63)]
Number = Annotated[int, InPath(ge=1, lt=2**63)]
Content = Annotated[bytes, Body(media_type="application/octet-stream")]


class Score(BaseModel):
    scale: str = Field(description="its title")
    column: str
    points: int | None
    out_of: int
    reasons: list[str]
    doubtful: bool

    @classmethod
    def of(cls, score: scales.Score) -> "Score":
        return cls(
            scale=score.scale.title,
            column=score.scale.column,
            points=score.points,
            out_of=score.out_of,
            reasons=list(score.reasons),
            doubtful=score.doubtful,
        )


class Machine(BaseModel):
    columns: dict[str, Cell]
    scores: list[Score]
    doubts: list[str]
    suggested: dict[str, int | None]

    @classmethod
    def of(cls, found: drawings.Drawing) -> "Machine":
        held = ["it replaces a scan that a person had scored otherwise"] if found.held else []
        return cls(
            columns=found.columns,
            scores=list(map(Score.of, found.scores)),
            doubts=[*held, *map(str, found.doubts)],
            suggested={column: score.points for column, score in found.suggested.items()},
        )


class Final(BaseModel):
    score: int | None
    source: scales.Source


class Line(BaseModel):
    """A final score as a report gives it."""

    column: str
    title: str
    points: int | None
    out_of: int
    source: scales.Source
    reasons: list[str] = []
    raters: list[str] = []

    @classmethod
    def of(cls, score: scales.Score, found: drawings.Drawing | None = None) -> "Line":
        scale = score.scale
        line = cls(
            column=scale.column,
            title=scale.title,
            points=score.points,
            out_of=score.out_of,
            source=score.source,
        )
        if found is not None:
            line.reasons, line.raters = chart.reasons_for(found, score), chart.raters_of(found, scale.columns)
        return line


class Rating(BaseModel):
    id: int
    rater: str
    rated_at: str
    scores: dict[str, int | None]
    note: str
    blind: bool
    settles: bool
    withdrawn_at: str | None

    @classmethod
    def of(cls, rating: final.Rating) -> "Rating":
        points = {column: score.points for column, score in rating.scores.items()}
        return cls.model_validate(vars(rating) | {"scores": points, "settles": bool(rating.settles)})


class Drawing(BaseModel):
    """In blind mode it has no `state`, `machine`, `finals`, `summary`, `ratings` or evidence."""

    id: int
    test: str
    condition: str | None
    item: str = Field(description="its test and condition, of which a visit has one drawing")
    title: str
    file: str
    page: int = Field(description="its page's place in the file")
    page_id: int = Field(description="the study's number for that page")
    participant: str | None
    visit: str | None
    added_at: str
    scored_at: str
    replaced_by: int | None
    question: drawings.Question | None = Field(
        description="what must be answered before it counts for its visit"
    )
    time_asked: str | None
    asked: dict[str, Cell] = Field(description="what the person was asked to draw, by its title")
    box: tuple[float, ...] | None
    pictures: list[str]
    recorded: bool = Field(description="whether it is a pen recording")
    unreadable: str | None
    scales: list[str] = Field(description="those that it was scored on, and that a person can rate")
    state: State | None = None
    machine: Machine | None = None
    finals: dict[str, Final] = {}
    summary: list[Line] = []
    upheld: bool | None = Field(None, description="whether the machine's measures stand")
    ratings: list[Rating] = []

    @classmethod
    def of(cls, study: Study, found: drawings.Drawing, blind: bool = False) -> "Drawing":
        test, kind = declared(found.test), sheets.kind_of(study, found.page_id)
        same = (
            "id",
            "test",
            "file",
            "page",
            "page_id",
            "participant",
            "visit",
            "added_at",
            "scored_at",
            "replaced_by",
            "question",
            "box",
        )
        plain: dict[str, Any] = {name: getattr(found, name) for name in same}
        disputed = {name for name, score in found.finals.items() if score.source == "disputed"}
        plain |= {
            "condition": found.columns.get("condition"),
            "item": found.item.name,
            "title": found.item.title,
            "time_asked": found.fields.get("time_asked"),
            "asked": {option.title: found.columns.get(option.column) for option in test.asked},
            "pictures": [
                one for one in drawings.pictures_of(study, found.id) if not blind or one != "evidence"
            ],
            "recorded": kind is not None and not kind.startswith("image/"),
            "unreadable": found.fields["message"] if found.state == "error" else None,
            "scales": [s.column for s in test.rated if s.column in found.suggested or s.column in disputed],
        }
        if blind:
            return cls(**plain)
        return cls(
            **plain,
            state=found.state,
            machine=Machine.of(found),
            finals={column: Final(score=s.points, source=s.source) for column, s in found.finals.items()},
            summary=[Line.of(score, found) for score in chart.summary_scores(found)],
            upheld=found.upheld,
            ratings=list(map(Rating.of, found.ratings)),
        )
