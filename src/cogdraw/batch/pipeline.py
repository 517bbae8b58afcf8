"""Keep the workers busy, a few chunks ahead, and give the results in order."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from cogdraw.batch.accounting import accounted_for
from cogdraw.batch.tasks import Known, Task, failed, score_chunk, tasks_of
from cogdraw.batch.workers import Cluster, LocalWorkers, WorkerLostError, Workers
from cogdraw.core.errors import UsageError
from cogdraw.core.result import Result
from cogdraw.core.scorer import Job, Say, Scoring

#: Pages sent to a worker at a time, which makes the cost of sending small beside that of scoring.
_CHUNK = 8
#: Fewer pages than this are done before workers could start.
_FEW_PAGES = 24


@dataclass(frozen=True)
class Cores:
    """What to score with."""

    #: None is all that this process may use.
    jobs: int | None = None
    #: A Dask scheduler's address.
    scheduler: str | None = None
    #: If set, even a small batch runs in workers, which are stopped if a few pages take this long.
    timeout_s: float | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise UsageError("jobs must be 1 or more")


DEFAULT_TIMEOUT_S = 600


def _one_by_one(workers: Workers, job: Job, tasks: Iterable[Task], pictures: bool) -> Iterator[Result]:
    """After a worker was lost, so that only the page to blame is."""
    for task in tasks:
        try:
            yield from workers.result(workers.submit(score_chunk, job, [task], pictures))
        except WorkerLostError as how:
            yield from failed(
                job,
                task.file,
                task.page,
                f"the process reading this page {how}. Scan or export the page again",
            )


def _spread(
    workers: Workers, job: Job, tasks: Iterator[Task], chunk_size: int, pictures: bool
) -> Iterator[Result]:
    pending: deque[tuple[list[Task], Any]] = deque()
    with closing(workers):
        while True:
            while len(pending) < 4 * workers.count and (chunk := list(islice(tasks, chunk_size))):
                pending.append((chunk, workers.submit(score_chunk, job, chunk, pictures)))
            if not pending:
                return
            try:
                yield from workers.result(pending[0][1])
                pending.popleft()
            except WorkerLostError:
                yield from _one_by_one(
                    workers, job, [task for chunk, _ in pending for task in chunk], pictures
                )
                pending.clear()


def run_tasks(job: Job, tasks: Iterable[Task], cores: Cores, pictures: bool) -> Iterator[Result]:
    """The results of each task, in order."""
    rest = iter(tasks)
    first = list(islice(rest, _FEW_PAGES))
    few, everything = len(first) < _FEW_PAGES, chain(first, rest)
    if cores.scheduler is not None:
        return _spread(Cluster(cores.scheduler), job, everything, _CHUNK, pictures)
    if len(first) < 2 or (cores.timeout_s is None and (few or cores.jobs == 1)):
        return (result for task in everything for result in score_chunk(job, [task], pictures))
    from loky import cpu_count  # It heeds a container's or a cluster job's share of the cores.

    count = cores.jobs or cpu_count()
    if few:
        count = min(count, 1 + len(first) // 4)
    workers = LocalWorkers(count, cores.timeout_s or DEFAULT_TIMEOUT_S)
    return _spread(workers, job, everything, 1 if few else _CHUNK, pictures)


def run(
    scorer: Scoring,
    files: Iterable[str],
    cores: Cores,
    pictures: bool,
    known: Known | None = None,
    pages: Collection[int] = (),
    say: Say = lambda _: None,
) -> Iterator[Result]:
    """At least one result for each page, or for each of `pages`, in the order of the files."""
    results = run_tasks(scorer, tasks_of(scorer, files, known, pages), cores, pictures)
    return scorer.watched(accounted_for(results), say)
