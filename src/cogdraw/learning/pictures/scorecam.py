"""Score-CAM (Wang et al. 2020): weigh each feature map by the class score of the picture seen through it.

In full that is one pass of the network for each map. But the maps are small and many are alike, and
the weights are a softmax, so few of them matter. A share of them are run, chosen in rounds by how much
they could add to the picture, and the others' scores are interpolated between those.
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

from cogdraw.core.geometry import Floats

#: The share of the maps that are run, and the least number.
_SHARE, _AT_LEAST = 1 / 7, 48
_ROUNDS = 6
_NOISE = 0.01


def _stretching(cells: int, side_px: int) -> Floats:
    """The matrix of bilinear enlargement along one axis, corner to corner."""
    places = np.linspace(0, cells - 1, side_px)[:, None]
    return np.asarray(np.maximum(0, 1 - np.abs(places - np.arange(cells))), np.float32)


def _interpolated(kernel: Floats, run: list[int], scores: Floats) -> tuple[Floats, Floats]:
    """Every mask's score and its spread, by Gaussian-process regression on those that were run."""
    mixing = np.linalg.solve(kernel[np.ix_(run, run)] + _NOISE * np.eye(len(run)), kernel[run])
    expected = scores.mean() + (scores - scores.mean()) @ mixing
    spread = 2 * scores.std() * np.sqrt(np.maximum(0, kernel.diagonal() - (mixing * kernel[run]).sum(0)))
    expected[run], spread[run] = scores, 0
    return expected, spread


def score_cam(
    picture: Floats, features: Floats, scores_of: Callable[[Floats], Floats], exact: bool = False
) -> Floats:
    """The map, from 0 to 1 and of the size of one of `features` (channels, rows, columns).

    `scores_of` gives the class's logit for each of a batch of pictures shaped like `picture`.
    """
    flat = features.reshape(len(features), -1)
    masks = (flat - flat.min(1, keepdims=True)) / (np.ptp(flat, axis=1, keepdims=True) + 1e-8)
    down, across = (
        _stretching(cells, side) for cells, side in zip(features.shape[1:], picture.shape[1:], strict=True)
    )

    def run_masks(chosen: list[int]) -> Floats:
        batches = (
            masks[chosen[start : start + 16]].reshape(-1, *features.shape[1:])
            for start in range(0, len(chosen), 16)
        )
        return np.concatenate([scores_of(picture * (down @ batch @ across.T)[:, None]) for batch in batches])

    budget = max(_AT_LEAST, int(_SHARE * len(masks)))
    if exact or budget >= len(masks):
        expected = run_masks(list(range(len(masks))))
    else:
        apart = cdist(masks, masks)
        kernel = np.exp(-apart / (2 * apart.mean() + 1e-9))
        strength = np.linalg.norm(flat, axis=1)
        run: list[int] = []
        scores, promise = np.empty(0), strength
        for _ in range(_ROUNDS):
            fresh = [index for index in np.argsort(-promise).tolist() if index not in run][
                : budget // _ROUNDS
            ]
            run, scores = run + fresh, np.append(scores, run_masks(fresh))
            expected, spread = _interpolated(kernel, run, scores)
            promise = strength * softmax(expected + spread) * spread
    heat = np.maximum(softmax(expected) @ flat, 0)
    return np.asarray(((heat - heat.min()) / (np.ptp(heat) + 1e-12)).reshape(features.shape[1:]), np.float32)
