"""Put visits in their order, from their dates or from what they are called."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from cogdraw.study import settings
from cogdraw.study.names import folded
from cogdraw.study.sql import Study, column
from cogdraw.tables.cells import NUMERIC_DATE, DateOrder, parse_date

_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")
_DAYS = {"d": 1, "w": 7, "m": 30.4, "y": 365.25}
_UNIT = r"(?P<unit>d(?:ays?)?|w(?:k|eeks?)?|m(?:o|onths?)?|y(?:r|ears?)?)"
_COUNT = r"(?P<count>\d+(?:\.\d+)?)"
_SPANS = (re.compile(f"{_COUNT}[ _-]?{_UNIT}"), re.compile(f"{_UNIT}[ _-]?{_COUNT}"))
_STAGES = (re.compile("scr"), re.compile(r"base|bl\b|enrol|initial"))


def _read(text: str, order: DateOrder) -> date | None:
    # Underscores stand for other separators in the names of files.
    text = re.sub(r"(?i)(?<=\d)(st|nd|rd|th)\b|(?<=sep)t\b", "", text.replace("_", "-"))
    # A plain number is a visit's number, unless it is as long as 20240325.
    if not re.fullmatch(r"[\d.]{1,7}", text) or NUMERIC_DATE.fullmatch(text):
        for whole in (text, f"1 {text}"):  # A month, such as Mar 2024, begins on its first.
            with suppress(ValueError):
                return parse_date(whole, order)
    return None


def _readings(text: str) -> dict[DateOrder, date]:
    """By each order of day and month under which it is a date. Those who write dots put the day first."""
    found = {order: day for order in _ORDERS if (day := _read(text, order))}
    dotted = "dmy" in found and "." in text
    return dict.fromkeys(_ORDERS, found["dmy"]) if dotted else found


def sure_date(text: str) -> date | None:
    """The date that it is, if it can be only one."""
    days = set(_readings(text).values())
    return days.pop() if len(days) == 1 else None


def same_visit(one: str, other: str) -> bool:
    """`V01` is `v1`, and `25 Mar 2024` is `2024-03-25`."""
    return folded(one) == folded(other) or (sure_date(one) or False) == sure_date(other)


def order_shown_by(texts: Iterable[str]) -> DateOrder | None:
    """A single 25 settles it for all of them."""
    matches = [match for text in texts if (match := NUMERIC_DATE.fullmatch(text.replace("_", "-")))]
    day_first, month_first = (any(int(m[part]) > 12 for m in matches if m[2] != ".") for part in (1, 3))
    if day_first == month_first:
        return None
    return "dmy" if day_first else "mdy"


def order_in(study: Study) -> DateOrder | None:
    """Whether the study writes the day or the month first: as it was told, or as its dates show."""
    told: DateOrder | None = settings.get(study, "dates")
    numeric = "SELECT DISTINCT coalesce(date, name) AS text FROM visit WHERE text GLOB '[0-9]*[/_-]*[/_-]*'"
    return told or order_shown_by(column(study, numeric))


@dataclass(frozen=True)
class Placed:
    name: str
    #: None if it has none, or has one that can be read in two ways.
    date: date | None


@dataclass(frozen=True)
class Timeline:
    visits: list[Placed]
    #: False if the order depends on whether the day or the month comes first, or if only some visits have dates.
    sure: bool


def _span_days(name: str) -> float | None:
    match = next(filter(None, (span.fullmatch(name.casefold()) for span in _SPANS)), None)
    return match and float(match["count"]) * _DAYS[match["unit"][0]]


def _stage(name: str) -> int:
    return next((index for index, start in enumerate(_STAGES) if start.match(name.casefold())), len(_STAGES))


def in_order(visits: Sequence[tuple[str, str | None]], order: DateOrder | None) -> Timeline:
    """Of visits' names, each with its date if that was given apart.

    Dates decide. Without them a baseline comes first, "6 months" before "1 year", and 2 before 10.
    """
    readings = {name: _readings(day or name) for name, day in visits}
    later = [name for name in readings if _stage(name) == len(_STAGES)]
    spans = all(_span_days(name) is not None for name in later)
    all_dated = all(readings.values())
    # A date that was given apart cannot place its visit among others that have only names.
    by_date = all(readings[name] for name in later) or all(day is None for _, day in visits)

    def under(way: DateOrder) -> dict[str, date | None]:
        days = {name: found.get(way) or next(iter(found.values()), None) for name, found in readings.items()}

        def place(name: str) -> tuple[object, ...]:
            day = days[name] if by_date else None
            return (
                0 if all_dated else _stage(name),
                day or date.min,
                (spans and _span_days(name)) or 0,
                folded(name),
            )

        return {name: days[name] for name in sorted(days, key=place)}

    first, second = (under(order or way) for way in _ORDERS)
    mixed = by_date and len({bool(readings[name]) for name in later}) > 1
    placed = [Placed(name, day if day == second[name] else None) for name, day in first.items()]
    return Timeline(placed, list(first) == list(second) and not mixed)
