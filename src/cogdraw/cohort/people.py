"""The participants' table: who each drawing is by, how long after their first visit, and their covariates."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cogdraw.core.errors import UsageError
from cogdraw.tables import cells
from cogdraw.tables.frame import Frame, read_source
from cogdraw.tables.table import MissingColumn, Row, Table, column_key

_COLUMNS = ("file", "page", "participant", "visit_date", "years", "age", "sex", "education")
_SEXES = dict.fromkeys(("f", "female", "w", "woman", "women"), "female") | dict.fromkeys(
    ("m", "male", "man", "men"), "male"
)
_DAYS_A_YEAR = 365.25
_MAX_LEVELS = 8
_LONGEST_EDUCATION = 40
#: Ages are often rounded, and more than this between the ages and the dates is a slip.
_AGE_SLACK_YEARS = 2.5


@dataclass(frozen=True)
class Visit:
    participant: str
    #: Years since the participant's first visit in the table. NaN if it is not known.
    lag: float
    #: At that first visit, by term. NaN if it is not known.
    covariates: dict[str, float]
    #: The table's name for it, if it has a column of them.
    name: str

    @property
    def key(self) -> tuple[str, float, str]:
        return self.participant, self.lag, self.name

    @property
    def is_complete(self) -> bool:
        return bool(self.participant) and not any(map(math.isnan, (self.lag, *self.covariates.values())))


@dataclass(frozen=True)
class People:
    table: Table
    #: By the row's number.
    visits: dict[int, Visit]
    #: What each term that stands for a category means by 1.
    meanings: dict[str, str]
    terms: tuple[str, ...]


def _renamed(path: Path | Frame, mapping: Mapping[str, str]) -> Table:
    if unknown := mapping.keys() - set(_COLUMNS):
        raise UsageError(f"--column maps one of {', '.join(_COLUMNS)}, not {min(unknown)}")
    try:
        table = read_source(path, [mapping.get("age", "age")])
    except MissingColumn as error:
        raise UsageError(f"{error}. Name your column of ages with --column age=COLUMN") from None
    joined = {name.replace("_", ""): name for name in table.columns}
    sources = {name: mapping.get(name) or joined.get(name.replace("_", "")) for name in _COLUMNS}
    timed = "years" if "years" in mapping or sources["visit_date"] is None else "visit_date"
    for name in ("participant", timed, "age", "sex", "education", *mapping):
        if sources[name] not in table.columns:
            missing = sources[name] or ("visit_date or years" if name == "years" else name)
            raise UsageError(
                f"{path} has no column {missing}. It has {', '.join(table.columns)}; name one with --column {name}=COLUMN"
            )
    sources["years" if timed == "visit_date" else "visit_date"] = None
    used = {name: source for name, source in sources.items() if source is not None}
    others = [name for name in table.columns if name not in _COLUMNS]
    rows = (
        Row(
            row.number, {n: row.cells[n] for n in others} | {n: cells.filled(row, s) for n, s in used.items()}
        )
        for row in table.rows
    )
    return replace(table, columns=(*others, *used), rows=tuple(rows))


def _categories(table: Table, column: str) -> dict[str, tuple[list[float], str]]:
    """A term of 0s and 1s for each level but the first, and what its 1 means."""
    texts = [row.cells[column].casefold() for row in table.rows]
    texts = [_SEXES.get(text, text) if column == "sex" else text for text in texts]
    # Among treatments, say, "none" is a category.
    texts = ["" if cells.is_blank(text) and (text != "none" or column == "sex") else text for text in texts]
    levels = sorted(set(texts) - {""})
    if len(levels) > (2 if column == "sex" else _MAX_LEVELS):
        raise UsageError(
            f"{table.path}: {column} has too many different values: {', '.join(levels[:9])}. Correct them, or leave them empty"
        )
    return {
        column if len(levels) <= 2 else f"{column}={level}": (
            [float(text == level) if text else math.nan for text in texts],
            f"{level}, against {levels[0]}",
        )
        for level in levels[1:] or levels
    }


def _times(table: Table, order: cells.DateOrder | None) -> list[float]:
    if "years" in table.columns:
        return cells.numbers(table, "years")
    return [
        math.nan if day is None else day.toordinal() / _DAYS_A_YEAR
        for day in cells.dates(table, "visit_date", order)
    ]


def _check_ages(table: Table, visits: Sequence[int], ages: Sequence[float], times: Sequence[float]) -> None:
    """One person's, in order. Some tables repeat the age at the first visit, which is no slip."""
    repeated = len({ages[index] for index in visits}) == 1
    for index in visits[1:]:
        by_dates = ages[visits[0]] + times[index] - times[visits[0]]
        if by_dates > cells.OLDEST or (not repeated and abs(by_dates - ages[index]) > _AGE_SLACK_YEARS):
            raise UsageError(
                f"{table.path}, row {table.rows[index].number}: the age is {ages[index]:g}, and would be {by_dates:.0f} "
                f"by the time since row {table.rows[visits[0]].number}. Correct an age or a date"
            )


def read_people(
    path: Path | Frame, mapping: Mapping[str, str], extra: Sequence[str], order: cells.DateOrder | None
) -> People:
    table = _renamed(path, {column_key(name): column_key(source) for name, source in mapping.items()})
    values, meanings = {"age": cells.years(table, "age")}, {}
    for column in dict.fromkeys(("sex", "education", *map(column_key, extra))):
        if column not in table.columns or column == "lag":
            raise UsageError(
                f"{path} has no column {column} to use as a covariate. It has {', '.join(table.columns)}"
            )
        numeric = sum(row.cells[column].lstrip("+-.,")[:1].isdigit() for row in table.rows) > 0
        if column == "education":
            values[column] = cells.years(table, column, _LONGEST_EDUCATION)
        elif column != "sex" and numeric:
            values[column] = cells.numbers(table, column)
        else:
            for term, (coded, meaning) in _categories(table, column).items():
                values[term], meanings[term] = coded, meaning
    times, rows_of = _times(table, order), defaultdict(list)
    for index, row in enumerate(table.rows):
        rows_of[row.cells["participant"].casefold()].append(index)
    visits: dict[int, Visit] = {}
    for participant, indices in rows_of.items():
        dated = sorted((index for index in indices if not math.isnan(times[index])), key=times.__getitem__)
        start = times[dated[0]] if dated and "years" not in table.columns else 0
        known = {
            term: [index for index in dated if not math.isnan(column[index])]
            for term, column in values.items()
        }
        if participant and len({values["sex"][index] for index in known.get("sex", ())}) > 1:
            raise UsageError(
                f"{path}, row {table.rows[indices[0]].number}: participant {participant} has two sexes. Are they two people?"
            )
        first = {term: values[term][found[0]] if found else math.nan for term, found in known.items()}
        if participant:
            _check_ages(table, known["age"], values["age"], times)
        if known["age"]:
            first["age"] -= times[known["age"][0]] - start
        visits |= {
            table.rows[index].number: Visit(
                participant, times[index] - start, first, table.rows[index].cells.get("visit", "")
            )
            for index in indices
        }
    return People(table, visits, meanings, tuple(values))
