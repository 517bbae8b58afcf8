"""A table on its way out of a study, with what each of its columns means."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from cogdraw.core.result import Cell
from cogdraw.core.scale import Scale
from cogdraw.study.history import SOURCES

Kind = Literal["text", "integer", "number", "date"]
Cells = Mapping[str, Cell]


@dataclass(frozen=True)
class Variable:
    name: str
    label: str
    kind: Kind = "text"
    #: For a score, the points that it can have.
    allowed: tuple[int, ...] = ()
    #: For a column of set words, what each means. Where a format wants codes, they are numbered from 1.
    meanings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of_score(cls, name: str, label: str, scale: Scale) -> "Variable":
        return cls(name, f"{label} (0-{scale.out_of})", "integer", scale.allowed)

    @classmethod
    def of_source(cls, name: str, label: str) -> "Variable":
        return cls(name, f"{label}: source", meanings={str(word): text for word, text in SOURCES.items()})

    @property
    def labels(self) -> dict[int, str]:
        """By code."""
        return dict(enumerate(self.meanings.values(), 1))

    def coded(self, cell: Cell) -> Cell:
        return list(self.meanings).index(str(cell)) + 1 if self.meanings and cell is not None else cell


@dataclass(frozen=True)
class Dataset:
    #: As in "is not ...".
    name: str
    variables: Sequence[Variable]
    rows: Callable[[], Iterable[Cells]]
    #: The columns by which an earlier table of this kind is known, and those that it may have besides.
    always: Sequence[str]
    optional: Sequence[str] = ()

    @property
    def columns(self) -> list[str]:
        return [variable.name for variable in self.variables]


def _values(variable: Variable) -> str:
    words = (f"{word} ({code}) = {text}" for code, (word, text) in enumerate(variable.meanings.items(), 1))
    return "; ".join(words) or ", ".join(map(str, variable.allowed))


def codebook(dataset: Dataset) -> Dataset:
    """With a column `field` added, it serves as the table of a site's own names."""
    names = ("column", "label", "type", "values")
    rows = [
        dict(zip(names, (one.name, one.label, one.kind, _values(one) or None), strict=True))
        for one in dataset.variables
    ]
    return Dataset("a codebook", [Variable(name, name.title()) for name in names], lambda: rows, names)
