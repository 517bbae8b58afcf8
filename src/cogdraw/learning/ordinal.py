"""The default method: a calibrated ordinal model over the reader's measures.

Each measure is a sign of impairment, and their weighted sum is a severity. Cut points on that
severity give the classes (proportional odds). Weights cannot be negative and are held near zero,
apart from the rubric's own score, so a few dozen labels adjust the rubric and cannot overturn it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import safetensors.numpy
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Floats, Indices
from cogdraw.core.prediction import Explanation
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scorer
from cogdraw.core.sheet import Sheet
from cogdraw.learning.method import Method, Model, Workspace
from cogdraw.learning.samples import Samples
from cogdraw.learning.splits import folds, rarest

#: The lightest lets a rater's consistent rule be learnt from a handful of drawings that show it.
_PENALTIES = (0.03, 0.3, 3.0, 30.0)
#: The rubric's score is restrained this much less than the other signs.
_RUBRIC_TRUST = 100


@dataclass(frozen=True)
class Settings:
    """The restraint on the weights is chosen by cross-validation, so there is nothing to set."""


@dataclass(frozen=True)
class Ordinal(Model):
    scorer: Scorer
    #: The rubric column whose steps are the first signs, and the names of all the signs.
    scale: str
    names: tuple[str, ...]
    #: Positive weights mean that higher classes are worse.
    weights: Floats
    cuts: Floats
    #: The signs of the average training drawing.
    typical: Floats

    def signs(self, result: Result) -> Floats:
        return _signs(self.scorer, self.scale, self.names, [result])[0]  # type: ignore[no-any-return]

    def from_signs(self, signs: Floats) -> Floats:
        return _probabilities(signs @ self.weights, self.cuts)

    def predict(self, samples: Samples) -> Floats:
        return self.from_signs(_signs(self.scorer, self.scale, self.names, [s.result for s in samples.all]))

    def probabilities(self, sheet: Sheet, result: Result) -> Floats:
        return np.asarray(self.from_signs(self.signs(result)[None])[0])

    def explain(self, sheet: Sheet, result: Result, target: int) -> Explanation:
        """They add up to how far this drawing's log odds of a higher class are from the average drawing's."""
        shares = self.weights * (self.signs(result) - self.typical)
        ranked = sorted(zip(self.names, shares.tolist(), strict=True), key=lambda pair: -abs(pair[1]))
        return Explanation(contributions=tuple(ranked))

    def export(self) -> tuple[str, bytes, dict[str, Any]]:
        arrays = {"weights": self.weights, "cuts": self.cuts, "typical": self.typical}
        return ".safetensors", safetensors.numpy.save(arrays), {"scale": self.scale, "signs": self.names}


def load(weights: bytes, details: dict[str, Any], scorer: Scorer) -> Ordinal:
    arrays = safetensors.numpy.load(weights)
    return Ordinal(
        scorer,
        details["scale"],
        tuple(details["signs"]),
        arrays["weights"],
        arrays["cuts"],
        arrays["typical"],
    )


def _steps(scorer: Scorer, scale: str) -> list[str]:
    """A sign for each step down the rubric, since raters do not find its steps equal."""
    return [f"{scale} below {points}" for points in range(scorer.test.scale(scale).out_of, 0, -1)]


def _signs(scorer: Scorer, scale: str, names: Sequence[str], results: Sequence[Result]) -> Floats:
    rows = []
    for result in results:
        score = result.score(scale)
        points = None if score is None else score.points
        # An unscored drawing has lost every point, and one whose total is only withheld, none.
        if points is None:
            points = scorer.test.scale(scale).out_of if result.measured else 0
        lost = scorer.test.scale(scale).out_of - points
        steps = {name: float(lost > step) for step, name in enumerate(_steps(scorer, scale))}
        found = steps | scorer.signs(result)
        rows.append([found[name] for name in names])
    return np.array(rows, float)


def _probabilities(severity: Floats, cuts: Floats) -> Floats:
    at_most = expit(cuts - severity[:, None])
    return np.asarray(np.diff(at_most, prepend=0, append=1).clip(1e-9))


def _solve(
    signs: Floats, targets: Indices, classes: int, penalties: Floats, direction: int
) -> tuple[Floats, Floats, float]:
    count = signs.shape[1]
    signs = direction * signs

    def loss(values: Floats) -> tuple[float, Floats]:
        weights, cuts = values[:count], values[count:].cumsum()
        at_most = np.pad(expit(cuts - (signs @ weights)[:, None]), ((0, 0), (1, 1)), constant_values=(0, 1))
        below, above = (at_most[np.arange(len(targets)), targets + step] for step in (0, 1))
        chance = np.maximum(above - below, 1e-12)
        rise, fall = above * (1 - above) / chance, below * (1 - below) / chance
        by_cut = (np.bincount(targets, fall, classes + 1)[1:] - np.bincount(targets, rise, classes))[:-1]
        slope = np.concatenate(((rise - fall) @ signs + penalties * weights, by_cut[::-1].cumsum()[::-1]))
        return float(-np.log(chance).sum() + penalties @ weights**2 / 2), slope

    # The first cut is free and the others are steps up from it, which keeps them in order.
    bounds = [(0.0, np.inf)] * count + [(-60.0, 60.0)] + [(1e-3, 60.0)] * (classes - 2)
    start = np.concatenate((np.zeros(count), [-1], np.ones(classes - 2)))
    best = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B")
    return direction * best.x[:count], best.x[count:].cumsum(), float(best.fun)


def fit(settings: Settings, train: Samples, validation: Samples, work: Workspace) -> Ordinal:
    """Nothing stops early here, so both parts are fitted, and cross-validated to restrain and calibrate."""
    samples = train + validation
    classes, targets, scorer = len(samples.classes), samples.targets, work.scorer
    if classes > 2 and isinstance(samples.classes[0], str):
        raise UsageError(
            "the ordinal method needs classes in an order. Start each label with a number, such as 2_mild"
        )
    scale = work.scale
    steps = _steps(scorer, scale)
    names = (*steps, *scorer.signs(samples.all[0].result))
    restraint = np.array([1 / _RUBRIC_TRUST if name in steps else 1 for name in names])
    signs = _signs(scorer, scale, names, [sample.result for sample in samples.all])
    # A score falls with impairment, and a diagnosis or a reversed scale rises.
    direction = min((-1, 1), key=lambda way: _solve(signs, targets, classes, restraint, way)[2])

    fold = folds(samples, int(np.clip(rarest(samples)[0], 2, 5)), np.random.default_rng(work.seed))

    def held_out(penalty: float) -> Floats:
        """Each drawing's distance below each cut, by a model that has not seen it."""
        margins = np.zeros((len(samples), classes - 1))
        for out in (fold == part for part in np.unique(fold)):
            weights, cuts, _ = _solve(signs[~out], targets[~out], classes, penalty * restraint, direction)
            margins[out] = cuts - (signs[out] @ weights)[:, None]
        return margins

    def surprise(margins: Floats) -> float:
        chances = np.diff(expit(margins), prepend=0, append=1)[np.arange(len(targets)), targets]
        return float(-np.log(chances.clip(1e-3)).sum())

    penalty, margins = min(((p, held_out(p)) for p in _PENALTIES), key=lambda pair: surprise(pair[1]))
    # With few labels the calibration is itself uncertain, so it is held near none.
    sharpness = np.exp(minimize_scalar(lambda s: surprise(margins * np.exp(s)) + 2 * s**2, bounds=(-2, 1)).x)
    weights, cuts, _ = _solve(signs, targets, classes, penalty * restraint, direction)
    return Ordinal(scorer, scale, names, weights * sharpness, cuts * sharpness, signs.mean(0))


ORDINAL = Method(lambda _: Settings(), fit, load, uses_measures=True, quick=True)
