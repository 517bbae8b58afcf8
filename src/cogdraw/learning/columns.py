"""Which columns of a table of labels say whose a drawing is, and which part of a split it is in."""

import re
from dataclasses import dataclass
from pathlib import Path

from cogdraw.core.errors import UsageError
from cogdraw.learning.dataset import Part
from cogdraw.tables.cells import is_blank
from cogdraw.tables.table import Row, Table, column_key

_PARTS: dict[Part, tuple[str, ...]] = {
    "train": ("train", "training"),
    "validation": ("validation", "validate", "valid", "val", "dev", "development", "tune", "tuning"),
    "test": ("test", "testing", "holdout", "heldout"),
}
#: Both are matched against a column's name without its separators.
_PERSON = re.compile(
    r"(.*(participant|subject|patient|person|individual|respondent|writer)|u?subj|sub|pat|pt|case|record|user)"
    r"(id|identifier|no|nr|num|number|code|key|name|)|(study|group|proj|sp|nacc|[prs]|)id|mrn"
)
_SPLIT = re.compile(
    r".*(split|partition)s?(id|name|)|(cv|k|test|)fold(id|no|)|(is|in|)(train|test|holdout)(ing|)(set|)"
)


@dataclass(frozen=True)
class Columns:
    """The columns that the user named. None is the usual one, if the table has it."""

    label: str | None = None
    group: str | None = None
    split: str | None = None
    ignored: tuple[str, ...] = ()
    #: Whether figures will be drawn from the data, so that an overlooked person or split would flatter them.
    for_testing: bool = True
    #: Whether the labels are numbers to predict, and not classes. None finds that out.
    numeric: bool | None = False
    #: Where the files are, if not beside the table.
    folder: Path | None = None


def part_named(text: str) -> Part | None:
    word = column_key(text).replace("_", "").removesuffix("set")
    return next((part for part, words in _PARTS.items() if word in words), None)


def part_in(row: Row, column: str, where: str) -> Part:
    part = part_named(row.cells[column])
    if part is None:
        raise UsageError(
            f"{where}: {column} is {row.cells[column]!r}, and must be train, validation or test. "
            f"Correct it, or give --ignore-column {column} to have the drawings split for you"
        )
    return part


def person_in(row: Row, column: str | None) -> str | None:
    return None if column is None else row.cells[column].casefold() or None


def _chosen(table: Table, asked: str | None, usual: str, ignored: set[str]) -> str | None:
    if asked is None:
        return usual if usual in table.columns and usual not in ignored else None
    if column_key(asked) not in table.columns:
        raise UsageError(f"{table.path} has no column called {asked}. It has: {', '.join(table.columns)}")
    return column_key(asked)


def _joins_more(table: Table, column: str, group: str | None) -> bool:
    """Whether it gives one name to rows that would be taken for different people's."""
    people: dict[str, str | int] = {}
    for row in table.rows:
        person = person_in(row, group) or row.number
        if (
            not is_blank(row.cells[column])
            and people.setdefault(row.cells[column].casefold(), person) != person
        ):
            return True
    return False


def _holds_a_split(table: Table, column: str) -> bool:
    values = {row.cells[column] for row in table.rows if not is_blank(row.cells[column])}
    if _SPLIT.fullmatch(column.replace("_", "")):
        return bool(values)
    parts = set(map(part_named, values))
    return {"train", "test"} <= parts or (None not in parts and not parts.isdisjoint({"train", "test"}))


def group_and_split(table: Table, label: str, asked: Columns) -> tuple[str | None, str | None]:
    """A column that looks like either, and would be passed over, is refused: it would flatter every figure."""
    ignored = set(map(column_key, asked.ignored))
    group = _chosen(table, asked.group, "participant", ignored)
    if not asked.for_testing:
        return group, None
    split = _chosen(table, asked.split, "split", ignored)
    if split is not None and not any(row.cells[split] for row in table.rows):
        split = None
    for column in (name for name in table.columns if name not in {"file", label, group, split, *ignored}):
        if _PERSON.fullmatch(column.replace("_", "")) and _joins_more(table, column, group):
            raise UsageError(
                f"{table.path}: the column {column} seems to say whose each drawing is. If it does, give "
                f"--group {column}, so that nobody is both trained and tested on. If not, give --ignore-column {column}"
            )
        if split is None and _holds_a_split(table, column):
            raise UsageError(
                f"{table.path}: the column {column} seems to say which drawings to train and test on. If it does, "
                f"give --split-column {column}. If not, give --ignore-column {column}"
            )
    return group, split
