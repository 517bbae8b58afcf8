"""Timing on one core. A ratio is always between two things timed in the same run."""

import os
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2

import cogdraw


def use_one_core() -> None:
    """For this process and those that it starts."""
    cv2.setNumThreads(1)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median, after one run to warm up."""
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def pictures_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in (".png", ".jpg"))


def file_to_row(test: str, files: Sequence[Path], repeats: int = 3, **options: str) -> float:
    """Mean seconds for a file."""
    return seconds(
        lambda: [r.row() for r in cogdraw.score_files(test, files, jobs=1, **options)], repeats
    ) / len(files)
