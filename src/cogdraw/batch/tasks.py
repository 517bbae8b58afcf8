"""One page's work, which is the same wherever it runs."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.result import Result
from cogdraw.core.scorer import PageReader
from cogdraw.inputs import load
from cogdraw.inputs.load import Sheet

#: Gives a file's and page's result, if it need not be scored again.
Known = Callable[[str, int], Result | None]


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
    #: Reads the page. Or its result, if that is already known.
    source: Callable[[], Sheet] | Result


def failed(reader: PageReader, file: str, page: int, cause: str) -> Result:
    return reader.result_type(file=file, page=page, status="error", message=cause, model=reader.model)


def tasks_of(
    reader: PageReader, files: Iterable[str], known: Known | None, pages: Collection[int]
) -> Iterator[Task]:
    for file in files:
        path = Path(file).absolute()
        try:
            count = load.count_pages(path)
            for page in sorted(set(pages)) or range(1, count + 1):
                if 1 <= page <= count:
                    yield Task(file, page, (known and known(file, page)) or PageOf(path, page))
                else:
                    yield Task(file, page, failed(reader, file, page, f"it has no page {page}, only {count}"))
        except InputError as error:
            yield Task(file, 1, failed(reader, file, 1, str(error)))


def _score(reader: PageReader, task: Task, pictures: bool) -> Result:
    if isinstance(task.source, Result):
        return task.source
    try:
        result = reader(task.source())
        if pictures and result.picture is not None:
            figures = (said.explanation and said.explanation.figure for said in result.predictions)
            _ = [
                shown.jpeg for shown in (result.picture, *figures) if shown
            ]  # Drawn here, in the worker, and kept.
    except (InputError, UsageError) as error:
        return failed(reader, task.file, task.page, str(error))
    except MemoryError:
        cause = "there is too little memory for this page. Reduce it, or use fewer --jobs"
        return failed(reader, task.file, task.page, cause)
    except Exception as error:  # One page that trips a fault of ours must not cost the other 20,000.
        return failed(
            reader, task.file, task.page, f"cogdraw failed on this page ({error!r}). Please report it"
        )
    return replace(result, file=task.file, page=task.page, picture=result.picture if pictures else None)


def score_chunk(reader: PageReader, chunk: list[Task], pictures: bool) -> list[Result]:
    return [_score(reader, task, pictures) for task in chunk]
