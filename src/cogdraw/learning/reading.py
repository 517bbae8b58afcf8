"""Score the one drawing that each label is about, on a page that may hold several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from cogdraw import batch
from cogdraw.core.errors import InputError
from cogdraw.core.result import NOT_A_COLUMN, Result
from cogdraw.core.scorer import Scoring
from cogdraw.core.sheet import Sheet
from cogdraw.learning.dataset import Item


class Viewpoint(Protocol):
    """Takes from a page what will be needed later and is not in its result. It is hashable."""

    def of(self, sheet: Sheet, result: Result) -> Any: ...


@dataclass(frozen=True, kw_only=True)
class Viewed(Result):
    read: Result = field(metadata=NOT_A_COLUMN)
    views: dict[Viewpoint, Any] = field(metadata=NOT_A_COLUMN)


@dataclass(frozen=True)
class _OneDrawing:
    """Takes the views in the worker, while the page is at hand."""

    scorer: Scoring
    condition: str | None
    views: Sequence[Viewpoint] | None

    def failed(self, cause: str) -> Result:
        return self.scorer.failed(cause)

    def results(self, sheet: Sheet) -> tuple[Result]:
        found = self.scorer.results(sheet)
        result = next((one for one in found if self.condition and one.condition == self.condition), found[0])
        if self.views is None:
            return (result,)
        if not self.scorer.test.takes_pictures and not result.measured:
            raise InputError(result.message)
        views = {view: view.of(sheet, result) for view in self.views}
        return (Viewed(status=result.status, read=replace(result, picture=None), views=views),)


def _whole_files(
    items: Sequence[Item], scorer: Scoring, jobs: int | None, pictures: bool
) -> Iterator[Result]:
    pages = batch.run(scorer, [item.file for item in items], batch.Cores(jobs), pictures)
    for row in scorer.gathered(pages, lambda _: None):
        yield row if pictures or row.status == "error" else Viewed(read=row, views={})


def read_each(
    items: Sequence[Item], scorer: Scoring, jobs: int | None, views: Sequence[Viewpoint] | None = None
) -> Iterator[tuple[Item, Result]]:
    """Each item's result with its picture or, given `views`, a `Viewed`. Items of one condition stay in order."""
    if scorer.test.of_whole_files:
        yield from zip(items, _whole_files(items, scorer, jobs, pictures=views is None), strict=True)
        return
    for condition in dict.fromkeys(item.condition for item in items):
        some = [item for item in items if item.condition == condition]
        job, tasks = _OneDrawing(scorer, condition, views), (item.task for item in some)
        yield from zip(
            some, batch.run_tasks(job, tasks, batch.Cores(jobs), pictures=views is None), strict=True
        )
