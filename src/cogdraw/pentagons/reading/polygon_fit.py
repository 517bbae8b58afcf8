"""A second opinion on whether a figure has five sides, from how well polygons fit its traced line.

The detector sees a small view, in which an overshoot or a bowed side can pass for a corner.
"""

import numpy as np

from cogdraw.core.geometry import Floats, Points

#: Between these, the detector is unsure enough to need it.
UNSURE = (0.03, 0.97)
#: Of `evidence`, in a logistic model. `python -m cogdraw.pentagons.simulation.polygon_fit` fits them.
_WEIGHTS, _INTERCEPT = np.array([0.57, 2.43, -1.7]), -1.57
#: A mean squared miss below this, in squared radii, is the pen's own shake.
_SHAKE = 1e-4


def _misses(outline: Points) -> Floats:
    """The least mean squared distance from the outline to four, five and six straight lines."""
    points = outline[::2] - outline.mean()
    start = int(np.abs(points).argmax())  # The farthest point is surely a corner.
    points = np.concatenate((points[start:], points[: start + 1])) / np.abs(points).mean()
    # Over the stretch from each point to each other.
    count, first, second, spread = (
        total[1:] - total[:-1, None]
        for values in (np.ones(len(points)), points, points**2, np.abs(points) ** 2)
        for total in [np.append(0, values.cumsum())]
    )
    some = np.maximum(count, 1)
    aside = (spread - np.abs(first) ** 2 / some - np.abs(second - first**2 / some)) / 2
    aside = np.where(count > 1, aside, np.inf)
    best = [aside[0]]
    for _ in range(5):
        best.append((best[-1][:, None] + aside).min(0))
    return np.asarray(np.array(best)[3:, -1] / len(points))


def evidence(probability: float, outline: Points) -> Floats:
    """The detector's log odds of a pentagon, and how much a fifth side and a sixth improve the fit."""
    return np.append(np.log(probability / (1 - probability)), -np.diff(np.log(_misses(outline) + _SHAKE)))


def pentagon_probability(by_detector: float, outline: Points) -> float:
    if not UNSURE[0] < by_detector < UNSURE[1]:
        return by_detector
    return float(1 / (1 + np.exp(-_WEIGHTS @ evidence(by_detector, outline) - _INTERCEPT)))
