"""What every test gives for a page."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import TYPE_CHECKING, Literal, Protocol, TypeVar

from cogdraw.version import __version__

if TYPE_CHECKING:
    from cogdraw.core.picture import Heat, Shown

Status = Literal["ok", "review", "error"]
Cell = str | int | float | None
#: Field metadata for what a result carries beyond its row.
NOT_A_COLUMN = {"column": False}
#: Columns only in a run with a trained model.
MODEL_COLUMNS = ("prediction", "probability")


class HasRow(Protocol):
    def row(self, columns: Sequence[str] = ()) -> dict[str, Cell]: ...


@dataclass(frozen=True)
class Score:
    """Points on one scale, with the reason for each one lost. `points` is None if it cannot be scored."""

    scale: str
    points: int | None
    out_of: int
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Explanation:
    #: Each measure's push towards a higher class, in log odds; or where a picture model looked.
    contributions: tuple[tuple[str, float], ...] = ()
    heat: "Heat | None" = None
    #: A figure of the model's own making, and the values behind it.
    figure: "Shown | None" = None
    values: Sequence[object] = ()


@dataclass(frozen=True)
class Prediction:
    """What one trained model says of a page."""

    model: str
    label: int | str
    probability: float
    #: For each of the model's classes, in order.
    probabilities: tuple[float, ...]
    explanation: Explanation | None = None


@dataclass(frozen=True)
class Kept:
    """A page or a recording as a study stores it, and its picture without marks."""

    kind: str
    data: bytes
    file_px_per_px: float | None
    mm_per_px: float | None
    plain: bytes | None


def cell(value: Cell | tuple[int, ...]) -> Cell:
    """A list of numbers is separated by spaces."""
    return (" ".join(map(str, value)) or None) if isinstance(value, tuple) else value


@dataclass(frozen=True, kw_only=True)
class Result:
    """One page's row. A value that was not measured is None, never 0."""

    file: str = ""
    page: int = 1
    status: Status
    #: Why the row needs review or could not be read, then the faults in the drawing.
    message: str = ""
    version: str = __version__
    model: str = ""
    prediction: int | str | None = field(default=None, metadata=NOT_A_COLUMN)
    probability: float | None = field(default=None, metadata=NOT_A_COLUMN)
    predictions: tuple[Prediction, ...] = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    scores: tuple[Score, ...] = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    #: Why a person should look, the gravest reason first.
    doubts: tuple[str, ...] = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    picture: "Shown | None" = field(default=None, metadata=NOT_A_COLUMN, repr=False, compare=False)
    kept: Kept | None = field(default=None, metadata=NOT_A_COLUMN, repr=False, compare=False)

    @classmethod
    @cache
    def columns(cls) -> tuple[str, ...]:
        ordered = sorted(fields(cls), key=lambda f: f.metadata.get("last", False))
        return tuple(f.name for f in ordered if f.metadata.get("column", True))

    @property
    def measured(self) -> bool:
        """Whether there was something on the page for a model to predict from."""
        return bool(self.scores)

    @property
    def details(self) -> Sequence[HasRow]:
        """Rows for its parts, where a test measures each."""
        return ()

    def row(self, columns: Sequence[str] = ()) -> dict[str, Cell]:
        """The columns as a table holds them."""
        columns = columns or self.columns() + MODEL_COLUMNS * bool(self.predictions)
        return {name: cell(getattr(self, name)) for name in columns}

    def _repr_png_(self) -> bytes | None:
        return None if self.picture is None else self.picture._repr_png_()


def rounded(measure: float | None, digits: int) -> float | None:
    return None if measure is None else round(float(measure), digits)


def message_of(doubts: tuple[str, ...], scores: tuple[Score, ...]) -> str:
    """The doubts, then each fault once."""
    faults = dict.fromkeys(reason for score in scores for reason in score.reasons)
    return ". ".join(part for part in (doubts and f"Check: {'; '.join(doubts)}", "; ".join(faults)) if part)


_Result = TypeVar("_Result", bound=Result)


def concluded(row: _Result, model: str, doubts: Sequence[str], picture: "Shown | None" = None) -> _Result:
    """The row with its status and message: any doubt sends it to review."""
    status: Status = "review" if doubts else "ok"
    message = message_of(tuple(doubts), row.scores)
    return replace(row, status=status, message=message, model=model, doubts=tuple(doubts), picture=picture)
