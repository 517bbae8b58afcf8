"""The study as a whole: its tests and its settings."""

from pathlib import Path

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cogdraw.core import test
from cogdraw.registry import TESTS, declared
from cogdraw.study import drawings, questions, rescoring, settings
from cogdraw.study.database import open_study
from cogdraw.tables.cells import DateOrder
from cogdraw.version import __version__
from cogdraw.web.guard import MAX_UPLOAD_BYTES

Setting = str | float | bool
#: Scored again in one request, which then takes a second or two.
_PAGES_AT_A_TIME = 25


class Task(BaseModel):
    title: str
    condition: str | None


class Test(BaseModel):
    title: str
    scales: dict[str, tuple[int, ...]] = Field(description="those that a person rates, with their scores")
    totals: list[str] = Field(description="the scales that sum up a drawing")
    parts: dict[str, list[str]] = Field(description="of each scale that has any")
    measures: list[str] = Field(description="the columns that are shown beside the scores")
    titles: dict[str, str] = Field(description="of its scales and measures")
    asked: list[test.Option]
    conditions: list[str]
    takes_pictures: bool
    on_tablet: bool
    tasks: dict[str, Task]
    legend: dict[str, str]
    defaults: dict[str, Setting]

    @classmethod
    def of(cls, declared: test.Test) -> "Test":
        parts = {part for one in declared.scales for part in one.parts}
        return cls(
            title=declared.title,
            scales={one.column: one.allowed for one in declared.rated},
            totals=[one.column for one in declared.scales if one not in parts and not one.vouched_by],
            parts={one.column: [part.column for part in one.parts] for one in declared.scales if one.parts},
            measures=[measure.column for measure in declared.measures if measure.shown],
            titles={one.column: one.title for one in declared.scales}
            | {m.column: m.title for m in declared.measures},
            asked=list(declared.asked),
            conditions=list(declared.conditions),
            takes_pictures=declared.takes_pictures,
            on_tablet=declared.task is not None,
            tasks={
                key: Task(title=task.title, condition=task.condition) for key, task in declared.tasks.items()
            },
            legend=dict(declared.legend),
            defaults=dict(settings.defaults(declared.name)),
        )


class Overview(BaseModel):
    name: str
    identity: str
    version: str
    examples: bool = Field(description="whether it is the study of examples, which is not kept")
    max_upload_bytes: int = MAX_UPLOAD_BYTES
    counts: dict[str, int] = Field(description="of drawings, by state. Empty in blind mode")
    questions: int
    tests: dict[str, Test] = Field(description="all that cogdraw has")
    settings: dict[str, dict[str, Setting]] = Field(description="of each of the study's tests")
    unwanted: list[str] = Field(description="the tests that it was told to leave out")
    dates: DateOrder | None = Field(
        description="whether the study was told that the day or the month comes first"
    )


class NewSettings(BaseModel):
    tests: dict[str, dict[str, Setting]] = Field(
        description="all the study's, each with the settings to change"
    )
    dates: DateOrder | None = None
    only_new: bool = Field(
        False, description="drawings that the study has keep what they were asked, such as the time"
    )


class Rescored(BaseModel):
    changes: list[rescoring.Change]
    failures: list[str]
    left: int


class Record(BaseModel):
    changes: list[tuple[str, str]] = Field(description="when, and what")
    outdated: int


def study_routes(path: Path) -> APIRouter:
    router = APIRouter(tags=["study"])
    tests = {name: Test.of(declared(name)) for name in TESTS}

    @router.get("/study")
    def overview(blind: bool = False) -> Overview:
        with open_study(path) as study:
            return Overview(
                name=path.name,
                identity=settings.get(study, "identity"),
                version=__version__,
                examples=settings.get(study, "examples", False),
                counts={} if blind else drawings.counts(study),
                questions=sum(questions.counts(study).values()),
                tests=tests,
                settings=settings.of_tests(study),
                unwanted=sorted(settings.unwanted(study)),
                dates=settings.get(study, "dates"),
            )

    @router.get("/settings")
    def record() -> Record:
        with open_study(path) as study:
            return Record(changes=settings.changes(study), outdated=len(rescoring.outdated(study)))

    @router.put("/settings")
    def change(new: NewSettings, preview: bool = False) -> rescoring.Changed:
        """With `preview` it only says what would change."""
        with open_study(path) as study:
            full = {
                name: settings.checked(name, settings.of_test(study, name) | changed)
                for name, changed in new.tests.items()
            }
            return rescoring.apply(study, rescoring.Request(full, True, new.dates, new.only_new), preview)

    @router.post("/settings/rescoring")
    def rescore(skip: int = 0) -> Rescored:
        """Score a few of the pages again whose scores were made under other settings. `skip` passes over failures."""
        with open_study(path) as study:
            done, pages = rescoring.Rescored(), rescoring.outdated(study)[skip:]
            for page, name in pages[:_PAGES_AT_A_TIME]:
                rescoring.rescore(study, page, name, done)
        return Rescored(changes=done.changes, failures=done.failures, left=len(pages[_PAGES_AT_A_TIME:]))

    return router
