"""CoMTE (Ates et al. 2021): the fewest channels that, taken from a loop of the other class, change the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from cogdraw.core.geometry import Floats
from cogdraw.handwriting.learning.network import Network

#: A counterfactual must be this probably of the other class.
THRESHOLD = 0.95
#: It differs from the original where they are this far apart, as a share of the usual top speed.
REGION = 0.05
_DISTRACTORS = 2
_SWAPS = np.array([[True, False], [False, True], [True, True]])


@dataclass(frozen=True)
class Counterfactual:
    values: Floats
    #: Whether Vx and whether Vy was replaced.
    swapped: tuple[bool, bool]
    #: Of the other class.
    probability: float
    #: For each step and channel, whether it had to change.
    regions: NDArray[np.bool_]


def distractors(network: Network, loops: Floats, classes: NDArray[np.int_]) -> list[Floats]:
    """For each class, its loops that the network gives to it with the probability that is needed."""
    chances = expit(network.logits(loops))
    return [loops[(classes == target) & (np.abs(chances - target) <= 1 - THRESHOLD)] for target in (0, 1)]


def comte(
    network: Network, loop: Floats, span: Sequence[int], target: int, candidates: Floats, top_speed: float
) -> Counterfactual | None:
    """Towards the class `target`, from its `candidates`. With two channels, every swap is simply tried."""
    if not len(candidates):
        return None
    nearest = candidates[np.argsort(np.square(candidates - loop).sum((1, 2)))[:_DISTRACTORS]]
    trials = np.where(_SWAPS[:, None, None], nearest, loop).reshape(-1, *loop.shape)
    chances = expit(network.logits(trials) * (2 * target - 1))
    swaps = np.repeat(_SWAPS, len(nearest), 0)
    best = int(np.argmin(np.where(chances >= THRESHOLD, swaps.sum(1) - chances, np.inf)))
    if chances[best] < THRESHOLD:
        return None
    regions = np.abs(trials[best] - loop) > REGION * top_speed
    regions[: span[0]] = regions[span[1] :] = False
    return Counterfactual(
        trials[best], (bool(swaps[best, 0]), bool(swaps[best, 1])), float(chances[best]), regions
    )
