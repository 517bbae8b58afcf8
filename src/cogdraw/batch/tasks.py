"""One page's work, which is the same wherever it runs."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.result import Result
from cogdraw.core.scorer import Job
from cogdraw.core.sheet import Sheet
from cogdraw.inputs import load

#: Gives a file's and page's results, if it need not be scored again.
Known = Callable[[str, int], tuple[Result, ...]]


@dataclass(frozen=True)
class PageOf:
    #: Absolute, since a cluster's workers start in folders of their own.
    path: Path
    number: int

    def __call__(self) -> Sheet:
        return load.read_page(self.path, self.number)


@dataclass(frozen=True)
class Task:
    file: str
    page: int
    #: Reads the page. Or its results, if they are already known.
    source: Callable[[], Sheet] | tuple[Result, ...]


def failed(job: Job, file: str, page: int, cause: str) -> tuple[Result]:
    return (replace(job.failed(cause), file=file, page=page),)


def tasks_of(job: Job, files: Iterable[str], known: Known | None, pages: Collection[int]) -> Iterator[Task]:
    for file in files:
        path = Path(file).absolute()
        try:
            count = load.count_pages(path)
            for page in sorted(set(pages)) or range(1, count + 1):
                if 1 <= page <= count:
                    yield Task(file, page, (known and known(file, page)) or PageOf(path, page))
                else:
                    yield Task(file, page, failed(job, file, page, f"it has no page {page}, only {count}"))
        except InputError as error:
            yield Task(file, 1, failed(job, file, 1, str(error)))


def _draw_pictures(result: Result) -> None:
    """Here, in the worker. Each picture keeps its JPEG."""
    figures = (said.explanation.figure for said in result.predictions if said.explanation)
    for picture in filter(None, (result.picture, *figures)):
        _ = picture.jpeg


def _score(job: Job, task: Task, pictures: bool) -> tuple[Result, ...]:
    if isinstance(task.source, tuple):
        return task.source
    try:
        results = job.results(task.source())
        for result in results if pictures else ():
            _draw_pictures(result)
    except (InputError, UsageError) as error:
        return failed(job, task.file, task.page, str(error))
    except MemoryError:
        cause = "there is too little memory for this page. Reduce it, or use fewer --jobs"
        return failed(job, task.file, task.page, cause)
    except Exception as error:  # One page that trips a fault of ours must not cost the other 20,000.
        return failed(job, task.file, task.page, f"cogdraw failed on this page ({error!r}). Please report it")
    if not pictures:
        results = tuple(replace(result, picture=None, timeline=None) for result in results)
    return tuple(replace(result, file=task.file, page=task.page) for result in results)


def score_chunk(job: Job, chunk: list[Task], pictures: bool) -> list[Result]:
    return [result for task in chunk for result in _score(job, task, pictures)]
