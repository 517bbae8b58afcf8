"""What a test provides, so that the batch, the outputs and the faces can serve any test."""

import hashlib
import math
import os
import tomllib
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar

from cogdraw.core.errors import UsageError
from cogdraw.core.result import Result
from cogdraw.version import __version__

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

    from cogdraw.inputs.load import Sheet
    from cogdraw.learning.samples import Audit

_Tolerances = TypeVar("_Tolerances", bound="DataclassInstance")


@dataclass(frozen=True)
class Layout:
    """What a table, a terminal or a report needs to know of a run."""

    test: str
    model: str
    columns: tuple[str, ...]
    #: The columns shown on a terminal.
    headline: tuple[str, ...]
    #: The meaning of each colour role in the picture.
    legend: dict[str, str]
    settings: dict[str, object]
    takes_pictures: bool = True
    #: The columns of a result's `details`, if it has any.
    detail_columns: tuple[str, ...] = ()
    version: str = __version__


class PageReader(Protocol):
    """What a batch runs. It is small and can be sent to a worker."""

    @property
    def result_type(self) -> type[Result]: ...

    @property
    def model(self) -> str:
        """Names the weights, and the tolerances if a site has changed them."""

    def __call__(self, sheet: "Sheet") -> Result: ...


class Reader(PageReader, Protocol):
    @property
    def layout(self) -> Layout: ...


class Scorer(Reader, Protocol):
    """A test with its settings."""

    #: Each rubric column with its highest score. The first is the test's main one.
    scales: ClassVar[dict[str, int]]
    #: For a scale of 0 or 1, the column that holds the probability of a 1.
    probability_columns: ClassVar[dict[str, str]]
    #: What a person rates, and the scores that they may give. The first is the main one.
    rated: ClassVar[dict[str, tuple[int, ...]]]

    def signs(self, result: Any) -> dict[str, float]:
        """The measures of one of its results, as signs of impairment."""
        return {}

    @property
    def audit(self) -> "Audit | None":
        """The check that labelled data of this test needs before anything learns from it."""
        return None

    @property
    def label_columns(self) -> tuple[str, ...]:
        """What a table's labels may be called, apart from `label`."""
        return tuple(self.scales)[:1]

    def scale_for(self, label_name: str, asked: str | None = None) -> str:
        """The scale that labels are on: the one asked for, one that their column is named after, or the main one."""
        if asked is not None and asked not in self.scales:
            raise UsageError(f"there is no scale called {asked!r}. Choose from: {', '.join(self.scales)}")
        named = (scale for scale in self.scales if f"_{label_name}_" in f"_{scale}_")
        return asked or next(named, next(iter(self.scales), ""))


#: By the last word of a tolerance's name.
_LARGEST = {"probability": 1, "ratio": 5, "error": 6, "pct": 100, "deg": 360}


def sign(measure: float | None, harmless: float, marked: float) -> float:
    """A measure as a sign of impairment: 0 up to `harmless`, 1 at `marked`, and never above 3."""
    return 0.0 if measure is None else min(3.0, max(0.0, (measure - harmless) / (marked - harmless)))


def site_tolerances(defaults: _Tolerances, test: str, path: str | os.PathLike[str] | None) -> _Tolerances:
    """The defaults, changed by the test's table in a TOML file."""
    if path is None:
        return defaults
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"tolerances is the path of a TOML file, not a {type(path).__name__}")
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
        if value > (most := _LARGEST.get(name.rpartition("_")[2], math.inf)):
            raise UsageError(
                f"{path}: {name} is at most {most}, not {value}. Its default is {getattr(defaults, name)}"
            )
    return replace(defaults, **changes)


def model_name(weights: str, tolerances: "DataclassInstance") -> str:
    """Rows scored under different tolerances must not look alike."""
    if tolerances == type(tolerances)():
        return weights
    values = [float(value) for value in asdict(tolerances).values()]
    return f"{weights}+site-{hashlib.sha256(repr(values).encode()).hexdigest()[:6]}"
