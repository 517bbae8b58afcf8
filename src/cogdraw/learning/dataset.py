"""Labelled drawings, before they are read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cogdraw.batch.tasks import PageOf, Task
from cogdraw.core.sheet import Sheet
from cogdraw.study.sheets import StoredSheet

Label = int | str
Part = Literal["train", "validation", "test"]
_HEALTHY = {"control", "controls", "ctrl", "hc", "cn", "nc", "healthy", "normal", "typical", "negative"}


@dataclass(frozen=True)
class Item:
    file: str
    page: int
    label: Label
    participant: str | None = None
    age: float | None = None
    #: Where it is, if in a study and not in its file.
    stored: StoredSheet | None = None
    #: Another rater's label, to compare with the first.
    second_label: Label | None = None
    #: Its place in a split that came with the data.
    part: Part | None = None
    #: Which of a page's drawings it is, if the test has several conditions. None is the page's main one.
    condition: str | None = None
    #: The label as a number, where that is what is predicted. `label` then says only which half it lies in.
    value: float | None = None

    @property
    def read(self) -> Callable[[], Sheet]:
        return self.stored or PageOf(Path(self.file).absolute(), self.page)

    @property
    def task(self) -> Task:
        return Task(self.file, self.page, self.read)


@dataclass(frozen=True)
class Dataset:
    items: tuple[Item, ...]
    #: The column that the labels came from.
    label_name: str = "label"
    #: Each labelled drawing that could not be used, and why.
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    #: What makes any figure from these data suspect. Only the duplicates name files.
    shortcuts: tuple[str, ...] = ()
    duplicates: tuple[str, ...] = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        """For a summary, which has no room to name every file."""
        count = len(self.problems)
        left_out = (
            (f"Labelled drawings that could not be used: {count}. The first is {self.problems[0]}",)
            if count
            else ()
        )
        return self.shortcuts + left_out

    @property
    def is_numeric(self) -> bool:
        return any(item.value is not None for item in self.items)

    @property
    def is_split(self) -> bool:
        """Whether the data say which drawings to train on and which to test on."""
        return any(item.part in ("validation", "test") for item in self.items)


@dataclass(frozen=True)
class Classes:
    """How labels become classes."""

    #: This score and all below it are one class, which takes this score.
    merge_up_to: int | None = None
    #: Other classes are left out.
    only: tuple[Label, ...] = ()

    def of(self, label: Label) -> Label:
        return (
            max(label, self.merge_up_to) if isinstance(label, int) and self.merge_up_to is not None else label
        )


def in_order(labels: Iterable[Label]) -> tuple[Label, ...]:
    """Scores rise. Among names the healthy come first, so that the higher class is the one screened for."""
    return tuple(sorted(set(labels), key=lambda label: (label not in _HEALTHY, label)))
