"""Score many files: in order, on all cores, in flat memory, and past any file that fails."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import cv2

from cogdraw.errors import InputError
from cogdraw.inputs import load
from cogdraw.result import Result
from cogdraw.scorer import PageReader

if TYPE_CHECKING:
    from loky import ProcessPoolExecutor

#: Pages sent to a worker at a time, which makes the cost of sending small beside that of scoring.
_CHUNK = 4
#: Fewer pages than this are done before workers could start.
_FEW_PAGES = 24
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class _Task:
    file: str
    page: int
    #: Why the file's pages could not even be counted.
    failure: str | None = None


def _tasks(files: Iterable[str]) -> Iterator[_Task]:
    for file in files:
        try:
            yield from (_Task(file, page) for page in range(1, load.count_pages(Path(file)) + 1))
        except InputError as error:
            yield _Task(file, 1, str(error))


def _failed(scorer: PageReader, task: _Task, cause: str) -> Result:
    return scorer.result_type(
        file=task.file, page=task.page, status="error", message=cause, model=scorer.model
    )


def _score(scorer: PageReader, task: _Task, pictures: bool) -> Result:
    if task.failure is not None:
        return _failed(scorer, task, task.failure)
    try:
        result = scorer(load.read_page(Path(task.file), task.page))
        if pictures and result.picture is not None:
            figures = (said.explanation and said.explanation.figure for said in result.predictions)
            _ = [
                shown.jpeg for shown in (result.picture, *figures) if shown
            ]  # Drawn here, in the worker, and kept.
    except InputError as error:
        return _failed(scorer, task, str(error))
    except Exception as error:  # One page that trips a fault of ours must not cost the other 20,000.
        return _failed(scorer, task, f"cogdraw failed on this page ({error!r}). Please report it")
    return replace(result, file=task.file, page=task.page, picture=result.picture if pictures else None)


def _score_chunk(scorer: PageReader, chunk: list[_Task], pictures: bool) -> list[Result]:
    return [_score(scorer, task, pictures) for task in chunk]


def _workers(count: int) -> "ProcessPoolExecutor":
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(count, initializer=cv2.setNumThreads, initargs=(1,), env=_ONE_THREAD)


def _one_by_one(scorer: PageReader, tasks: Iterable[_Task], pictures: bool) -> Iterator[Result]:
    """After a worker has died, so that only the page which killed it is lost."""
    pool = _workers(1)
    try:
        for task in tasks:
            try:
                yield pool.submit(_score, scorer, task, pictures).result()
            except BrokenExecutor:
                pool = _workers(1)
                yield _failed(
                    scorer, task, "the process reading this page died. Scan or export the page again"
                )
    finally:
        pool.shutdown(kill_workers=True)


def _in_parallel(scorer: PageReader, tasks: Iterator[_Task], jobs: int, pictures: bool) -> Iterator[Result]:
    unfinished: deque[list[_Task]] = deque()
    futures: deque[Future[list[Result]]] = deque()
    pool = _workers(jobs)
    try:
        while True:
            try:
                while len(unfinished) < 4 * jobs and (chunk := list(islice(tasks, _CHUNK))):
                    unfinished.append(chunk)
                    futures.append(pool.submit(_score_chunk, scorer, chunk, pictures))
                if not unfinished:
                    return
                yield from futures.popleft().result()
                unfinished.popleft()
            except BrokenExecutor:
                yield from _one_by_one(scorer, chain.from_iterable(unfinished), pictures)
                unfinished.clear()
                futures.clear()
                pool = _workers(jobs)
    finally:
        pool.shutdown(kill_workers=bool(unfinished))


def run(scorer: PageReader, files: Iterable[str], jobs: int | None, pictures: bool) -> Iterator[Result]:
    """One result for each page, in the order of the files."""
    return _run(scorer, _tasks(files), jobs, pictures)


def run_pages(
    scorer: PageReader, pages: Iterable[tuple[str, int]], jobs: int | None, pictures: bool
) -> Iterator[Result]:
    """One result for each file and page named."""
    return _run(scorer, (_Task(file, page) for file, page in pages), jobs, pictures)


def _run(scorer: PageReader, tasks: Iterator[_Task], jobs: int | None, pictures: bool) -> Iterator[Result]:
    first = list(islice(tasks, _FEW_PAGES))
    if len(first) < _FEW_PAGES:
        jobs = 1
    elif jobs is None:
        from loky import cpu_count  # It heeds a container's or a cluster job's share of the cores.

        jobs = cpu_count()
    if jobs == 1:
        return (_score(scorer, task, pictures) for task in chain(first, tasks))
    return _in_parallel(scorer, chain(first, tasks), jobs, pictures)
