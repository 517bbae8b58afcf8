"""A site's changes to a test's tolerances."""

import hashlib
import math
import os
import tomllib
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Self

from cogdraw.core.errors import UsageError

#: By the last word of a tolerance's name.
_LARGEST = {"probability": 1, "ratio": 5, "error": 6, "pct": 100, "deg": 360}


def read_tolerances(path: str | os.PathLike[str], example: str) -> dict[str, dict[str, object]]:
    """The TOML file's table for each test that it names, such as `example`."""
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"tolerances is the path of a TOML file, not a {type(path).__name__}")
    try:
        tables = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path} cannot be opened ({error.strerror})") from None
    except ValueError as error:
        raise UsageError(f"{path} is not UTF-8 TOML ({error}). Write lines like: name = 1.5") from None
    if not tables or not all(isinstance(table, dict) for table in tables.values()):
        raise UsageError(f"{path} must list each test's tolerances under a line like [{example}]")
    return tables


@dataclass(frozen=True)
class StoredTolerances:
    """One test's changes, which a study has kept. They stand in for the file that they came from."""

    changes: dict[str, object]

    def __str__(self) -> str:
        return "the study's tolerances"


@dataclass(frozen=True)
class SiteTolerances:
    """A test's tolerances are the fields of a subclass, with cogdraw's own values as their defaults."""

    @classmethod
    def of(cls, test: str, path: str | os.PathLike[str] | StoredTolerances | None) -> Self:
        """The defaults, changed by the test's table in a TOML file."""
        defaults = cls()
        if path is None:
            return defaults
        changes = (
            path.changes if isinstance(path, StoredTolerances) else read_tolerances(path, test).get(test)
        )
        if changes is None:
            raise UsageError(f"{path} must list its tolerances under a line that says [{test}]")
        known = [field.name for field in fields(defaults)]
        for name, value in changes.items():
            if name not in known:
                raise UsageError(f"{path}: {name!r} is not a {test} tolerance. They are: {', '.join(known)}")
            if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < math.inf:
                raise UsageError(f"{path}: {name} must be a number, 0 or more, without quotes, not {value!r}")
            if value > (most := _LARGEST.get(name.rpartition("_")[2], math.inf)):
                raise UsageError(
                    f"{path}: {name} is at most {most}, not {value}. Its default is {getattr(defaults, name)}"
                )
        return replace(defaults, **changes)

    @property
    def suffix(self) -> str:
        """For the `model` column, since rows scored under different tolerances must not look alike."""
        if self == type(self)():
            return ""
        values = [float(value) for value in asdict(self).values()]
        return f"+site-{hashlib.sha256(repr(values).encode()).hexdigest()[:6]}"
