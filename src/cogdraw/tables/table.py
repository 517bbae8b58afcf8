"""The one reader of users' tables, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cogdraw.core.errors import UsageError
from cogdraw.core.text import count_lines, decoded

MAX_TABLE_BYTES = 200_000_000
#: A spreadsheet's rows; and 200,000 rows of scores.
MAX_ROWS, MAX_CELLS = 1_048_576, 12_000_000
#: Titles and notes above the header take fewer rows than this.
_HEADER_SEARCH_ROWS = 40
_WORKBOOK_START = b"PK\x03\x04"
#: Of xls, and of any workbook with a password.
_OLD_WORKBOOK_START = b"\xd0\xcf\x11\xe0"

#: Each row's number, and its cells by their column's number.
_Grid = Iterator[tuple[int, dict[int, str]]]


@dataclass(frozen=True)
class Row:
    #: As the spreadsheet numbers it.
    number: int
    #: By `column_key`, without surrounding space. Everything is text, so that 007 stays 007.
    cells: dict[str, str]


@dataclass(frozen=True)
class Table:
    #: For messages. A table that is in no file has a description instead.
    path: Path | str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


class MissingColumn(UsageError):
    """No row of a table names a column that is needed."""


def column_key(name: str) -> str:
    """`Visit Date`, `visit-date` and `VISIT_DATE` are one column."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def check_size(path: Path | str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise UsageError(
            f"{path} has {rows:,} rows of {columns:,} columns, and the limits are {MAX_ROWS:,} rows and "
            f"{MAX_CELLS:,} cells. Delete the rows and columns that are not needed"
        )


def _split(path: Path, lines: list[str], delimiter: str) -> _Grid:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        for row in reader:
            check_size(path, len(lines), len(row))
            yield reader.line_num, dict(enumerate(map(str.strip, row)))
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: {error}. Look for an unclosed quote") from None


def _grids(path: Path, content: bytes) -> Iterator[_Grid]:
    """Each sheet of a workbook, or each way of splitting a text file."""
    if content.startswith(_WORKBOOK_START):
        from cogdraw.tables.workbook import read_sheets

        return (iter(sheet.items()) for sheet in read_sheets(path, content, MAX_CELLS))
    if content.startswith(_OLD_WORKBOOK_START):
        raise UsageError(
            f"{path} is an old xls workbook or is encrypted. Save it as xlsx or CSV, without a password"
        )
    if (count := count_lines(content)) > MAX_ROWS:
        raise UsageError(f"{path} has {count:,} lines, and the limit is {MAX_ROWS:,}. Split it")
    text = decoded(content)
    if text is None:
        raise UsageError(f"{path} is not a table. Save it as xlsx or CSV")
    lines = io.StringIO(text, newline="").readlines()
    return (_split(path, lines, delimiter) for delimiter in ",;\t|")


def table_of(path: Path | str, header: dict[int, str], body: _Grid, is_text: bool) -> Table:
    """Cells under no heading are notes, and are left out. In a text file, cells past the header show a wrong split."""
    named = {column: name for column, name in header.items() if name}
    names = list(named.values())
    if twice := {name for name in names if names.count(name) > 1}:
        raise UsageError(f"{path} has more than one column called {min(twice)}. Rename one")
    rows: list[Row] = []
    for number, cells in body:
        if is_text and any(cells[column] for column in range(len(header), len(cells))):
            raise UsageError(
                f"{path}, row {number}: there are more cells than columns. Put quotes around text that holds the separator"
            )
        row = {name: cells.get(column, "") for column, name in named.items()}
        # Tables pasted one below another repeat their header.
        if any(row.values()) and not all(column_key(text) == name for name, text in row.items()):
            rows.append(Row(number, row))
            check_size(path, len(rows), len(names))
    return Table(path, tuple(names), tuple(rows))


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
    content, found = table_bytes(path), []
    for grid in _grids(path, content):
        for _, cells in islice(grid, _HEADER_SEARCH_ROWS):
            header = {column: column_key(text) for column, text in cells.items()}
            if set(needed) <= set(header.values()) and sum(map(bool, header.values())) > 1:
                found.append(table_of(path, header, grid, is_text=not content.startswith(_WORKBOOK_START)))
                break
    if len(found) > 1:
        raise UsageError(f"{path} has {len(found)} sheets with a column called {needed[0]}. Keep one")
    if not found:
        raise MissingColumn(
            f"{path} has no header row with a column called {' and '.join(needed)} beside others"
        )
    return found[0]
