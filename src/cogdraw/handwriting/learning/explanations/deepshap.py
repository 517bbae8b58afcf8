"""DeepSHAP (Lundberg and Lee 2017): DeepLIFT's rescale rule, averaged over background loops."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from cogdraw.core.geometry import Floats
from cogdraw.handwriting.learning.network import Layer, Network, Shares


def _slope(rise: Floats, run: Floats, where_flat: Floats) -> Floats:
    return np.asarray(
        np.divide(
            rise, run, out=np.broadcast_to(where_flat, run.shape).astype(np.float32), where=np.abs(run) > 1e-7
        )
    )


def _through_relu(own: Floats, others: Floats) -> Floats:
    return _slope(np.maximum(own, 0) - np.maximum(others, 0), own - others, np.asarray(own > 0, np.float32))


def _shares(own: Layer, others: Layer) -> Shares:
    """Pooling is max(a, b) = b + relu(a - b), so the one rule covers it, and nothing is lost on the way."""
    passed, to_even = (
        _through_relu(own.larger, others.larger),
        _through_relu(own.even - own.odd, others.even - others.odd),
    )
    return passed * to_even, passed * (1 - to_even)


def deep_shap(
    network: Network, loop: Floats, span: Sequence[int], background: Floats
) -> tuple[Floats, float]:
    """Each value's share of the loop's probability, and the base that the shares add up from.

    The background is given this loop's padding, so that the padding gets no share.
    """
    others = np.zeros_like(background)
    others[:, span[0] : span[1]] = background[:, span[0] : span[1]]
    own_layers, other_layers = network.layers(loop[None]), network.layers(others)
    own_logit, logits = network.logits_of(own_layers[1]), network.logits_of(other_layers[1])
    chance, chances = expit(own_logit), expit(logits)
    first, second = map(_shares, own_layers, other_layers)
    multipliers = (
        network.back(first, second, len(loop))
        * _slope(chance - chances, own_logit - logits, chance * (1 - chance))[:, None, None]
    )
    return (multipliers * (loop - others)).mean(0), float(chances.mean())
