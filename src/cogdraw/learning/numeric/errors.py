"""How far predicted numbers lie from the labels, beside the errors of always guessing the training mean."""

from dataclasses import dataclass

import numpy as np

from cogdraw.core.geometry import Floats, Indices
from cogdraw.learning.estimate import Estimate

_RESAMPLES = 1000


@dataclass(frozen=True)
class Guesses:
    """One entry for each time a drawing was tested."""

    #: Indices: of the drawing, of the split and of the participant.
    sample: Indices
    split: Indices
    group: Indices
    label: Floats
    #: The prediction, and the low and the high end of its interval.
    predicted: Floats
    #: The mean of the labels that the model was trained on.
    baseline: Floats

    @property
    def drawings(self) -> int:
        return len(np.unique(self.sample))


def _figures(guesses: Guesses, weights: Floats) -> dict[str, float]:
    def mean(values: np.ndarray) -> float:
        return float(np.average(values, weights=weights))

    best, low, high = guesses.predicted.T
    own, plain = best - guesses.label, guesses.baseline - guesses.label
    return {
        "mean_absolute_error": mean(abs(own)),
        "baseline_mean_absolute_error": mean(abs(plain)),
        "absolute_error_saved": mean(abs(plain) - abs(own)),
        "root_mean_square_error": mean(own**2) ** 0.5,
        "baseline_root_mean_square_error": mean(plain**2) ** 0.5,
        "r_squared": 1 - mean(own**2) / (mean(plain**2) or np.nan),
        "within_interval": mean((low <= guesses.label) & (guesses.label <= high)),
    }


def estimates(guesses: Guesses) -> dict[str, Estimate]:
    """A Bayesian bootstrap over participants, so that neither repeat visits nor repeated splits narrow it."""
    rng, groups = np.random.default_rng(0), np.unique(guesses.group, return_inverse=True)[1]
    draws = [
        list(_figures(guesses, rng.exponential(size=groups.max() + 1)[groups]).values())
        for _ in range(_RESAMPLES)
    ]
    lows, highs = np.percentile(draws, [2.5, 97.5], axis=0).tolist()
    return {
        name: Estimate(None, None, None) if np.isnan(value) else Estimate(value, low, high)
        for (name, value), low, high in zip(
            _figures(guesses, np.ones(len(groups))).items(), lows, highs, strict=True
        )
    }


def beats_the_mean(figures: dict[str, Estimate]) -> bool:
    """By squared error, which is what the mean is the best guess for."""
    return (figures["r_squared"].low or 0) > 0
