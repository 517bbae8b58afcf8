"""What `evaluate` returns for labels that are classes, and how it is shown."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from cogdraw.core.result import Cell
from cogdraw.core.summary import Section, Summarised
from cogdraw.learning.estimate import figure_rows, figures_frame
from cogdraw.learning.evaluation.comparison import Comparison, compare
from cogdraw.learning.evaluation.harness import Tested
from cogdraw.learning.evaluation.review import Review
from cogdraw.learning.samples import Samples
from cogdraw.learning.splits import Split
from cogdraw.output.frames import frame_of

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Evaluation(Summarised):
    """What `evaluate` found out about scores or classes. Printing it, or showing it in a notebook, gives a summary."""

    #: The name of the test.
    test: str
    samples: Samples
    #: How the drawings were split, or `None` if a finished scorer was tested on them all.
    scheme: str | None
    splits: tuple[Split, ...]
    seed: int
    #: A `Tested` for each scorer or method that was tested.
    tested: tuple[Tested, ...]
    #: What a reader of the figures should know.
    notes: tuple[str, ...]

    @cached_property
    def comparison(self) -> Comparison | None:
        """The tests of whether the methods differ in accuracy, or `None` unless there are several methods and splits."""
        return compare({tested.title: tested.by_split["accuracy"] for tested in self.tested})

    def to_frame(self) -> "DataFrame":
        """Give the figures as a DataFrame, with a row for each method and figure.

        Its columns are `method`, `figure`, `value`, the ends of the 95% interval as `low` and `high`, and the
        number of `drawings` that the figure came from.
        """
        return figures_frame((one.title, one.outcomes.drawings, one.estimates) for one in self.tested)

    def predictions(self) -> "DataFrame":
        """Give a row for each time that a drawing was tested, with the columns of `predictions.csv`."""
        return frame_of(prediction_rows(self))

    def thresholds(self) -> "DataFrame":
        """Give a row for each method and threshold for review, with what it sends to review and leaves wrong."""
        return frame_of(
            {"method": one.title, **asdict(threshold)}
            for one in self.tested
            if one.review is not None
            for threshold in one.review.thresholds
        )

    def _sections(self) -> Iterator[Section]:
        for one in self.tested:
            title = (
                f"{one.title}, tested on {one.outcomes.drawings} of {len(self.samples)} drawings, "
                f"{one.review_share:.1%} sent to review"
            )
            yield Section(title, figure_rows(one.estimates))
            if one.review is not None:
                yield from _of_review(one.review)
            if one.supplement is not None:
                table = one.supplement.table
                rows = [(name, *(f"{value:.3f}" for value in row.values())) for name, row in table.items()]
                yield Section(rows=[("", *next(iter(table.values()))), *rows])
        yield Section(notes=(*self.samples.dataset.warnings, *self.notes))


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _of_review(review: Review) -> Iterator[Section]:
    thresholds = [
        (
            f"{row.review_below or 'no review'}{' (as set)' if row.review_below == review.review_below else ''}",
            _percent(row.sent_to_review),
            _percent(row.errors_caught),
            str(row.drawings_left),
            _percent(row.wrong),
        )
        for row in review.thresholds
    ]
    yield Section(
        "What each threshold for review would do",
        [
            ("--review-below", "to review", "errors caught", "drawings left", "wrong in those"),
            *thresholds,
        ],
    )
    bands = [
        (f"{band.start} to {band.end}", str(band.drawings), _percent(band.confidence), _percent(band.right))
        for band in review.calibration
    ]
    yield Section(
        "How often each band of confidence was right",
        [("confidence", "drawings", "expected right", "right"), *bands],
    )


def _rounded(value: float, digits: int) -> float | None:
    return None if np.isnan(value) else round(float(value), digits)


def prediction_rows(evaluation: Evaluation) -> list[dict[str, Cell]]:
    rows = []
    for tested in evaluation.tested:
        found = tested.outcomes
        reviewed, right = found.reviewed, found.right
        for entry, index in enumerate(found.sample):
            item = evaluation.samples.all[index].item
            row: dict[str, Cell] = {
                "file": item.file,
                "page": item.page,
                "participant": item.participant,
                "method": tested.title,
                "split": int(found.split[entry]) + 1,
                "label": item.label,
                "prediction": (*found.classes, None)[found.predicted[entry]],
                "probability": _rounded(found.probability[entry], 4),
                "agrees": int(right[entry]),
                "status": "review" if reviewed[entry] else "ok",
                "confidence": _rounded(found.confidence[entry], 3),
                "condition": item.condition,
            }
            if found.probabilities is not None:
                for label, chance in zip(found.classes, found.probabilities[entry], strict=True):
                    row[f"probability_{label}"] = _rounded(chance, 4)
            rows.append(row)
    return rows
