"""The `kinematics`, `kernels` and `blend` methods: calibrated logistic regression on a whole recording."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import safetensors.numpy
from scipy.special import expit

from cogdraw.geometry import Floats, Indices
from cogdraw.handwriting import features
from cogdraw.handwriting.fit_for import Familiar, results_of
from cogdraw.handwriting.result import HandwritingResult
from cogdraw.inputs.load import Sheet
from cogdraw.learning.calibration import calibration
from cogdraw.learning.method import Model, Workspace
from cogdraw.learning.samples import Samples
from cogdraw.learning.splits import folds, rarest
from cogdraw.result import Explanation, Result
from cogdraw.scorer import Scorer

QUICK = True
#: With a hundred measures and fewer people, tuning this restraint only adds noise. Calibration undoes its shrinking.
_PENALTY_PER_MEASURE = 0.4
#: No single odd measure may count for more than this many standard deviations.
_FARTHEST = 3.5
_KERNELS = "random kernels"


@dataclass(frozen=True)
class Settings:
    kinematics: bool
    kernels: bool


def settings_for(name: str, test: str, preset: str | None) -> Settings:
    return Settings(kinematics=name != "kernels", kernels=name != "kinematics")


def _rows(results: Sequence[HandwritingResult], names: Sequence[str], kernels: Floats) -> Floats:
    rows = []
    for result in results:
        measures = features.kinematic_measures(result) if names else {}
        responses = features.kernel_responses(result, kernels) if len(kernels) else np.empty(0)
        rows.append([*(measures[name] for name in names), *responses])
    return np.array(rows)


def _standard(rows: Floats, mean: Floats, spread: Floats) -> Floats:
    """What could not be measured is taken as average."""
    return np.asarray(np.nan_to_num((rows - mean) / spread).clip(-_FARTHEST, _FARTHEST))


def _solve(rows: Floats, targets: Indices, named: int) -> tuple[Floats, Floats, Floats]:
    """The measures' means and spreads, and the weights with the intercept last."""
    known = np.ma.masked_invalid(rows)
    mean, spread = known.mean(0).filled(0), known.std(0).filled(0)
    spread = np.where(spread > 1e-9, spread, np.inf)
    inputs = np.column_stack((_standard(rows, mean, spread), np.ones(len(rows))))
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

    def _pushes(self, results: Sequence[Any]) -> Floats:
        return np.asarray(
            _standard(_rows(results, self.names, self.kernels), self.mean, self.spread) * self.weights[:-1]
        )

    def _chances(self, results: Sequence[Any]) -> Floats:
        higher = expit(self._pushes(results).sum(1) + self.weights[-1])
        return np.column_stack((1 - higher, higher))

    def predict(self, samples: Samples) -> Floats:
        return self._chances(results_of(samples))

    def probabilities(self, sheet: Sheet, result: Result) -> Floats:
        return np.asarray(self._chances([result])[0])

    def doubts(self, result: Result) -> list[str]:
        return self.familiar.doubts(result)

    def explain(self, sheet: Sheet, result: Result, target: int) -> Explanation:
        """A measure's mean, spread and extremes are shown as one."""
        pushes, totals = self._pushes([result])[0], dict[str, float]()
        for index, push in enumerate(pushes.tolist()):
            name = self.names[index].partition(",")[0] if index < len(self.names) else _KERNELS
            totals[name] = totals.get(name, 0) + push
        return Explanation(tuple(sorted(totals.items(), key=lambda pair: -abs(pair[1]))))

    def export(self) -> tuple[str, bytes, dict[str, Any]]:
        arrays = {name: getattr(self, name) for name in ("kernels", "mean", "spread", "weights")}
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
    fold = folds(samples, int(np.clip(rarest(samples)[0], 2, 10)), np.random.default_rng(work.seed))
    held_out = np.zeros((len(rows), 2))
    for out in (fold == part for part in np.unique(fold)):
        mean, spread, weights = _solve(rows[~out], targets[~out], len(names))
        held_out[out, 1] = _standard(rows[out], mean, spread) @ weights[:-1] + weights[-1]
    scale, shifts, _ = calibration(held_out, targets)
    mean, spread, weights = _solve(rows, targets, len(names))
    weights = scale * weights
    weights[-1] += shifts[1] - shifts[0]
    return Linear(names, familiar, kernels, mean, spread, weights)
