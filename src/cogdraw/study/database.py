"""Open or create a study file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from cogdraw.core.errors import OutputError, UsageError
from cogdraw.output.atomic import writing_to
from cogdraw.output.scratch import scratch_folder
from cogdraw.study.migration import from_schema_2
from cogdraw.study.sql import Study, changing, run_script, value

SCHEMA_VERSION = 3
#: "cogd", in the place where SQLite lets a program mark its own files.
_APPLICATION_ID = 0x636F6764
_WAIT_S = 30


def _version(study: Study) -> int:
    return int(value(study, "PRAGMA user_version"))


def _connect(path: Path) -> Study:
    """It keeps SQLite's rollback journal. A write-ahead log would be quicker, but fails on the network
    drives that clinics use, and leaves data outside the one file."""
    study = sqlite3.connect(path, _WAIT_S, isolation_level=None)
    study.row_factory = sqlite3.Row
    study.execute("PRAGMA foreign_keys = ON")
    study.execute("PRAGMA secure_delete = ON")
    return study


def _bring_up_to_date(study: Study) -> None:
    with changing(study):
        # Asked only now, since another process may have done it while this one waited.
        if (version := _version(study)) == 0:
            run_script(study, "schema.sql")
        elif version == 2:
            from_schema_2(study)
        study.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        study.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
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


@contextmanager
def as_it_is(path: Path) -> Iterator[Study]:
    """A connection to a study of any schema that this version reads."""
    if not path.is_file():
        raise UsageError(f"there is no study at {path}")
    with _explained(path), closing(_connect(path)) as study:
        if value(study, "PRAGMA application_id") != _APPLICATION_ID or _version(study) < 2:
            raise UsageError(f"{path} is not a cogdraw study. Name another file")
        if _version(study) > SCHEMA_VERSION:
            raise UsageError(f"{path} was written by a newer cogdraw. Upgrade to open it")
        yield study


def _create(path: Path) -> None:
    with writing_to(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        path.chmod(0o600)
    with _explained(path), closing(_connect(path)) as study:
        _bring_up_to_date(study)


@contextmanager
def open_study(path: Path, create: bool = False, reading: bool = False) -> Iterator[Study]:
    """One connection, for one thread. An older study is upgraded.

    If it is only for `reading`, a copy is upgraded instead, so that an archive stays as it is.
    """
    if create and not (path.exists() and (path.stat().st_size or not path.is_file())):
        _create(path)
    with ExitStack() as stack:
        study = stack.enter_context(as_it_is(path))
        if _version(study) < SCHEMA_VERSION:
            if reading:
                copy = stack.enter_context(closing(_connect(stack.enter_context(scratch_folder()) / "study")))
                study.backup(copy)
                study = copy
            _bring_up_to_date(study)
        yield study
