"""Standard output and standard error: the table, progress and the closing summary."""

import io
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cogdraw.core.errors import OutputError
from cogdraw.core.result import Result
from cogdraw.core.scorer import Layout
from cogdraw.output.tables import csv_rows

_LOG_EVERY_S = 10
_ROWS_AT_A_TIME = 200
_STYLES = {"ok": None, "review": "yellow", "absent": "dim", "error": "red"}
#: What a shell reports for a program whose reader, such as `head`, has stopped reading.
_BROKEN_PIPE_STATUS = 141


class _Stdout(io.FileIO):
    """It names its first failure and drops what follows, which Python would try to flush again as it exits."""

    _failed = False

    def write(self, content: Any) -> int:
        if self._failed:
            return len(content)
        try:
            return super().write(content)
        except OSError as error:
            self._failed = True
            if isinstance(error, BrokenPipeError):
                sys.exit(_BROKEN_PIPE_STATUS)
            raise OutputError(
                f"standard output cannot be written ({error.strerror}). Check that it is open and has room"
            ) from None


@contextmanager
def checked_stdout() -> Iterator[None]:
    """For the whole program: a full or closed standard output is an `OutputError`, whatever prints to it."""
    if sys.stdout is None:
        # Opened for reading, so that only a command that has something to print fails.
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(_Stdout(os.open(os.devnull, os.O_RDONLY), "w")))
    elif not sys.stdout.isatty():
        raw = _Stdout(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), sys.stdout.encoding, "backslashreplace")
    if sys.stderr is None:
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    try:
        yield
    finally:
        sys.stdout.flush()


def printable(text: str) -> str:
    """A file's name could hold a terminal's control codes."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def say(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def open_stdout(layout: Layout) -> Iterator[Callable[[Result], object]]:
    """Every column as CSV for a pipe or a file, and the main ones laid out for a person at a terminal."""
    if not sys.stdout.isatty():
        with csv_rows(sys.stdout.buffer, layout.columns) as sink:
            yield sink
        sys.stdout.flush()
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    which = (name for name in ("file", "participant", "visit", "page") if name in layout.columns)
    columns = (*which, "status", *layout.headline, "message")
    waiting: list[Result] = []

    def show() -> None:
        headings = (Column(name.replace("_", " "), overflow="fold") for name in columns)
        table = Table(*headings, box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
        for result in waiting:
            cells = (
                Text("" if cell is None else printable(str(cell))) for cell in result.row(columns).values()
            )
            table.add_row(*cells, style=_STYLES[result.status])
        Console().print(table)
        waiting.clear()

    def add(result: Result) -> None:
        if len(waiting) == _ROWS_AT_A_TIME:
            show()
        waiting.append(result)

    yield add
    show()


def _counted(results: Iterable[Result]) -> Iterator[tuple[int, int, Result]]:
    """Each with the numbers of files and of pages begun so far. A page may have several results."""
    files, pages = 0, 0
    last: tuple[str | None, int] = (None, 0)
    for result in results:
        files += result.file != last[0]
        pages += (result.file, result.page) != last
        last = (result.file, result.page)
        yield files, pages, result


def with_progress(results: Iterable[Result], files: int) -> Iterator[Result]:
    """A bar on a terminal, and a line now and then in a log."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
            bar = progress.add_task("Scoring", total=files)
            for started, pages, result in _counted(results):
                progress.update(bar, completed=started - 0.5, description=f"Page {pages:,}")
                yield result
        return
    logged = time.monotonic()
    for started, pages, result in _counted(results):
        if time.monotonic() - logged > _LOG_EVERY_S:
            logged = time.monotonic()
            say(f"{pages:,} pages scored, at file {started:,} of {files:,}")
        yield result


def summarise(
    statuses: Counter[str], passed_over: int, written: list[Path | None], unit: str = "page"
) -> None:
    total = statuses.total()
    counts = f"{statuses['ok']:,} ok, {statuses['review']:,} to review, {statuses['error']:,} unreadable"
    if statuses["absent"]:
        counts += f", {statuses['absent']:,} without the test"
    others = f" Passed over {passed_over:,} other file{'s' * (passed_over != 1)}." if passed_over else ""
    say(f"{total:,} {unit}{'' if total == 1 else 's'}: {counts}.{others}")
    for path in filter(None, written):
        say(f"Wrote {path}")
