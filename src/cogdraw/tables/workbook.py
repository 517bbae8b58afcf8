"""The sheets of an xlsx workbook as text, with identifiers as Excel shows them."""

import io
import re
import warnings
import zipfile
from datetime import datetime, time
from functools import lru_cache
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser

from cogdraw.core.errors import UsageError

#: The filled cells, by the row's number and the column's. A stray cell far away then costs no more than any other.
Sheet = dict[int, dict[int, str]]

#: A cell takes some 40 bytes once it is unpacked.
_BYTES_PER_CELL = 50
#: In a number format: quoted text, an escaped letter, spacing or a colour, or one character.
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[[^]]*]|(.)')


@lru_cache(256)
def _identifier_parts(number_format: str) -> tuple[tuple[str, bool], ...]:
    """Each part of a format such as `0000` or `"P-"000`, and whether it stands for a digit.

    Empty for the format of a quantity, whose unit, separators and rounding are no part of its value.
    """
    parts = []
    for quoted, escaped, plain in _FORMAT_PART.findall(number_format):
        if plain == ";":
            break
        if plain and plain in ".,%/?@Ee":
            return ()
        parts.append((quoted or escaped or plain, plain in ("0", "#")))
    first = next((index for index, (_, is_digit) in enumerate(parts) if is_digit), 0)
    prefixed = any(letter.isalpha() for text, _ in parts[:first] for letter in text)
    return tuple(parts) if prefixed or parts.count(("0", True)) > 1 else ()


def _whole_number(value: int, number_format: str) -> str:
    parts = _identifier_parts(number_format)
    if value < 0 or not parts:
        return str(value)
    digits, places, shown = str(value), sum(is_digit for _, is_digit in parts), ""
    for text, is_digit in reversed(parts):
        if is_digit:
            places -= 1
            # The first place takes all the digits that are left.
            taken, digits = (digits[-1:], digits[:-1]) if places else (digits, "")
            text = taken or text.replace("#", "")
        shown = text + shown
    return shown


def _text(cell: ReadOnlyCell) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if cell.data_type == "n" and isinstance(value, int | float) and float(value).is_integer():
        return _whole_number(int(value), cell.number_format or "")
    return str(value)


def _too_large(path: Path, most_cells: int) -> UsageError:
    return UsageError(
        f"{path} is past the limit of {most_cells:,} cells. Delete the sheets, rows and columns that are not needed"
    )


def _filled(path: Path, source: Any, most_cells: int) -> Sheet:
    """openpyxl's public readers either hold every cell as an object or hide the merged ranges. Its parser does neither."""
    book, sheet, count = source.parent, Sheet(), 0
    with source._get_source() as xml:
        parser = WorkSheetParser(
            xml, source._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats
        )
        for number, cells in parser.parse():
            if row := {
                cell["column"]: text
                for cell in cells
                if (text := _text(ReadOnlyCell(source, **cell)).strip())
            }:
                sheet[number] = row
            if (count := count + len(row)) > most_cells:
                raise _too_large(path, most_cells)
    # One participant's cell, merged down over their visits, belongs to each of those rows.
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        if shared := sheet.get(merged.min_row, {}).get(merged.min_col):
            for number in range(merged.min_row, merged.max_row + 1):
                if number in sheet:
                    sheet[number][merged.min_col] = shared
    return sheet


def read_sheets(path: Path, content: bytes, most_cells: int) -> list[Sheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _BYTES_PER_CELL * most_cells:
                raise _too_large(path, most_cells)
        with warnings.catch_warnings():
            # openpyxl warns of what it could not save again, such as validation rules.
            warnings.simplefilter("ignore")
            book = load_workbook(io.BytesIO(content), read_only=True, keep_links=False)
            if not book.worksheets:
                raise ValueError("it has no sheet that can be read")
            return [_filled(path, source, most_cells) for source in book.worksheets]
    except (UsageError, MemoryError):
        raise
    except Exception as error:  # openpyxl reports damage with whatever exception it happens upon.
        raise UsageError(
            f"{path} is damaged or is not an Excel workbook ({error}). Save it again as xlsx or CSV"
        ) from None
