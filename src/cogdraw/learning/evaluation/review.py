"""What each threshold for review would cost and catch, and whether the confidence means what it says."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import betaincinv

from cogdraw.learning.evaluation.metrics import Outcomes

#: 0 sends nothing to review.
_THRESHOLDS = (0, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_BAND_EDGES = (0, 0.6, 0.8, 0.9, 0.95, 1)


@dataclass(frozen=True)
class Threshold:
    review_below: float
    sent_to_review: float
    #: The share of all errors that goes to review. None if there are none.
    errors_caught: float | None
    #: The share of the other drawings that is wrong, with its 95% interval. None if all go to review.
    wrong: float | None
    wrong_low: float | None
    wrong_high: float | None
    #: How many drawings that share is of.
    drawings_left: int


@dataclass(frozen=True)
class Band:
    """The scores whose confidence is at least `start`, and less than `end` unless that is 1."""

    start: float
    end: float
    drawings: int
    #: The mean confidence, and the share that is right with its 95% interval.
    confidence: float
    right: float
    right_low: float
    right_high: float


@dataclass(frozen=True)
class Review:
    #: The threshold in force.
    review_below: float
    thresholds: tuple[Threshold, ...]
    calibration: tuple[Band, ...]
    #: The distance from confidence to the share right, averaged over the bands by their size.
    calibration_error: float | None


def _share_right(outcomes: Outcomes) -> tuple[float, float, float]:
    """With Jeffreys' interval. Each person counts once in it, however often they drew or were tested."""
    share, people = float(outcomes.right.mean()), len(np.unique(outcomes.group))
    low, high = betaincinv(share * people + 0.5, (1 - share) * people + 0.5, [0.025, 0.975]).tolist()
    return share, min(low, share), max(high, share)


def _threshold(outcomes: Outcomes, below: float) -> Threshold:
    sent, errors = outcomes.confidence < below, ~outcomes.right
    caught = float(sent[errors].mean()) if errors.any() else None
    if sent.all():
        return Threshold(below, 1.0, caught, None, None, None, 0)
    right, low, high = _share_right(outcomes[~sent])
    return Threshold(
        below, float(sent.mean()), caught, 1 - right, 1 - high, 1 - low, outcomes[~sent].drawings
    )


def review_of(outcomes: Outcomes) -> Review | None:
    """None for scores that come with no confidence, as a person's do."""
    if np.isnan(outcomes.confidence).all():
        return None
    thresholds = tuple(_threshold(outcomes, below) for below in sorted({*_THRESHOLDS, outcomes.review_below}))
    scored = outcomes[outcomes.predicted < len(outcomes.classes)]
    place, bands, gaps = np.digitize(scored.confidence, _BAND_EDGES[1:-1]), [], []
    for index, (start, end) in enumerate(pairwise(_BAND_EDGES)):
        if (place == index).any():
            some = scored[place == index]
            bands.append(Band(start, end, some.drawings, float(some.confidence.mean()), *_share_right(some)))
            gaps.append(abs(some.confidence.sum() - some.right.sum()) / len(place))
    return Review(outcomes.review_below, thresholds, tuple(bands), float(sum(gaps)) if gaps else None)
