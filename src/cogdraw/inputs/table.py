"""The one reader of users' tables, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import python_calamine

from cogdraw.errors import UsageError
from cogdraw.inputs.text import decoded

MAX_TABLE_BYTES = 200_000_000
#: Titles and notes above the header take fewer rows than this.
_HEADER_SEARCH_ROWS = 40
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_Grid = list[tuple[int, list[str]]]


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


def column_key(name: str) -> str:
    """`Visit Date`, `visit-date` and `VISIT_DATE` are one column."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _grids(path: Path, content: bytes) -> Iterator[_Grid]:
    """Each sheet of a workbook, or each way of splitting a text file."""
    if content.startswith(_WORKBOOK_STARTS):
        try:
            book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                rows = sheet.to_python(skip_empty_area=False)
                # One participant's cell, merged down over their visits, belongs to each of those rows.
                for (top, column), (bottom, _) in sheet.merged_cell_ranges:
                    for row in rows[top + 1 : bottom + 1]:
                        row[column : column + 1] = rows[top][column : column + 1]
                yield [(number, list(map(_text, row))) for number, row in enumerate(rows, 1)]
        except (python_calamine.CalamineError, python_calamine.MergedCellsNotSupported) as error:
            raise UsageError(
                f"{path} is damaged, encrypted or not from Excel ({error}). Save it again as xlsx or CSV"
            ) from None
        return
    text = decoded(content)
    if text is None:
        raise UsageError(f"{path} is not a table. Save it as xlsx or CSV")
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != "\t"
        )
        try:
            yield [(reader.line_num, list(map(_text, row))) for row in reader]
        except csv.Error as error:
            raise UsageError(f"{path}, line {reader.line_num}: {error}. Look for an unclosed quote") from None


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
        if any(cells) and list(map(column_key, cells)) != header:
            rows.append(Row(number, dict.fromkeys(named, "") | dict(zip(header, cells, strict=False))))
    return Table(path, tuple(named), tuple(rows))


def read_table(path: Path, needed: Sequence[str]) -> Table:
    """The header is the first row that names the `needed` columns, which also settles the separator."""
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise UsageError(
                f"{path} is larger than {MAX_TABLE_BYTES // 10**6} MB. Keep only the columns needed"
            )
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be opened ({error.strerror})") from None
    found = []
    for grid in _grids(path, content):
        for index, (_, cells) in enumerate(grid[:_HEADER_SEARCH_ROWS]):
            header = list(map(column_key, cells))
            if set(needed) <= set(header) and sum(map(bool, header)) > 1:
                found.append(_table(path, header, grid[index + 1 :]))
                break
    if len(found) > 1:
        raise UsageError(f"{path} has {len(found)} sheets with a column called {needed[0]}. Keep one")
    if not found:
        raise UsageError(
            f"{path} has no header row with a column called {' and '.join(needed)} beside others"
        )
    return found[0]
