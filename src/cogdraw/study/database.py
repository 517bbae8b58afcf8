"""Open or create a study file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from cogdraw.core.errors import OutputError, UsageError
from cogdraw.output.atomic import writing_to

#: Each file in `schema/` brings a study up from the version before it.
SCHEMA_VERSION = 2
#: "cogd", in the place where SQLite lets a program mark its own files.
_APPLICATION_ID = 0x636F6764
_WAIT_S = 30

Study = sqlite3.Connection


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _version(study: Study) -> int:
    return int(study.execute("PRAGMA user_version").fetchone()[0])


def _upgrade(study: Study) -> None:
    for version in range(_version(study) + 1, SCHEMA_VERSION + 1):
        statement = ""
        for line in (
            (Path(__file__).with_name("schema") / f"{version}.sql").read_text().splitlines(keepends=True)
        ):
            statement += line
            if sqlite3.complete_statement(statement):
                study.execute(statement)
                statement = ""
        study.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        study.execute(f"PRAGMA user_version = {version}")


@contextmanager
def changing(study: Study) -> Iterator[None]:
    """All of the block's changes or none. Others wait for it, and it for them.

    An older study is upgraded only now, so that one in a read-only archive can still be read.
    """
    with study:
        study.execute("BEGIN IMMEDIATE")
        _upgrade(study)
        yield


@contextmanager
def open_study(path: Path, create: bool = False) -> Iterator[Study]:
    """One connection, for one thread.

    It keeps SQLite's rollback journal. A write-ahead log would be quicker, but fails on the network
    drives that clinics use, and leaves data outside the one file.
    """
    if create and not path.exists():
        with writing_to(path):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    if not path.is_file():
        raise UsageError(f"there is no study at {path}")
    try:
        with closing(sqlite3.connect(path, _WAIT_S, isolation_level=None)) as study:
            study.row_factory = sqlite3.Row
            study.execute("PRAGMA foreign_keys = ON")
            study.execute("PRAGMA secure_delete = ON")
            if create and not path.stat().st_size:
                path.chmod(0o600)
                with changing(study):
                    pass
            if study.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise UsageError(f"{path} is not a cogdraw study. Name another file")
            if _version(study) > SCHEMA_VERSION:
                raise UsageError(f"{path} was written by a newer cogdraw. Upgrade to open it")
            yield study
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise UsageError(
                f"{path} is not a cogdraw study, or is damaged ({error}). Use another file, or a backup"
            ) from None
        if isinstance(error, sqlite3.OperationalError):
            raise OutputError(
                f"{path} cannot be used just now ({error}). What it held is unharmed"
            ) from error
        raise
