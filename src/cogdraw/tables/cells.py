"""Numbers and dates in a table's cells. What could be read two ways is refused, never guessed."""

import math
import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Literal

from cogdraw.core.errors import UsageError
from cogdraw.tables.table import Row, Table

DateOrder = Literal["dmy", "mdy"]
#: What people and programs write for a value that they do not have.
_BLANKS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "."})
NUMERIC_DATE = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?:[ ,T]+\d\d?:\d\d.*)?")
_YEAR_FIRST = re.compile(r"(\d{4})([./-]?)(\d{1,2})\2(\d{1,2})(?:[ T]\d\d?:\d\d.*)?")
_WITH_MONTH_NAMES = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
#: Excel counts days from here, and shows the count if a cell loses its format.
_EXCEL_EPOCH = date(1899, 12, 30)
OLDEST = 125


def is_blank(text: str) -> bool:
    return text.casefold() in _BLANKS


def filled(row: Row, column: str) -> str:
    """Empty for the NA that R writes, which would otherwise make one person of all who lack a name."""
    text = row.cells.get(column, "")
    return "" if is_blank(text) else text


def _where(table: Table, row: Row, column: str) -> str:
    return f"{table.path}, row {row.number}: {column} {row.cells[column]!r}"


def numbers(table: Table, column: str) -> list[float]:
    """NaN for a blank."""
    texts = [re.sub(r"\s", "", row.cells[column]).removesuffix("%").removesuffix("+") for row in table.rows]
    with_comma = [(row, text) for row, text in zip(table.rows, texts, strict=True) if "," in text]
    if with_comma and all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text) for _, text in with_comma):
        raise UsageError(
            f"{_where(table, with_comma[0][0], column)} could have a thousands or a decimal comma. Save it without"
        )
    found = []
    for row, text in zip(table.rows, texts, strict=True):
        try:
            found.append(math.nan if is_blank(text) else float(text.replace(",", ".").replace("\u2212", "-")))
        except ValueError:
            found.append(math.inf)
        if math.isinf(found[-1]):
            raise UsageError(f"{_where(table, row, column)} is not a number. Correct it or leave it empty")
    return found


def years(table: Table, column: str, most: float = OLDEST) -> list[float]:
    """Numbers, refusing the 999 or -1 that stands for unknown in many tables."""
    found = numbers(table, column)
    for row, value in zip(table.rows, found, strict=True):
        if value < 0 or value > most:
            raise UsageError(
                f"{_where(table, row, column)} is not between 0 and {most}. If it means unknown, leave the cell empty"
            )
    return found


def _order(table: Table, column: str, matches: Sequence[tuple[Row, re.Match[str]]]) -> DateOrder:
    day_first = next((row for row, match in matches if int(match[1]) > 12), None)
    month_first = next((row for row, match in matches if int(match[3]) > 12), None)
    if day_first and month_first:
        raise UsageError(
            f"{_where(table, day_first, column)} has the day first, and row {month_first.number} the month. Write all dates one way"
        )
    # Those who write dates with dots put the day first.
    unclear = next(
        (row for row, match in matches if match[2] != "." and int(match[1]) != int(match[3])), None
    )
    if unclear and not (day_first or month_first):
        raise UsageError(
            f"{_where(table, unclear, column)} could have the day or the month first, and no date in the column tells. "
            "Give --dates dmy or --dates mdy, or write dates like 2015-03-25"
        )
    return "mdy" if month_first else "dmy"


def parse_date(text: str, order: DateOrder) -> date:
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return _EXCEL_EPOCH + timedelta(int(float(text)))
    if match := NUMERIC_DATE.fullmatch(text):
        day, month = (match[1], match[3]) if order == "dmy" else (match[3], match[1])
        return datetime.strptime(
            f"{day} {month} {match[4]}", "%d %m %Y" if len(match[4]) == 4 else "%d %m %y"
        ).date()
    if (match := _YEAR_FIRST.fullmatch(text)) and (match[2] or len(text) == 8):
        return date(int(match[1]), int(match[3]), int(match[4]))
    words = " ".join(re.findall(r"\d+|[A-Za-z]+", text))
    for form in _WITH_MONTH_NAMES[:-1]:
        try:
            return datetime.strptime(words, form).date()
        except ValueError:
            continue
    return datetime.strptime(words, _WITH_MONTH_NAMES[-1]).date()


def dates(table: Table, column: str, order: DateOrder | None) -> list[date | None]:
    """The order of day and month is one for the whole column, so a single 25 settles it."""
    matches = [(row, match) for row in table.rows if (match := NUMERIC_DATE.fullmatch(row.cells[column]))]
    order = order or _order(table, column, matches)
    found = []
    for row in table.rows:
        try:
            found.append(None if is_blank(row.cells[column]) else parse_date(row.cells[column], order))
        except ValueError:
            raise UsageError(
                f"{_where(table, row, column)} is not a date. Write it like 2015-03-25"
            ) from None
    return found
