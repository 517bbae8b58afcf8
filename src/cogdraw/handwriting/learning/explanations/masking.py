"""How masking one step of a loop changes the network's saliency, for many steps at once.

A step feeds three pooled positions of the first layer, and those feed six outputs of the second. The gradient changes
only where one of their units switches on or off. So the loop goes through once, and each mask is a small correction.
"""

from collections.abc import Sequence

import numpy as np

from cogdraw.core.geometry import Floats, Indices
from cogdraw.handwriting.learning.network import STRIDE, WIDTH, Layer, Network

_POOLED = 3
_FED = _POOLED + WIDTH - 1
#: The steps that those positions see, and that one output of the second layer sees.
_SEEN_BY_FIRST, _SEEN_BY_SECOND = 2 * _POOLED + WIDTH - 1, 3 * WIDTH - 1
#: The outputs that are fed lie within this many pairs, which see this many steps.
_PAIRS = 4
_REACH = 2 * (2 * _PAIRS - 1) + _SEEN_BY_SECOND
#: Steps of rest added at each end, so that no reach passes an edge.
_MARGIN = 6 * STRIDE


def _from(starts: Indices, count: int) -> Indices:
    return starts[:, None] + np.arange(count)


def _paired(outputs: Floats) -> Layer:
    return Layer(outputs[:, ::2], outputs[:, 1::2])


def _in_turn(even: Floats, odd: Floats) -> Floats:
    return np.stack((even, odd), 2).reshape(len(even), -1, even.shape[2])


def _unrolled(kernel: Floats, inputs: int, outputs: int, earlier: int = 0) -> Floats:
    """A convolution as a matrix from some positions to some outputs, which may start earlier."""
    matrix = np.zeros((inputs, kernel.shape[1], outputs, kernel.shape[2]), np.float32)
    for place, output in np.ndindex(inputs, outputs):
        if 0 <= (tap := place + earlier - output) < WIDTH:
            matrix[place, :, output] = kernel[tap]
    return matrix.reshape(inputs * kernel.shape[1], -1)


def _paths(network: Network, first: Layer, outputs: int) -> Floats:
    """The gradient of each unit of the second layer: (output, each step and channel that it sees, filter)."""
    pair = _unrolled(network.kernel_1, WIDTH + 1, 2).reshape(2 * (WIDTH + 1), 2, -1)
    even, odd = first.winners
    of_pooled = even[0, :, None] * pair[:, 0] + odd[0, :, None] * pair[:, 1]
    paths = np.zeros((outputs, 2 * _SEEN_BY_SECOND, len(network.bias_2)), np.float32)
    for tap, kernel in enumerate(network.kernel_2):
        through = of_pooled[tap : tap + outputs].reshape(-1, len(kernel)) @ kernel
        paths[:, 4 * tap : 4 * tap + len(pair)] += through.reshape(outputs, len(pair), -1)
    return paths


class Masking:
    """Only the saliency within `span` is counted."""

    def __init__(self, network: Network, loop: Floats, span: Sequence[int]) -> None:
        self._bias_1 = network.bias_1
        self._to_first = _unrolled(network.kernel_1, _SEEN_BY_FIRST, 2 * _POOLED)
        self._to_second = _unrolled(network.kernel_2, _POOLED, _FED, WIDTH - 1)
        self._loop, self._gradient = np.zeros((2, len(loop) + 2 * _MARGIN, 2), np.float32)
        self._loop[_MARGIN:-_MARGIN], self._gradient[_MARGIN:-_MARGIN] = (
            loop,
            network.gradients(loop[None])[0],
        )
        self._counted = np.zeros(len(self._loop))
        self._counted[_MARGIN + span[0] : _MARGIN + span[1]] = 1
        first, second = network.layers(self._loop[None])
        self._pooled, self._first_on = np.maximum(first.larger[0], 0), _in_turn(*first.winners)[0]
        self._second, self._second_on = _in_turn(*second)[0], _in_turn(*second.winners)[0]
        self._dense = np.zeros_like(self._second)
        self._dense[_MARGIN // 2 :][: 2 * len(network.dense)] = network.dense.repeat(2, 0)
        self._paths = _paths(network, first, len(self._second))

    def changes(self, steps: Indices, kept: Floats) -> Floats:
        """The summed change for each step, when its channels are multiplied by that row of `kept`."""
        count, each, steps = len(steps), np.arange(len(steps))[:, None], steps + _MARGIN
        position = (steps - WIDTH + 1) // 2
        output = (position - WIDTH + 1) // 2 * 2
        paired, fed = _from(output, 2 * _PAIRS), _from(position - WIDTH + 1 - output, _FED)

        masked = self._loop[_from(2 * position, _SEEN_BY_FIRST)]
        masked[each[:, 0], steps - 2 * position] *= kept
        first = _paired(
            (masked.reshape(count, -1) @ self._to_first).reshape(count, 2 * _POOLED, -1) + self._bias_1
        )
        moved = np.maximum(first.larger, 0) - self._pooled[_from(position, _POOLED)]
        second = self._second[paired]
        second[each, fed] += (moved.reshape(count, -1) @ self._to_second).reshape(count, _FED, -1)
        on, dense = _in_turn(*_paired(second).winners), self._dense[paired]

        # Each unit of the second layer that switched adds or takes away its own gradient.
        switched = mask, place, unit = np.nonzero(on != self._second_on[paired])
        own = self._paths[paired[mask, place], :, unit] * (dense[switched] * (2 * on[switched] - 1))[:, None]
        cells = _from(2 * (_REACH * mask + 2 * place), own.shape[1])
        change = (
            np.bincount(cells.ravel(), own.ravel(), count * 2 * _REACH).astype(float).reshape(count, -1, 2)
        )
        # And each of the first layer's, the share of the new gradient that reaches it.
        reaching = ((on * dense)[each, fed].reshape(count, -1) @ self._to_second.T).reshape(moved.shape)
        flips = _in_turn(*first.winners).view(np.int8) - self._first_on[_from(2 * position, 2 * _POOLED)]
        sent = (reaching.repeat(2, 1) * flips).reshape(count, -1) @ self._to_first.T
        change[each, _from(2 * (position - output), _SEEN_BY_FIRST)] += sent.reshape(masked.shape)

        reach = _from(2 * output, _REACH)
        before = self._gradient[reach]
        return np.asarray(
            (np.abs(np.abs(before + change) - np.abs(before)).sum(2) * self._counted[reach]).sum(1)
        )
