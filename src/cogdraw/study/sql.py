"""The few ways in which cogdraw talks to a study's database."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Study = sqlite3.Connection
Values = Sequence[object] | Mapping[str, object]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def changing(study: Study) -> Iterator[None]:
    """All of the block's changes or none. Others wait for it, and it for them. One may lie within another."""
    if study.in_transaction:
        yield
        return
    with study:
        study.execute("BEGIN IMMEDIATE")
        yield


def insert(study: Study, table: str, **values: object) -> int:
    """The new row's number. RETURNING would give it too, but RHEL 9's SQLite is too old for that."""
    statement = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    return study.execute(statement, list(values.values())).lastrowid or 0


def value(study: Study, query: str, values: Values = ()) -> Any:
    """The first column of the first row, or None."""
    row = study.execute(query, values).fetchone()
    return None if row is None else row[0]


def column(study: Study, query: str, values: Values = ()) -> list[Any]:
    return [row[0] for row in study.execute(query, values)]


def listed(numbers: Iterable[int]) -> str:
    """For `IN`. A list may be longer than SQLite has room for in parameters, and integers need no quoting."""
    return f"({', '.join(str(int(number)) for number in numbers)})"


def run_script(study: Study, name: str) -> None:
    """Statement by statement, since `executescript` would end the transaction."""
    statement = ""
    for line in Path(__file__).with_name(name).read_text().splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            study.execute(statement)
            statement = ""
