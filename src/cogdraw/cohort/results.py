"""What `cohort` returns, and how it is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING

from cogdraw.cohort.fit import Coefficient, Fit, NoFit
from cogdraw.cohort.observations import Observations
from cogdraw.cohort.waiting import Difference
from cogdraw.core.result import Cell
from cogdraw.core.summary import Section, Summarised
from cogdraw.output.frames import frame_of
from cogdraw.output.report import significant

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = (
    *(field.name for field in fields(Coefficient)),
    "model",
    "drawings",
    "people",
    "estimate_with_waiting",
)


@dataclass(frozen=True, repr=False)
class Analysis(Summarised):
    """How one measure changes over the visits."""

    #: The values that were modelled, and the count of the rows that were left out.
    observations: Observations
    #: The model as a `Fit`, or a `NoFit` that says why there is none.
    fit: Fit | NoFit
    #: A `Difference` for each trait in which the visits that wait for review were compared with the rest.
    differences: tuple[Difference, ...] = ()
    #: The same model with those visits put back at their suggested values, if there are any.
    fit_with_waiting: Fit | NoFit | None = None

    @property
    def with_waiting(self) -> dict[str, float]:
        fit = self.fit_with_waiting
        return {one.term: one.estimate for one in fit.coefficients} if isinstance(fit, Fit) else {}

    @property
    def warning(self) -> str | None:
        """A sentence if the visits that wait for review clearly differ from the rest, and otherwise `None`."""
        clear = [
            f"{one.trait} ({significant(one.waiting, 3)} against {significant(one.used, 3)})"
            for one in self.differences
            if one.is_clear
        ]
        if not clear:
            return None
        return (
            f"The visits that wait for review differ from the rest in {' and '.join(clear)}. "
            "Leaving them out may bias the estimates, so review them and run this again."
        )

    def _sections(self) -> Iterator[Section]:
        seen, fit = self.observations, self.fit
        title = f"{seen.measure}: {len(seen.values):,} drawings used, {sum(seen.left_out.values()):,} rows left out."
        yield Section(title, notes=[f"  {count:,}: {why}" for why, count in seen.left_out.items()])
        if isinstance(fit, NoFit):
            yield Section(notes=[f"No result: {fit.why}."])
        else:
            header = ("", "log odds" if fit.model == "logistic" else "estimate", "95% interval", "p")
            rows = [
                (
                    one.term,
                    significant(one.estimate, 3),
                    f"{significant(one.ci_low, 3)} to {significant(one.ci_high, 3)}",
                    "<0.001" if one.p < 0.001 else f"{one.p:.3f}",
                )
                for one in fit.coefficients
            ]
            yield Section(rows=[header, *rows], notes=fit.notes)
        yield Section(notes=[self.warning] if self.warning else [])


def coefficient_rows(analyses: Sequence[Analysis]) -> Iterator[dict[str, Cell]]:
    for analysis in analyses:
        if isinstance(fit := analysis.fit, Fit):
            seen = analysis.observations
            for one in fit.coefficients:
                more = fit.model, len(seen.values), len(seen.baseline), analysis.with_waiting.get(one.term)
                yield dict(zip(COLUMNS, (*asdict(one).values(), *more), strict=True))


class Analyses(Summarised, list[Analysis]):
    """A list with an `Analysis` for each measure. Printing it, or showing it in a notebook, gives a summary."""

    def to_frame(self) -> "DataFrame":
        """Give a row for each measure and term, with the columns of `coefficients.csv`."""
        return frame_of(coefficient_rows(self), COLUMNS)

    def differences(self) -> "DataFrame":
        """Give a row for each `Difference` between the visits that wait for review and the rest."""
        rows = (asdict(one) for analysis in self for one in analysis.differences)
        return frame_of(rows, [field.name for field in fields(Difference)])

    def _sections(self) -> Iterator[Section]:
        for analysis in self:
            yield from analysis._sections()
