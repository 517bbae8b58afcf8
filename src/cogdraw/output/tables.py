"""Results as CSV, xlsx or JSON Lines, written row by row."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO

from cogdraw.core.errors import OutputError, UsageError
from cogdraw.core.result import MODEL_COLUMNS, Cell, HasRow
from cogdraw.core.scorer import Scoring
from cogdraw.output.atomic import replacing
from cogdraw.output.earlier import TableKind, check_table, nothing_to_replace_it, refuse_to_destroy
from cogdraw.output.scratch import scratch_folder

Sink = Callable[[HasRow], object]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_IN_EVERY_VERSION = ("file", "page", "status", "message", "version", "model")
_XLSX_ROWS = 1_048_576


def encodable(text: str) -> str:
    """A file's name need not be valid Unicode. Its stray bytes are spelled out."""
    return text.encode("utf-8", "backslashreplace").decode()


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def write_csv_row(file: IO[bytes], cells: Iterable[Cell]) -> None:
    line = io.StringIO()
    csv.writer(line).writerow(map(_inert, cells))
    file.write(encodable(line.getvalue()).encode())


@contextmanager
def csv_rows(file: IO[bytes], columns: Sequence[str]) -> Iterator[Sink]:
    write_csv_row(file, columns)
    yield lambda result: write_csv_row(file, result.row(columns).values())


@contextmanager
def _jsonl_rows(file: IO[bytes], columns: Sequence[str]) -> Iterator[Sink]:
    yield lambda result: file.write(json.dumps(result.row(columns)).encode() + b"\n")


@contextmanager
def _xlsx_rows(file: IO[bytes], columns: Sequence[str]) -> Iterator[Sink]:
    import xlsxwriter

    with scratch_folder(Path(file.name).parent) as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch})
        sheet, rows = book.add_worksheet("scores"), count(1)
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, len(columns) - 1, 16)
        sheet.write_row(0, 0, columns, book.add_format({"bold": True}))

        def write(result: HasRow) -> None:
            if (row := next(rows)) >= _XLSX_ROWS:
                raise OutputError(f"a sheet holds {_XLSX_ROWS:,} rows. Write .csv or .jsonl instead")
            for column, cell in enumerate(result.row(columns).values()):
                if isinstance(cell, str):
                    sheet.write_string(row, column, encodable(cell))
                elif cell is not None:
                    sheet.write_number(row, column, cell)

        yield write
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


_WRITERS = {".csv": csv_rows, ".xlsx": _xlsx_rows, ".jsonl": _jsonl_rows}


def scores_table(scorer: Scoring) -> TableKind:
    layout, every = scorer.layout, (*scorer.test.result_type.columns(), *MODEL_COLUMNS)
    always = [name for name in _IN_EVERY_VERSION if name in every]
    return TableKind(
        f"a table of {layout.test} scores", layout.columns, always, (*every, "participant", "visit")
    )


def details_table(scorer: Scoring) -> TableKind:
    columns = scorer.layout.detail_columns
    return TableKind(f"a table of {scorer.layout.test} details", columns, columns[:4])


@contextmanager
def open_table(
    path: Path, kind: TableKind, inputs: Sequence[str | Path], overwrite: bool = False
) -> Iterator[Sink]:
    """Without `overwrite` it replaces only an earlier table of its kind, and never results with errors alone."""
    writer = _WRITERS.get(path.suffix.lower())
    if writer is None:
        raise UsageError(f"a table's name ends in {', '.join(_WRITERS)}, and {path} does not")
    refuse_to_destroy(path, inputs)
    loses_results = not overwrite and check_table(path, kind)
    first_error = ""
    with replacing(path) as file, writer(file, kind.columns) as sink:

        def add(result: HasRow) -> None:
            nonlocal loses_results, first_error
            if loses_results:
                row = result.row(kind.columns)
                loses_results = row.get("status") == "error"
                first_error = first_error or f"{row.get('file')}: {row.get('message')}"
            sink(result)

        yield add
        if loses_results:
            raise nothing_to_replace_it(path, first_error)
