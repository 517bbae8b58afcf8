"""The Python interface. The command line calls the same functions."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from PIL import Image

from cogdraw import batch
from cogdraw.batch.accounting import accounted_for
from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scoring
from cogdraw.core.sheet import Sheet
from cogdraw.inputs import load
from cogdraw.inputs.find import Found, find_inputs
from cogdraw.page.formats import raster
from cogdraw.pen.formats import memory
from cogdraw.registry import PACKET, scoring_named

if TYPE_CHECKING:
    from cogdraw.clock.result import ClockResult
    from cogdraw.cube.result import CubeResult
    from cogdraw.handwriting.result import HandwritingResult
    from cogdraw.packet.result import PacketResult
    from cogdraw.pentagons.result import PentagonsResult
    from cogdraw.tables.frame import TableLike
    from cogdraw.trail.result import TrailResult

PathLike = str | os.PathLike[str]
Source = PathLike | Image.Image | memory.Held


def scoring_for(test: str, model: PathLike | None = None, **options: Any) -> Scoring:
    """The test's scorer, with the trained model in the folder `model` if there is one."""
    if model is None:
        return scoring_named(test, **options)
    from cogdraw.learning.with_model import with_models

    return with_models(test, [model], **options)


def inputs_for(scorer: Scoring, paths: Iterable[str]) -> Found:
    """In folders, the kinds of file that this scorer cannot take are passed over."""
    layout = scorer.layout
    return find_inputs(paths, layout.takes_pictures, layout.takes_recordings)


@overload
def score(
    test: Literal["clock"], source: Source, *, page: int | None = None, **options: Any
) -> "ClockResult": ...
@overload
def score(
    test: Literal["pentagons"], source: Source, *, page: int | None = None, **options: Any
) -> "PentagonsResult": ...
@overload
def score(
    test: Literal["handwriting"], source: Source, *, page: int | None = None, **options: Any
) -> "HandwritingResult": ...
@overload
def score(
    test: Literal["trail"], source: Source, *, page: int | None = None, **options: Any
) -> "TrailResult": ...
@overload
def score(
    test: Literal["cube"], source: Source, *, page: int | None = None, **options: Any
) -> "CubeResult": ...
@overload
def score(
    test: Literal["packet"], source: Source, *, page: int | None = None, **options: Any
) -> "PacketResult": ...
@overload
def score(test: str, source: Source, *, page: int | None = None, **options: Any) -> Result: ...
def score(test: str, source: Source, *, page: int | None = None, **options: Any) -> Result:
    """Score one drawing, and return its `Result`. If the drawing cannot be read, this raises `InputError`.

    - `test` is `"clock"`, `"pentagons"`, `"cube"`, `"trail"` or `"handwriting"`. With `"packet"`, every drawing on
      every page of the file is scored, and one result holds them all.
    - `source` is the path of a file, a Pillow image, an array of grey, RGB or RGBA values, or a pen's strokes.
      Strokes can be an array or a list with a row for each point (x, y, then any time and pressure), a list of such
      strokes, a table with named columns, or pointer events as `json.load` gives them.
    - `page` counts from 1. A file of several pages needs it, unless it is scored as a packet.
    - `options` are those of `cogdraw score`, written with underscores, such as `time="8:20"`, `review_below=0.9`,
      `scales="moca_clock"` or `model="folder"`.

    If the page has several drawings of the test, this returns the main one. `score_files` returns them all.
    """
    scorer = scoring_for(test, **options)
    if isinstance(source, np.ndarray) and not memory.holds_points(source):
        return _main(scorer, {1: partial(raster.page_of_array, source)})
    if isinstance(source, Image.Image):
        return _main(scorer, {1: partial(raster.page_of_image, source)})
    if isinstance(source, np.ndarray | list | tuple | Mapping | memory.DataFrame):
        return _main(scorer, {1: partial(memory.recording_of, source)})
    file = _name_of(source, "a file's path, a Pillow image, an array or a list of strokes")
    try:
        count = load.count_pages(Path(file))
        if page is None and count > 1 and test != PACKET:
            raise UsageError(f"{file} has {count} pages. Name one with page=, or use score_files for all")
        if page is not None and not 1 <= page <= count:
            raise UsageError(f"{file} has no page {page}: its pages are 1 to {count}")
        numbers = range(1, count + 1) if page is None else [page]
        return _main(
            scorer, {number: partial(load.read_page, Path(file), number) for number in numbers}, file
        )
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def score_files(
    test: str,
    paths: PathLike | Iterable[PathLike],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    pictures: bool = False,
    pages: Collection[int] = (),
    **options: Any,
) -> Iterator[Result]:
    """Score many files, and yield a `Result` for each drawing, in the order of the files.

    A page that cannot be read gives a result with the status `error`, and the other pages are still scored.

    - `test` and `options` are as for `score`. A packet gives one result for each file.
    - `paths` is a file or a folder, or a list of them. Folders are searched to any depth.
    - `pages` limits the run to these page numbers of each file.
    - `pictures=True` keeps each result's picture. Without it, results are small enough to keep by the thousand.
    - `jobs` is the number of cores to use, which by default is all of them. `scheduler` is the address of a Dask
      cluster to use instead.
    - `timeout` is the number of seconds after which a page is given up. Without it, a small batch or one with
      `jobs=1` runs in this process.
    """
    scorer = scoring_for(test, **options)
    found = inputs_for(scorer, _several(paths))
    results = batch.run(scorer, found.files, batch.Cores(jobs, scheduler, timeout), pictures, pages=pages)
    return scorer.gathered(results, _unsaid)


def explain(
    paths: PathLike | Iterable[PathLike],
    models: PathLike | Sequence[PathLike],
    *,
    reference: "TableLike | None" = None,
    jobs: int | None = None,
    **options: Any,
) -> Iterator[Result]:
    """Score files with trained models, and yield results that show why each model says what it does.

    Each of a result's `predictions` has an `explanation`, and its `picture` shows where a picture model looked.

    - `paths`, `jobs` and `options` are as for `score_files`. The test is the one that the models were trained for.
    - `models` is a folder that `train` wrote, or a list of such folders to compare side by side.
    - `reference` is labelled recordings, in any form that `evaluate` takes. Only the handwriting network needs it.
    """
    from cogdraw.learning.with_model import explainers

    scorer = explainers(_several(models), reference, **options)
    found = inputs_for(scorer, _several(paths))
    return scorer.gathered(batch.run(scorer, found.files, batch.Cores(jobs), pictures=True), _unsaid)


def _unsaid(notice: str) -> None:
    """A summary is for the command line. Its facts are in the rows."""


def _main(scorer: Scoring, pages: Mapping[int, Callable[[], Sheet]], file: str = "") -> Result:
    results = (
        replace(row, file=file, page=number)
        for number, read in pages.items()
        for row in scorer.results(read())
    )
    return next(scorer.gathered(accounted_for(results), _unsaid))


def _name_of(path: object, expected: str = "the paths of files or folders") -> str:
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"expected {expected}, and found {type(path).__name__}")
    return str(os.fspath(path))


def _several(paths: PathLike | Iterable[PathLike]) -> list[str]:
    several = isinstance(paths, Iterable) and not isinstance(paths, str | bytes)
    return [_name_of(path) for path in paths] if several else [_name_of(paths)]  # type: ignore[union-attr]
