"""Two-step temporal saliency rescaling (Ismail et al. 2020), with gradients.

A step matters by how much masking it changes the saliency map. At the steps that matter most, each
channel is scored in the same way, and the importance is the product.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cogdraw.geometry import Floats
from cogdraw.handwriting.network import FIELD, STRIDE, Network

#: Channels are scored at the steps above this quantile of relevance.
THRESHOLD = 0.55


def _reach(step: int) -> tuple[int, int]:
    """The steps whose gradient can change when this one does: all those that share a last-layer position with it."""
    return STRIDE * -((FIELD - 1 - step) // STRIDE), step // STRIDE * STRIDE + FIELD


def _changes(
    network: Network, loop: Floats, real: NDArray[np.bool_], offset: int, masks: Sequence[tuple[int, slice]]
) -> NDArray[np.float64]:
    """The summed change in saliency for each mask, of a step and its channels.

    The network sees only a few steps at a time, so masks that are far enough apart share one pass.
    """
    free_from: list[int] = []
    passes = []
    for step, _ in masks:
        start, end = _reach(step)
        passes.append(next((index for index, free in enumerate(free_from) if free <= start), len(free_from)))
        free_from[passes[-1] : passes[-1] + 1] = [end]
    masked = np.repeat(loop[None], 1 + len(free_from), 0)
    for (step, channels), index in zip(masks, passes, strict=True):
        masked[1 + index, step, channels] = 0
    saliency = np.abs(network.gradients(masked, offset))
    change = np.abs(saliency[1:] - saliency[0]).sum(2) * real
    return np.array(
        [
            change[index, max(0, _reach(s)[0]) : _reach(s)[1]].sum()
            for (s, _), index in zip(masks, passes, strict=True)
        ],
        float,
    )


def tsr(network: Network, loop: Floats, span: Sequence[int]) -> Floats:
    """From 0 to 1 for each step and channel. The padding is neither masked nor counted."""
    first = max(0, _reach(span[0])[0])
    near = loop[first : _reach(span[1] - 1)[1]]
    steps = np.arange(*span) - first
    real = np.isin(np.arange(len(near)), steps)
    in_time = _changes(network, near, real, first // STRIDE, [(step, slice(0, 2)) for step in steps.tolist()])
    relevant = in_time > np.quantile(in_time, THRESHOLD)
    masks = [(step, slice(channel, channel + 1)) for step in steps[relevant].tolist() for channel in (0, 1)]
    by_channel = _changes(network, near, real, first // STRIDE, masks).reshape(-1, 2)
    importance = np.zeros(loop.shape)
    # Shares, since scaling two values from least to most would always make one of them 0.
    importance[steps[relevant] + first] = (
        in_time[relevant, None] * by_channel / (by_channel.sum(1, keepdims=True) + 1e-30)
    )
    return np.asarray(importance / (importance.max() or 1))
