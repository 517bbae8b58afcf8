"""A test with its settings, which the batch, the outputs and the faces run without knowing which it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Protocol, Self, TypeVar

from cogdraw.core.doubt import Doubt
from cogdraw.core.fingerprint import fingerprint_of
from cogdraw.core.reporting import REVIEW_BELOW, Reporting
from cogdraw.core.result import Result
from cogdraw.core.sheet import Sheet
from cogdraw.core.test import Test
from cogdraw.version import __version__

Say = Callable[[str], object]
_Result = TypeVar("_Result", bound=Result)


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
    #: Of a run that looks for several tests: each one's own.
    parts: tuple["Layout", ...] = ()
    takes_recordings: bool = True


class Job(Protocol):
    """What a batch does with each sheet. It is small and can be sent to a worker."""

    def results(self, sheet: Sheet) -> tuple[Result, ...]:
        """One for each drawing, the main one first. A sheet with no drawing has one that says so."""

    def failed(self, cause: str) -> Result:
        """The row of a sheet that could not be read."""


class Scoring(Job, Protocol):
    """A scorer, by itself or with trained models beside it."""

    @property
    def test(self) -> Test: ...

    @property
    def model(self) -> str: ...

    @property
    def layout(self) -> Layout: ...

    def watched(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        """A batch's results, passed on unless together they show that a setting is wrong."""

    def gathered(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        """The rows of its table, which for most tests are the results themselves."""
        return iter(results)


@dataclass(frozen=True, kw_only=True)
class Scorer(ABC):
    test: ClassVar[Test]
    reporting: Reporting

    @classmethod
    @abstractmethod
    def configured(cls, reporting: Reporting, **options: Any) -> Self:
        """From the options that `test` declares, and those of pen recordings."""

    @abstractmethod
    def results(self, sheet: Sheet) -> tuple[Result, ...]: ...

    @property
    @abstractmethod
    def weights(self) -> str:
        """Names the method, and the trained weights if it has any."""

    @property
    def settings(self) -> dict[str, object]:
        """All that a user could have set otherwise."""
        return {}

    @property
    def model(self) -> str:
        """Rows that could differ for the same drawing differ in this column, or in the settings."""
        return f"{self.weights}.{fingerprint_of(self.test.folder)}"

    @property
    def layout(self) -> Layout:
        test, reporting, settings = self.test, self.reporting, self.settings
        unreported, usual = reporting.unreported(test.scales), Reporting.of(test.scales, None)
        headline = tuple(column for column in test.headline if column not in unreported)
        if reporting.scales != usual.scales:
            chosen = [scale.column for scale in reporting.scales]
            settings |= {"scales": ",".join(chosen)}
            headline = tuple(dict.fromkeys([*chosen, *headline]))
        if reporting.review_below != REVIEW_BELOW:
            settings |= {"review_below": reporting.review_below}
        columns = test.result_type.columns(unreported)
        return Layout(
            test.name,
            self.model,
            columns,
            headline,
            dict(test.legend),
            settings,
            test.takes_pictures,
            test.detail_columns,
        )

    def __call__(self, sheet: Sheet) -> Result:
        """The sheet's main result."""
        return self.results(sheet)[0]

    def concluded(self, row: _Result, doubts: Iterable[Doubt] = ()) -> _Result:
        """The row with these further doubts, and its status, confidence and message."""
        return self.reporting.concluded(replace(row, test=self.test.name, model=self.model), doubts)

    def failed(self, cause: str) -> Result:
        unreported = self.reporting.unreported(self.test.scales)
        return self.test.result_type(
            test=self.test.name, status="error", message=cause, model=self.model, unreported=unreported
        )

    def watched(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        return iter(results)

    def gathered(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        return iter(results)

    def signs(self, result: Any) -> dict[str, float]:
        """The measures of one of its results, as signs of impairment."""
        return {}
