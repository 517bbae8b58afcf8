"""Test the prediction of a number on people whom the model has not seen."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Indices
from cogdraw.core.result import Cell
from cogdraw.core.scorer import Scoring
from cogdraw.core.summary import Section, Summarised
from cogdraw.learning.dataset import Dataset
from cogdraw.learning.estimate import Estimate, figure_rows, figures_frame
from cogdraw.learning.numeric import errors, ridge
from cogdraw.learning.numeric.errors import Guesses
from cogdraw.learning.numeric.labels import RIDGE
from cogdraw.learning.numeric.measures import drawings_in, matrix_of, names_in
from cogdraw.learning.numeric.model import NumericModel, values_of
from cogdraw.learning.samples import Progress, Samples, audit_of, read_samples
from cogdraw.learning.splits import GIVEN, Split, as_marked, make_splits
from cogdraw.output.frames import frame_of

if TYPE_CHECKING:
    from pandas import DataFrame

#: One round of folds gives a figure that depends on the seed, so it is gone round several times.
USUAL_SCHEME, USUAL_REPEATS = "5-fold", 5
#: Fewer cannot give a 90% interval.
_FEWEST_PEOPLE = 20
NO_BETTER = "The model is not clearly better than guessing the mean of its training labels for everyone."


@dataclass(frozen=True, repr=False)
class NumericEvaluation(Summarised):
    """What `evaluate` found out about predicting a number. Printing it, or showing it in a notebook, gives a summary."""

    #: The name of the test.
    test: str
    # The method, or the saved model.
    title: str
    samples: Samples
    #: How the drawings were split, or `None` if a finished model was tested on them all.
    scheme: str | None
    seed: int
    guesses: Guesses

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """The figures by name, such as `mean_absolute_error`. The baseline always guesses the training mean."""
        return errors.estimates(self.guesses)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of the figures should know."""
        notes = [] if errors.beats_the_mean(self.estimates) else [NO_BETTER]
        if self.scheme is None:
            notes.append("If the model was trained on any of these people, the figures flatter it.")
        elif not any(sample.item.participant for sample in self.samples.all):
            notes.append("No participants were named, so each drawing is taken to be a different person's.")
        return (*notes, *self.samples.dataset.notes)

    def to_frame(self) -> "DataFrame":
        """Give the figures as a DataFrame, with the columns of `Evaluation.to_frame`."""
        return figures_frame([(self.title, self.guesses.drawings, self.estimates)])

    def predictions(self) -> "DataFrame":
        """Give a row for each time that a drawing was tested, with its label, prediction, interval and baseline."""
        return frame_of(prediction_rows(self))

    def _sections(self) -> list[Section]:
        dataset, how = self.samples.dataset, f" ({self.scheme})" if self.scheme else ""
        title = f"{self.title} for {dataset.label_name}, tested on {self.guesses.drawings} drawings{how}"
        return [Section(title, figure_rows(self.estimates), (*dataset.warnings, *self.notes))]


def prediction_rows(evaluation: NumericEvaluation) -> list[dict[str, Cell]]:
    guesses, rows = evaluation.guesses, []
    for entry, index in enumerate(guesses.sample):
        item = evaluation.samples.all[index].item
        numbers = np.append(guesses.predicted[entry], guesses.baseline[entry]).round(4).tolist()
        row: dict[str, Cell] = {
            "file": item.file,
            "page": item.page,
            "participant": item.participant,
            "method": evaluation.title,
            "split": int(guesses.split[entry]) + 1,
            "label": item.value,
        }
        rows.append(
            row
            | dict(zip(("prediction", "prediction_low", "prediction_high", "baseline"), numbers, strict=True))
        )
    return rows


def read(dataset: Dataset, scorer: Scoring, jobs: int | None, progress: Progress) -> Samples:
    """Scoring predicts nothing where no drawing was found, so such labels can neither train nor test."""
    samples = read_samples(dataset, scorer, [], jobs, progress, audit_of(scorer.test))
    found = np.array([bool(drawings_in(sample.result)) for sample in samples.all])
    lacking = tuple(
        f"{sample.item.file}: no drawing was scored" for sample in samples[np.flatnonzero(~found)].all
    )
    for problem in lacking:
        progress(f"Left out: {problem}")
    if not found.any():
        raise UsageError("no drawing was scored in any of the labelled files")
    dataset = replace(samples.dataset, problems=samples.dataset.problems + lacking)
    return replace(samples[np.flatnonzero(found)], dataset=dataset)


def training_part(samples: Samples) -> Samples:
    """All that the data do not hold out. Nothing stops early here, so a validation part is fitted too."""
    if samples.dataset.is_split:
        samples = samples[_fitted_part(as_marked(samples))]
    if (people := len(np.unique(samples.groups))) < _FEWEST_PEOPLE:
        raise UsageError(
            f"{RIDGE} needs {_FEWEST_PEOPLE} people or more to train on, counting a duplicated file once, and has {people}"
        )
    if not np.ptp(values := values_of(samples)):
        raise UsageError(f"every drawing has the label {values[0]:g}, so there is nothing to predict")
    return samples


def _fitted_part(split: Split) -> Indices:
    return np.append(split.train, split.validation)


def cross_validated(
    test: str, samples: Samples, scheme: str | None, repeats: int | None, seed: int
) -> NumericEvaluation:
    """Each fit sees only its own training part: the scaling, the restraint and the interval all come from that."""
    training_part(samples)
    if samples.dataset.is_split:
        scheme, splits = GIVEN, [as_marked(samples)]
    else:
        scheme, repeats = scheme or USUAL_SCHEME, repeats or USUAL_REPEATS
        splits = make_splits(samples, scheme, repeats, seed)
    results, labels = [sample.result for sample in samples.all], values_of(samples)
    names, signs = names_in(results)
    measures, predicted, baseline = matrix_of(results, names), [], []
    for split in splits:
        seen = _fitted_part(split)
        fitted = ridge.fit(measures[seen], signs, labels[seen], samples.groups[seen], seed)
        predicted.append(fitted.predict(measures[split.test]))
        baseline.append(fitted.labels[0])
    tested = np.concatenate([split.test for split in splits])
    number = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
    guesses = Guesses(
        tested,
        number,
        samples.groups[tested],
        labels[tested],
        np.concatenate(predicted),
        np.array(baseline)[number],
    )
    return NumericEvaluation(test, RIDGE, samples, scheme, seed, guesses)


def of_saved_model(test: str, title: str, model: NumericModel, samples: Samples) -> NumericEvaluation:
    if samples.dataset.is_split:
        samples = samples[as_marked(samples).test]
    each = np.arange(len(samples))
    predicted = model.fitted.predict(matrix_of([sample.result for sample in samples.all], model.names))
    baseline = np.full(len(each), model.fitted.labels[0])
    guesses = Guesses(each, np.zeros_like(each), samples.groups, values_of(samples), predicted, baseline)
    return NumericEvaluation(test, title, samples, None, 0, guesses)
