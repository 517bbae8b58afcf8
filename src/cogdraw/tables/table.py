"""The one reader of users' tables, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import python_calamine

from cogdraw.core.errors import UsageError
from cogdraw.core.text import count_lines, decoded

MAX_TABLE_BYTES = 200_000_000
#: A spreadsheet's rows; and 200,000 rows of scores.
MAX_ROWS, MAX_CELLS = 1_048_576, 12_000_000
#: Titles and notes above the header take fewer rows than this.
_HEADER_SEARCH_ROWS = 40
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_Grid = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    #: As the spreadsheet numbers it.
    number: int
    #: By `column_key`, without surrounding space. Everything is text, so that 007 stays 007.
    cells: dict[str, str]


@dataclass(frozen=True)
class Table:
    path: Path
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


class MissingColumn(UsageError):
    """No row of a table names a column that is needed."""


def column_key(name: str) -> str:
    """`Visit Date`, `visit-date` and `VISIT_DATE` are one column."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _check_size(path: Path, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise UsageError(
            f"{path} has {rows:,} rows of {columns:,} columns, and the limits are {MAX_ROWS:,} rows and "
            f"{MAX_CELLS:,} cells. Delete the rows and columns that are not needed"
        )


def _sheets(path: Path, content: bytes) -> Iterator[_Grid]:
    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            _check_size(path, *(last + 1 for last in sheet.end or (0, 0)))
            rows = sheet.to_python(skip_empty_area=False)
            # One participant's cell, merged down over their visits, belongs to each of those rows.
            for (top, column), (bottom, _) in sheet.merged_cell_ranges:
                for row in rows[top + 1 : bottom + 1]:
                    row[column : column + 1] = rows[top][column : column + 1]
            yield ((number, list(map(_text, row))) for number, row in enumerate(rows, 1))
    except (python_calamine.CalamineError, python_calamine.MergedCellsNotSupported) as error:
        raise UsageError(
            f"{path} is damaged, encrypted or not from Excel ({error}). Save it again as xlsx or CSV"
        ) from None


def _split(path: Path, lines: list[str], delimiter: str) -> _Grid:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        for row in reader:
            _check_size(path, len(lines), len(row))
            yield reader.line_num, list(map(_text, row))
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: {error}. Look for an unclosed quote") from None


def _grids(path: Path, content: bytes) -> Iterator[_Grid]:
    """Each sheet of a workbook, or each way of splitting a text file."""
    if content.startswith(_WORKBOOK_STARTS):
        return _sheets(path, content)
    if (count := count_lines(content)) > MAX_ROWS:
        raise UsageError(f"{path} has {count:,} lines, and the limit is {MAX_ROWS:,}. Split it")
    text = decoded(content)
    if text is None:
        raise UsageError(f"{path} is not a table. Save it as xlsx or CSV")
    lines = io.StringIO(text, newline="").readlines()
    return (_split(path, lines, delimiter) for delimiter in ",;\t|")


def _table(path: Path, header: list[str], body: _Grid) -> Table:
    named = [name for name in header if name]
    if twice := {name for name in named if named.count(name) > 1}:
        raise UsageError(f"{path} has more than one column called {min(twice)}. Rename one")
    rows = []
    for number, cells in body:
        if any(cells[len(header) :]):
            raise UsageError(
                f"{path}, row {number}: there are more cells than columns. Put quotes around text that holds the separator"
            )
        # Tables pasted one below another repeat their header.
        if any(cells) and not (column_key(cells[0]) == header[0] and list(map(column_key, cells)) == header):
            rows.append(Row(number, dict.fromkeys(named, "") | dict(zip(header, cells, strict=False))))
    return Table(path, tuple(named), tuple(rows))


def table_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise UsageError(
                f"{path} is larger than {MAX_TABLE_BYTES // 10**6} MB. Keep only the columns needed"
            )
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be opened ({error.strerror})") from None


def read_table(path: Path, needed: Sequence[str]) -> Table:
    """The header is the first row that names the `needed` columns, which also settles the separator."""
    found = []
    for grid in _grids(path, table_bytes(path)):
        for _, cells in islice(grid, _HEADER_SEARCH_ROWS):
            header = list(map(column_key, cells))
            if set(needed) <= set(header) and sum(map(bool, header)) > 1:
                found.append(_table(path, header, grid))
                break
    if len(found) > 1:
        raise UsageError(f"{path} has {len(found)} sheets with a column called {needed[0]}. Keep one")
    if not found:
        raise MissingColumn(
            f"{path} has no header row with a column called {' and '.join(needed)} beside others"
        )
    return found[0]
