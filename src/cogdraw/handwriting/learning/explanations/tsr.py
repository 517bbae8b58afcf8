"""Two-step temporal saliency rescaling (Ismail et al. 2020), with gradients.

A step matters by how much masking it changes the saliency map. At the steps that matter most, each
channel is scored in the same way, and the importance is the product.
"""

from collections.abc import Sequence

import numpy as np

from cogdraw.core.geometry import Floats
from cogdraw.handwriting.learning.explanations.masking import Masking
from cogdraw.handwriting.learning.network import Network

#: Channels are scored at the steps above this quantile of relevance.
THRESHOLD = 0.55


def tsr(network: Network, loop: Floats, span: Sequence[int]) -> Floats:
    """From 0 to 1 for each step and channel. The padding is neither masked nor counted."""
    masking, steps = Masking(network, loop, span), np.arange(*span)
    in_time = masking.changes(steps, np.zeros(2))
    relevant = in_time > np.quantile(in_time, THRESHOLD)
    importance = np.zeros(loop.shape)
    if relevant.any():
        one_kept = np.tile(1 - np.eye(2), (relevant.sum(), 1))
        by_channel = masking.changes(steps[relevant].repeat(2), one_kept).reshape(-1, 2)
        # Shares, since scaling two values from least to most would always make one of them 0.
        shares = by_channel / (by_channel.sum(1, keepdims=True) + 1e-30)
        importance[steps[relevant]] = in_time[relevant, None] * shares
    return np.asarray(importance / (importance.max() or 1))
