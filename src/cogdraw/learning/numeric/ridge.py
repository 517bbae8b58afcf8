"""Ridge regression on standardised measures, whose weights are held near a common value instead of near zero.

A few dozen people cannot settle a weight for each of a hundred measures. But every sign rises with impairment, so
their average can be weighed as one measure. Cross-validation decides how far each weight may stray from that.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from cogdraw.core.geometry import Floats, Indices
from cogdraw.learning.standard import means_and_spreads, standardised

#: The share of true values that an interval should hold.
COVERAGE = 0.9
#: The variance that is expected of the average sign, and of all single measures together, beside noise of 1.
_OF_THE_AVERAGE, _OF_EACH = (0.01, 1.0), (0.01, 0.1, 0.3, 1.0, 3.0, 30.0)
_FOLDS = 10
#: In standard deviations, so that a sign that one training drawing showed cannot decide a prediction.
_FARTHEST = 4


@dataclass(frozen=True)
class Ridge:
    #: For each measure. One that is missing counts as its `centre`.
    centre: Floats
    spread: Floats
    weights: Floats
    #: The mean, lowest and highest of the training labels. Nothing beyond them is predicted.
    labels: Floats
    #: What to add to a prediction for the ends of its interval.
    reach: Floats

    def contributions(self, measures: Floats) -> Floats:
        return standardised(measures, self.centre, self.spread, _FARTHEST) * self.weights

    def predict(self, measures: Floats) -> Floats:
        """For each row: the prediction, and the low and the high end of its interval."""
        mean, lowest, highest = self.labels
        best = np.clip(mean + self.contributions(measures).sum(1), lowest, highest)
        return np.asarray(np.clip(best[:, None] + np.append(0, self.reach), lowest, highest))


def _candidates(measures: Floats, signs: int, labels: Floats) -> list[Ridge]:
    """One for each restraint."""
    centre, spread = means_and_spreads(measures)
    x, count = standardised(measures, centre, spread, _FARTHEST), measures.shape[1]
    average = (np.arange(count) < signs) / (x[:, :signs].sum(1).std() or np.inf)
    gram, moment = x.T @ x, x.T @ (labels - labels.mean())
    known_labels, found = np.array([labels.mean(), labels.min(), labels.max()]), []
    for shared, own in product(_OF_THE_AVERAGE, _OF_EACH):
        prior = shared * np.outer(average, average) + own * np.eye(count) / count
        weights = np.linalg.solve(prior @ gram + np.eye(count), prior @ moment)
        found.append(Ridge(centre, spread, weights, known_labels, np.zeros(2)))
    return found


def fit(measures: Floats, signs: int, labels: Floats, groups: Indices, seed: int) -> Ridge:
    """The first `signs` measures rise with impairment. The restraint and the interval come from held-out groups."""
    people = np.unique(groups, return_inverse=True)[1]
    fold = np.random.default_rng(seed).permutation(people.max() + 1)[people] % _FOLDS
    errors = np.zeros((len(_OF_THE_AVERAGE) * len(_OF_EACH), len(labels)))
    for out in (fold == part for part in np.unique(fold)):
        for own, candidate in zip(errors, _candidates(measures[~out], signs, labels[~out]), strict=True):
            own[out] = labels[out] - candidate.predict(measures[out])[:, 0]
    best = int((errors**2).sum(1).argmin())
    # This kind of quantile is the one that a new error falls below as often as it says.
    low, high = np.quantile(errors[best], [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2], method="weibull")
    whole = _candidates(measures, signs, labels)[best]
    return Ridge(
        whole.centre, whole.spread, whole.weights, whole.labels, np.array([min(low, 0), max(high, 0)])
    )
