"""A test, declared once. Everything outside its folder learns of it from this value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Points
from cogdraw.core.result import Result
from cogdraw.core.scale import Scale


@dataclass(frozen=True)
class Measure:
    """One of a test's columns that matters beyond its table."""

    column: str
    title: str
    #: Whether it is shown beside the scores on the page, and whether it goes to REDCap.
    shown: bool = True
    redcap: bool = False
    #: Its field's name in REDCap, after the test's prefix, if that is not `column`.
    redcap_name: str | None = None


@dataclass(frozen=True)
class Option:
    """An option that says what the person was asked to draw, which a rater must know too."""

    name: str
    title: str
    #: The column in which a row gives it.
    column: str
    default: str


@dataclass(frozen=True)
class Exemplar:
    """A picture to copy that is shown beside the sheet, so that it is no part of the recording."""

    lines: Sequence[Points]
    #: Each text, with where its middle is.
    texts: Sequence[tuple[complex, str]] = ()


@dataclass(frozen=True)
class Task:
    """What a tablet asks for. Its sheet is 1000 units square, with y down."""

    #: From the scorer's settings, such as the time to be drawn.
    instruction: Callable[[Mapping[str, object]], str]
    #: Lines that are scored as print, such as a model to copy; and lines that only guide the hand.
    printed: Callable[[], Sequence[Points]] = tuple
    guides: Callable[[], Sequence[Points]] = tuple
    exemplar: Callable[[Mapping[str, object]], Exemplar] | None = None
    #: These two tell a test's further tasks from its usual one.
    name: str = ""
    title: str = ""
    #: Which of the test's conditions this is, if not the usual one. A visit has one task for each at most.
    condition: str | None = None


@dataclass(frozen=True, eq=False)
class Test:
    __test__ = False  # Or pytest would take it for one of its own.

    #: As on the command line, and as a person reads it.
    name: str
    title: str
    #: Its package, which has its `examples`.
    folder: Path
    #: Its row, which names its scales.
    result_type: type[Result]
    #: The columns shown on a terminal.
    headline: tuple[str, ...]
    #: The meaning of each colour role in the picture.
    legend: Mapping[str, str]
    #: Starts each of its fields in REDCap, which advises names of at most 26 characters.
    redcap_prefix: str
    measures: tuple[Measure, ...] = ()
    #: Its own options, beside the scales and those of pen recordings.
    options: tuple[str, ...] = ()
    #: Those of them that the page asks for.
    asked: tuple[Option, ...] = ()
    #: The ways in which it is given, each a separate item of a visit. The first is the usual one.
    conditions: tuple[str, ...] = ()
    #: None if it is not offered on the tablet.
    task: Task | None = None
    #: Other ways to give it on the tablet, which a visit has only if they are chosen.
    further_tasks: tuple[Task, ...] = ()
    #: Whether training may turn and flip its pictures, as it may not if that changes the score.
    augmentation: Literal["upright", "any-way-up"] = "upright"
    takes_pictures: bool = True
    #: Where to find the check that its labelled data needs before anything learns from it, as `module:class`.
    audit: str | None = None
    #: Its own trainable methods, each with where to find it as `module:value`.
    methods: Mapping[str, str] = field(default_factory=dict)
    #: Whose a file in a folder of labels is, where a published archive's names show that.
    person_in_archive: Callable[[Path, Path], str | None] | None = None
    #: The columns that a cohort follows by default. If none has values, it follows the main scale.
    followed: tuple[str, ...] = ()
    #: The columns that mean something only in a drawing with full marks on the main scale.
    only_if_passed: tuple[str, ...] = ()
    #: The columns of a result's `details`, if it has any.
    detail_columns: tuple[str, ...] = ()

    @property
    def scales(self) -> tuple[Scale, ...]:
        """The first is its main one."""
        return self.result_type.scales

    @property
    def rated(self) -> tuple[Scale, ...]:
        return tuple(scale for scale in self.scales if scale.rated)

    @property
    def tasks(self) -> dict[str, Task]:
        """In the order in which they are given, by a key that no other test's task has."""
        usual = {} if self.task is None else {self.name: replace(self.task, title=self.title)}
        return usual | {f"{self.name}-{task.name}": task for task in self.further_tasks}

    @property
    def of_whole_files(self) -> bool:
        """Whether a row stands for a file with all its pages."""
        return "page" not in self.result_type.columns()

    @property
    def examples(self) -> Path:
        """The folder of simulated drawings that ships with it."""
        return self.folder / "examples"

    @property
    def judged(self) -> dict[str, Scale]:
        """By column, the scales on which the machine gives a score."""
        return {scale.column: scale for scale in self.scales if scale.vouched_by is None}

    def scale_for(self, label_name: str, asked: str | None = None) -> str:
        """The scale that labels are on: the one asked for, one that their column is named after, or the main one."""
        if asked is not None:
            return self.scale(asked).column
        named = (column for column in self.judged if f"_{label_name}_" in f"_{column}_")
        return next(named, next(iter(self.judged), ""))

    def item_column(self, column: str, condition: str | None) -> str:
        """A column's name in a table that has all of a visit's drawings in one row."""
        return f"{condition}_{column}" if condition in self.conditions[1:] else column

    def scale(self, column: str) -> Scale:
        for scale in self.scales:
            if scale.column == column:
                return scale
        known = ", ".join(scale.column for scale in self.scales)
        raise UsageError(f"there is no scale called {column!r}. Choose from: {known}")
