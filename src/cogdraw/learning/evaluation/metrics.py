"""Agreement between predictions and labels, with 95% intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cogdraw.core.geometry import Floats, Indices
from cogdraw.core.reporting import REVIEW_BELOW
from cogdraw.learning.dataset import Label
from cogdraw.learning.estimate import Estimate

NAMES = (
    "accuracy",
    "balanced_accuracy",
    "precision",
    "recall",
    "specificity",
    "f1",
    "auroc",
    "weighted_kappa",
)
_RESAMPLES = 1000


@dataclass(frozen=True)
class Outcomes:
    """One entry for each time a drawing was tested."""

    classes: tuple[Label, ...]
    #: Indices: of the drawing, of the split, of the participant, of the label's class and of the
    #: predicted class. That is `len(classes)` where no score was given, which counts as wrong.
    sample: Indices
    split: Indices
    group: Indices
    truth: Indices
    predicted: Indices
    #: For each cut between two classes, something that rises with the odds of lying above it.
    ranking: Floats
    #: The probability of the predicted class, or NaN if the scorer gives none.
    probability: Floats
    #: What the threshold for review is applied to: 0 where no score was given, and NaN for a person's score.
    confidence: Floats
    review_below: float = REVIEW_BELOW
    #: The probability of every class, for a model that gives them. NaN where it gave no score.
    probabilities: Floats | None = None

    def __getitem__(self, chosen: NDArray[np.bool_]) -> "Outcomes":
        return Outcomes(
            self.classes,
            self.sample[chosen],
            self.split[chosen],
            self.group[chosen],
            self.truth[chosen],
            self.predicted[chosen],
            self.ranking[chosen],
            self.probability[chosen],
            self.confidence[chosen],
            self.review_below,
            None if self.probabilities is None else self.probabilities[chosen],
        )

    @property
    def drawings(self) -> int:
        """Each counts once, however often it was tested."""
        return len(np.unique(self.sample))

    @property
    def reviewed(self) -> NDArray[np.bool_]:
        return self.confidence < self.review_below

    @property
    def right(self) -> NDArray[np.bool_]:
        return np.asarray(self.truth == self.predicted)

    def confusion(self, weights: Floats | None = None) -> Floats:
        """Labels down, predictions across, and a last column for no score."""
        count = len(self.classes)
        cells = np.bincount(self.truth * (count + 1) + self.predicted, weights, count * (count + 1))
        return cells.reshape(count, count + 1).astype(float)


def _ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(np.divide(part, whole, out=np.zeros_like(part), where=whole > 0))


def _kappa(confusion: Floats, classes: tuple[Label, ...]) -> float:
    """Quadratic weights on the scores themselves, over the drawings that got one."""
    scored = confusion[:, :-1]
    places = np.array([label if isinstance(label, int) else index for index, label in enumerate(classes)])
    costs = (places[:, None] - places) ** 2 if isinstance(classes[0], int) else 1 - np.eye(len(classes))
    by_chance = (np.outer(scored.sum(1), scored.sum(0)) * costs).sum()
    return float(1 - (scored * costs).sum() * scored.sum() / by_chance) if by_chance else np.nan


def _from_confusion(confusion: Floats, classes: tuple[Label, ...]) -> dict[str, float]:
    hits, labelled, predicted = confusion.diagonal(), confusion.sum(1), confusion.sum(0)[:-1]
    total = labelled.sum()
    recall, precision = _ratio(hits, labelled), _ratio(hits, predicted)
    specificity = 1 - _ratio(predicted - hits, total - labelled)
    # With two classes the figures are the higher one's; with more, the mean weighted by class size.
    share = labelled / total
    if len(classes) == 2:
        share, specificity = np.array([0, 1]), np.array([0, recall[0]])
    figures = {
        "accuracy": hits.sum() / total,
        "balanced_accuracy": recall[labelled > 0].mean(),
        "precision": precision @ share,
        "recall": recall @ share,
        "specificity": specificity @ share,
        "f1": _ratio(2 * hits, labelled + predicted) @ share,
        "weighted_kappa": _kappa(confusion, classes),
    }
    if (labelled > 0).sum() < 2:  # These would only say which class is absent.
        figures |= dict.fromkeys(("precision", "recall", "specificity", "f1", "weighted_kappa"), np.nan)
    return {name: float(value) for name, value in figures.items()}


class Roc:
    """The ROC curve at one cut between classes, for any weighting of the drawings."""

    def __init__(self, outcomes: Outcomes, cut: int) -> None:
        self._above = outcomes.truth > cut
        self._levels = np.unique(-outcomes.ranking[:, cut], return_inverse=True)[1]
        self.defined = bool(self._above.any() and not self._above.all())

    def curve(self, weights: Floats) -> tuple[Floats, Floats]:
        """False and true positive rates."""
        false, true = (
            np.append(0, np.bincount(self._levels, weights * side).cumsum())
            for side in (~self._above, self._above)
        )
        return false / false[-1], true / true[-1]

    def area(self, weights: Floats) -> float:
        false, true = self.curve(weights)
        return float(np.trapezoid(true, false))


def _rocs(outcomes: Outcomes) -> list[Roc]:
    # A class that no label has would only repeat a cut.
    cuts = np.unique(outcomes.truth)[:-1]
    return [Roc(outcomes, int(cut)) for cut in cuts]


def figures(outcomes: Outcomes) -> dict[str, float]:
    """NaN where the data cannot give the figure. AUROC is the mean over the cuts between classes."""
    areas = [roc.area(np.ones(len(outcomes.truth))) for roc in _rocs(outcomes)]
    found = _from_confusion(outcomes.confusion(), outcomes.classes) | {
        "auroc": float(np.mean(areas or np.nan))
    }
    return {name: found[name] for name in NAMES}


def estimates(outcomes: Outcomes) -> dict[str, Estimate]:
    """A Bayesian bootstrap over participants, so that neither repeat visits nor repeated splits narrow it.

    Each resample adds, on average, half a right and half a wrong drawing, so that 20 of 20 is not
    reported as certain.
    """
    rng, rocs, count = np.random.default_rng(0), _rocs(outcomes), len(outcomes.classes)
    _, groups = np.unique(outcomes.group, return_inverse=True)
    present = (outcomes.confusion().sum(1) > 0)[:, None]
    prior = np.where(np.eye(count, count + 1), 1, np.arange(count + 1) < count) * present
    prior = np.where(np.eye(count, count + 1), prior, prior / max(count - 1, 1)) * 0.5 / present.sum()
    repeats = len(groups) / len(np.unique(outcomes.sample))
    draws = []
    for _ in range(_RESAMPLES):
        weights = rng.exponential(size=groups.max() + 1)[groups] / repeats
        found = _from_confusion(outcomes.confusion(weights) + rng.gamma(prior), outcomes.classes)
        doubt = rng.gamma(0.5) / weights.sum()
        found["auroc"] = float(
            np.mean([(roc.area(weights) + doubt / 2) / (1 + doubt) for roc in rocs] or np.nan)
        )
        draws.append([found[name] for name in NAMES])
    lows, highs = np.percentile(draws, [2.5, 97.5], axis=0)
    return {
        name: Estimate(None, None, None)
        if np.isnan(value + low)
        else Estimate(value, min(float(low), value), max(float(high), value))
        for (name, value), low, high in zip(figures(outcomes).items(), lows, highs, strict=True)
    }
