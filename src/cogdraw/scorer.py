"""What a test provides, so that the batch, the outputs and the faces can serve any test."""

import hashlib
import math
import os
import tomllib
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol, TypeVar

from cogdraw.errors import UsageError
from cogdraw.result import Result

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

    from cogdraw.inputs.page import Page

_Tolerances = TypeVar("_Tolerances", bound="DataclassInstance")


class Scorer(Protocol):
    """A test with its settings. It is small and can be sent to a worker."""

    test: ClassVar[str]
    result_type: ClassVar[type[Result]]
    #: The columns shown on a terminal, and the legend of the picture as colour role and meaning.
    headline: ClassVar[tuple[str, ...]]
    legend: ClassVar[dict[str, str]]

    @property
    def model(self) -> str:
        """Names the weights, and the tolerances if a site has changed them."""

    @property
    def settings(self) -> dict[str, object]: ...

    def __call__(self, page: "Page") -> Result: ...


def site_tolerances(defaults: _Tolerances, test: str, path: str | os.PathLike[str] | None) -> _Tolerances:
    """The defaults, changed by the test's table in a TOML file."""
    if path is None:
        return defaults
    try:
        tables = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path} cannot be opened ({error.strerror})") from None
    except ValueError as error:
        raise UsageError(f"{path} is not UTF-8 TOML ({error}). Write lines like: name = 1.5") from None
    changes = tables.get(test)
    if not isinstance(changes, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise UsageError(f"{path} must list its tolerances under a line that says [{test}]")
    known = [field.name for field in fields(defaults)]
    for name, value in changes.items():
        if name not in known:
            raise UsageError(f"{path}: {name!r} is not a {test} tolerance. They are: {', '.join(known)}")
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise UsageError(f"{path}: {name} must be a number, 0 or more, without quotes, not {value!r}")
    return replace(defaults, **changes)


def model_name(weights: str, tolerances: "DataclassInstance") -> str:
    """Rows scored under different tolerances must not look alike."""
    if tolerances == type(tolerances)():
        return weights
    values = [float(value) for value in asdict(tolerances).values()]
    return f"{weights}+site-{hashlib.sha256(repr(values).encode()).hexdigest()[:6]}"
