"""A pandas DataFrame in the place of a table's file. Its cells become text, and so meet the same checks."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from cogdraw.core.errors import UsageError
from cogdraw.tables.table import MissingColumn, Table, check_size, column_key, read_table, table_of

if TYPE_CHECKING:
    from pandas import DataFrame

TableLike: TypeAlias = "str | os.PathLike[str] | DataFrame"


@dataclass(frozen=True, eq=False)
class Frame:
    content: "DataFrame"
    #: What messages call it.
    name: str

    def __str__(self) -> str:
        return self.name


def source_of(given: TableLike, what: str) -> Path | Frame:
    """`what` it holds, as in "the DataFrame of labels"."""
    if isinstance(given, str | os.PathLike):
        return Path(given)
    from pandas import DataFrame

    if not isinstance(given, DataFrame):
        found = f"{type(given).__module__}.{type(given).__name__}".removeprefix("builtins.")
        raise UsageError(f"the {what} must be a path or a pandas DataFrame, not {found}")
    return Frame(given, f"the DataFrame of {what}")


def paths_among(*sources: Path | Frame) -> list[Path]:
    return [source for source in sources if isinstance(source, Path)]


def _text(value: object) -> str:
    """A gap turns a column of whole numbers into floats, and pandas gives every date a time."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip().removesuffix(" 00:00:00")


def read_source(source: Path | Frame, needed: Sequence[str]) -> Table:
    """A DataFrame's rows are numbered from 0, as `iloc` does. An index with a name counts as a column."""
    if isinstance(source, Path):
        return read_table(source, needed)
    frame = source.content
    check_size(source.name, *frame.shape)
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(levels)
    header = {place: column_key(str(name)) for place, name in enumerate(frame.columns)}
    if lacking := [name for name in needed if name not in header.values()]:
        raise MissingColumn(
            f"{source} has no column called {lacking[0]}. It has: {', '.join(header.values())}"
        )
    rows = frame.astype(object).where(frame.notna(), "").itertuples(index=False, name=None)
    body = ((number, dict(enumerate(map(_text, row)))) for number, row in enumerate(rows))
    return table_of(source.name, header, body, is_text=False)
