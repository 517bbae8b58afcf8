"""What the JSON API takes and gives."""

from dataclasses import fields
from typing import Annotated, Any

from pydantic import BaseModel, Field, StrictInt

from cogdraw.core import scale as scales
from cogdraw.core import test
from cogdraw.core.result import Cell
from cogdraw.study import drawings, final
from cogdraw.study.changes import MAX_NOTE
from cogdraw.study.database import Study
from cogdraw.study.final import State
from cogdraw.study.owners import MAX_NAME

Name = Annotated[str, Field(max_length=MAX_NAME)]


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


class Final(BaseModel):
    score: int | None
    source: scales.Source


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
        plain = {field.name: getattr(rating, field.name) for field in fields(rating)}
        plain["scores"] = {column: score.points for column, score in rating.scores.items()}
        return cls(**plain)


class Drawing(BaseModel):
    """In blind mode it has no `state`, `machine`, `finals`, `ratings` or evidence."""

    id: int
    test: str
    file: str
    page: int
    participant: str | None
    visit: str | None
    added_at: str
    replaced_by: int | None
    time_asked: str | None
    pictures: list[str]
    scales: list[str] = Field(description="those that it was scored on, and that a person can rate")
    state: State | None = None
    machine: Machine | None = None
    finals: dict[str, Final] = {}
    ratings: list[Rating] = []

    @classmethod
    def of(cls, study: Study, found: drawings.Drawing, blind: bool = False) -> "Drawing":
        plain: dict[str, Any] = {
            name: getattr(found, name)
            for name in ("id", "test", "file", "page", "participant", "visit", "added_at", "replaced_by")
        }
        plain |= {
            "time_asked": found.fields.get("time_asked"),
            "scales": list(found.suggested),
            "pictures": drawings.pictures_of(study, found.id),
        }
        if blind:
            plain["pictures"] = [kind for kind in plain["pictures"] if kind != "evidence"]
            return cls(**plain)
        machine = Machine(
            columns=found.columns,
            scores=list(map(Score.of, found.scores)),
            doubts=list(map(str, found.doubts)),
            suggested={column: score.points for column, score in found.suggested.items()},
        )
        finals = {column: Final(score=s.points, source=s.source) for column, s in found.finals.items()}
        return cls(
            **plain,
            state=found.state,
            machine=machine,
            finals=finals,
            ratings=list(map(Rating.of, found.ratings)),
        )


class Test(BaseModel):
    title: str
    scales: dict[str, tuple[int, ...]] = Field(description="those that a person rates, with their scores")
    totals: list[str] = Field(description="the scales that sum up a drawing")
    measures: list[str] = Field(description="the columns that are shown beside the scores")
    titles: dict[str, str] = Field(description="of its scales and measures")
    asked: list[test.Option]
    on_tablet: bool
    legend: dict[str, str]

    @classmethod
    def of(cls, declared: test.Test) -> "Test":
        parts = {part for one in declared.scales for part in one.parts}
        return cls(
            title=declared.title,
            scales={one.column: one.allowed for one in declared.rated},
            totals=[one.column for one in declared.scales if one not in parts and not one.vouched_by],
            measures=[measure.column for measure in declared.measures if measure.shown],
            titles={one.column: one.title for one in declared.scales}
            | {m.column: m.title for m in declared.measures},
            asked=list(declared.asked),
            on_tablet=declared.task is not None,
            legend=dict(declared.legend),
        )


class Overview(BaseModel):
    name: str
    version: str
    counts: dict[str, int]
    tests: dict[str, Test]


class NewRating(BaseModel):
    rater: Name
    scores: dict[str, StrictInt | None] = Field(
        description="null says that there is nothing to score on that scale"
    )
    note: Annotated[str, Field(max_length=MAX_NOTE)] = ""
    blind: bool = False
    settles: bool = Field(False, description="decides between raters who disagree")


class Created(BaseModel):
    id: int


class Assignment(BaseModel):
    """What is left out stays as it is, and null clears it."""

    participant: Name | None = None
    visit: Name | None = None


class Participant(BaseModel):
    participant: str
    drawings: int
    waiting: int


class NewVisit(BaseModel):
    participant: Name
    visit: Name | None = None
    tests: list[str]
    time: str | None = None


class VisitLinks(BaseModel):
    here: str = Field(description="for a touch screen on this computer")
    tablet: str | None = Field(description="null unless the server was started with --tablet")
    qr_code: str | None = Field(description="the tablet's link, as a data URI")
