"""The `kinematics`, `age-adjusted`, `kernels` and `blend` methods: calibrated logistic regression on a recording."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import safetensors.numpy
from scipy.special import expit

from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Floats, Indices
from cogdraw.core.prediction import Explanation
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scorer
from cogdraw.core.sheet import Sheet
from cogdraw.handwriting.learning import features
from cogdraw.handwriting.learning.familiarity import Familiar, results_of
from cogdraw.handwriting.result import HandwritingResult
from cogdraw.learning.calibration import calibration
from cogdraw.learning.method import Method, Model, Workspace
from cogdraw.learning.samples import Samples
from cogdraw.learning.splits import folds, rarest
from cogdraw.learning.standard import means_and_spreads, standardised

#: With a hundred measures and fewer people, tuning this restraint only adds noise. Calibration undoes its shrinking.
_PENALTY_PER_MEASURE = 0.4
#: No single odd measure may count for more than this many standard deviations.
_FARTHEST = 3.5
#: From the middle of the training ages, as a share of their range.
_AGE_REACH = 0.7
_KERNELS = "random kernels"


@dataclass(frozen=True)
class Settings:
    kinematics: bool = True
    kernels: bool = False
    age: bool = False


def _rows(results: Sequence[HandwritingResult], names: Sequence[str], kernels: Floats) -> Floats:
    rows = []
    for result in results:
        measures = features.kinematic_measures(result) if names else {}
        responses = features.kernel_responses(result, kernels) if len(kernels) else np.empty(0)
        rows.append([*(measures[name] for name in names), *responses])
    return np.array(rows)


def _ages(results: Sequence[HandwritingResult]) -> Floats:
    if unknown := [result.file for result in results if result.age_years is None]:
        raise InputError(
            f"the model is adjusted for age, and none was given for {unknown[0] or 'this recording'}. "
            "It needs a row in a table of file and age, named by --ages"
        )
    return np.array([result.age_years for result in results])


def _per_year(rows: Floats, ages: Floats, targets: Indices) -> Floats:
    """How each measure changes with age within a class, so that a difference in age between them is not counted."""
    known = np.ma.masked_invalid(rows)
    years = np.ma.array(np.broadcast_to(ages[:, None], rows.shape), mask=known.mask, copy=True)
    for target in (0, 1):
        years[targets == target] -= years[targets == target].mean(0)
    return np.asarray(((years * known).sum(0) / (years**2).sum(0)).filled(0))


def _solve(rows: Floats, targets: Indices, named: int) -> tuple[Floats, Floats, Floats]:
    """The measures' means and spreads, and the weights with the intercept last."""
    mean, spread = means_and_spreads(rows)
    inputs = np.column_stack((standardised(rows, mean, spread, _FARTHEST), np.ones(len(rows))))
    # Each family of measures gets the same say, however many it has.
    sizes = [named, rows.shape[1] - named]
    penalties = np.append(np.repeat(sizes, sizes) * _PENALTY_PER_MEASURE, 0.1)
    gram, mixture = inputs / penalties @ inputs.T, np.zeros(len(rows))
    for _ in range(25):  # Newton's method, over people and not measures, since there are fewer.
        chances = expit(gram @ mixture)
        step = np.linalg.solve(
            np.eye(len(rows)) + (chances * (1 - chances))[:, None] * gram, targets - chances - mixture
        )
        mixture += step
        if np.abs(step).max() < 1e-7:
            break
    return mean, spread, mixture @ inputs / penalties


@dataclass(frozen=True)
class Linear(Model):
    names: tuple[str, ...]
    familiar: Familiar
    kernels: Floats
    mean: Floats
    spread: Floats
    weights: Floats
    #: If it is adjusted for age: each measure's change in a year, and the lowest and highest age in training.
    per_year: Floats | None = None
    ages: Floats | None = None

    def _pushes(self, results: Sequence[Any]) -> Floats:
        rows = _rows(results, self.names, self.kernels)
        if self.per_year is not None:
            rows -= _ages(results)[:, None] * self.per_year
        return np.asarray(standardised(rows, self.mean, self.spread, _FARTHEST) * self.weights[:-1])

    def _chances(self, results: Sequence[Any]) -> Floats:
        higher = expit(self._pushes(results).sum(1) + self.weights[-1])
        return np.column_stack((1 - higher, higher))

    def predict(self, samples: Samples) -> Floats:
        return self._chances(results_of(samples))

    def probabilities(self, sheet: Sheet, result: Result) -> Floats:
        return np.asarray(self._chances([result])[0])

    def doubts(self, result: Result) -> list[str]:
        doubts = self.familiar.doubts(result)
        if self.ages is not None and isinstance(result, HandwritingResult):
            beyond = abs(_ages([result])[0] - self.ages.mean()) > _AGE_REACH * np.ptp(self.ages)
            if beyond:
                doubts.append("the writer's age is far from any that the model was trained on")
        return doubts

    def explain(self, sheet: Sheet, result: Result, target: int) -> Explanation:
        """A measure's mean, spread and extremes are shown as one."""
        pushes, totals = self._pushes([result])[0], dict[str, float]()
        for index, push in enumerate(pushes.tolist()):
            name = self.names[index].partition(",")[0] if index < len(self.names) else _KERNELS
            totals[name] = totals.get(name, 0) + push
        return Explanation(tuple(sorted(totals.items(), key=lambda pair: -abs(pair[1]))))

    def export(self) -> tuple[str, bytes, dict[str, Any]]:
        arrays = {"kernels": self.kernels, "mean": self.mean, "spread": self.spread, "weights": self.weights}
        if self.per_year is not None and self.ages is not None:
            arrays |= {"per_year": self.per_year, "ages": self.ages}
        return (
            ".safetensors",
            safetensors.numpy.save(arrays),
            {"measures": self.names, **self.familiar.details},
        )


def load(weights: bytes, details: dict[str, Any], scorer: Scorer) -> Linear:
    return Linear(
        tuple(details["measures"]), Familiar(**details["familiar"]), **safetensors.numpy.load(weights)
    )


def fit(settings: Settings, train: Samples, validation: Samples, work: Workspace) -> Linear:
    """Nothing stops early here, so both parts are fitted, and cross-validated to calibrate."""
    samples = train + validation
    familiar, results, targets = Familiar.of(samples), results_of(samples), samples.targets
    names = tuple(features.kinematic_measures(results[0])) if settings.kinematics else ()
    kernels = features.random_kernels(work.seed)[: None if settings.kernels else 0]
    rows = _rows(results, names, kernels)
    ages = _ages(results) if settings.age else np.zeros(len(rows))

    def adjusted(by: Indices) -> tuple[Floats, Floats]:
        per_year = _per_year(rows[by], ages[by], targets[by]) if settings.age else np.zeros(rows.shape[1])
        return rows - ages[:, None] * per_year, per_year

    fold = folds(samples, int(np.clip(rarest(samples)[0], 2, 10)), np.random.default_rng(work.seed))
    held_out = np.zeros((len(rows), 2))
    for out in (fold == part for part in np.unique(fold)):
        inputs, _ = adjusted(np.flatnonzero(~out))
        mean, spread, weights = _solve(inputs[~out], targets[~out], len(names))
        held_out[out, 1] = standardised(inputs[out], mean, spread, _FARTHEST) @ weights[:-1] + weights[-1]
    scale, shifts, _ = calibration(held_out, targets)
    inputs, per_year = adjusted(np.arange(len(rows)))
    mean, spread, weights = _solve(inputs, targets, len(names))
    weights = scale * weights
    weights[-1] += shifts[1] - shifts[0]
    model = Linear(names, familiar, kernels, mean, spread, weights)
    return (
        replace(model, per_year=per_year, ages=np.array([ages.min(), ages.max()])) if settings.age else model
    )


KINEMATICS = Method(lambda _: Settings(), fit, load, uses_measures=True, quick=True)
AGE_ADJUSTED = replace(KINEMATICS, defaults=lambda _: Settings(age=True))
KERNELS = replace(KINEMATICS, defaults=lambda _: Settings(kinematics=False, kernels=True))
BLEND = replace(KINEMATICS, defaults=lambda _: Settings(kernels=True))
