"""What the JSON API takes and gives."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, StrictInt

from cogdraw.core.result import Cell, Score
from cogdraw.registry import scorer_for
from cogdraw.study import drawings
from cogdraw.study.changes import MAX_NOTE
from cogdraw.study.database import Study
from cogdraw.study.final import Final, Rating, State, suggested
from cogdraw.study.owners import MAX_NAME

Name = Annotated[str, Field(max_length=MAX_NAME)]


class Machine(BaseModel):
    columns: dict[str, Cell]
    scores: list[Score]
    doubts: list[str]
    suggested: dict[str, int | None]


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
            "pictures": drawings.pictures_of(study, found.id),
        }
        if blind:
            plain["pictures"] = [kind for kind in plain["pictures"] if kind != "evidence"]
            return cls(**plain)
        columns = found.columns
        suggestions = {scale: suggested(scale, columns) for scale in drawings.rated_scales(found.test)}
        machine = Machine(
            columns=columns, scores=list(found.scores), doubts=list(found.doubts), suggested=suggestions
        )
        return cls(
            **plain, state=found.state, machine=machine, finals=found.finals, ratings=list(found.ratings)
        )


class Test(BaseModel):
    scales: dict[str, tuple[int, ...]]
    legend: dict[str, str]

    @classmethod
    def of(cls, test: str) -> "Test":
        return cls(scales=drawings.rated_scales(test), legend=scorer_for(test).layout.legend)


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
    time: str = "11:10"


class VisitLinks(BaseModel):
    here: str = Field(description="for a touch screen on this computer")
    tablet: str | None = Field(description="null unless the server was started with --tablet")
    qr_code: str | None = Field(description="the tablet's link, as a data URI")
