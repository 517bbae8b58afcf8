"""The paper's network at inference, in NumPy, with the backward pass that its explanations need.

Two convolutions of width 4 (128 and 64 filters), each with ReLU and pooling by 2, then one sigmoid unit.
Loops are arrays of (count, time, Vx and Vy).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cogdraw.core.geometry import Floats

WIDTH, FILTERS = 4, (128, 64)
#: Each of the last layer's positions is this many steps on from the last.
STRIDE = 4
_CHUNK = 32
#: In the padding both outputs of a pair are equal, and rounding must not choose between them.
_TIE = 1e-6


def positions(steps: int) -> int:
    """The length of the last layer for loops of this many steps."""
    return ((steps - WIDTH + 1) // 2 - WIDTH + 1) // 2


class Layer(NamedTuple):
    """A convolution's outputs at even and at odd times, which pooling then pairs."""

    even: Floats
    odd: Floats

    @property
    def larger(self) -> Floats:
        return np.asarray(np.maximum(self.even, self.odd))

    @property
    def winners(self) -> "Shares":
        """Which outputs get through ReLU and pooling."""
        wins = self.even + _TIE >= self.odd
        return wins & (self.even > 0), ~wins & (self.odd > 0)  # type: ignore[return-value]


#: For one layer: the share of the pooled output's change that goes to its even and to its odd input.
Shares = tuple[Floats, Floats]


def _convolved(inputs: Floats, kernel: Floats, bias: Floats) -> Layer:
    count, steps, channels = inputs.shape
    pairs = (steps - WIDTH + 1) // 2
    windows = np.lib.stride_tricks.sliding_window_view(inputs.reshape(count, -1), WIDTH * channels, 1)[
        :, ::channels
    ]
    flat = kernel.reshape(WIDTH * channels, -1)
    even, odd = ((windows[:, start : 2 * pairs : 2].reshape(count * pairs, -1) @ flat) for start in (0, 1))
    even += bias
    odd += bias
    return Layer(even.reshape(count, pairs, -1), odd.reshape(count, pairs, -1))


def _sent_back(pooled: Floats, shares: Shares, kernel: Floats, steps: int) -> Floats:
    count, pairs, _ = shares[0].shape
    back = np.zeros((count, steps, kernel.shape[1]), np.float32)
    flat = kernel.reshape(-1, kernel.shape[2]).T
    for start, share in enumerate(shares):
        spread = ((pooled * share).reshape(count * pairs, -1) @ flat).reshape(count, pairs, WIDTH, -1)
        for tap in range(WIDTH):
            back[:, start + tap : start + tap + 2 * pairs : 2] += spread[:, :, tap]
    return back


@dataclass(frozen=True)
class Network:
    #: Kernels are (width, inputs, outputs), and `dense` is (positions, filters).
    kernel_1: Floats
    bias_1: Floats
    kernel_2: Floats
    bias_2: Floats
    dense: Floats
    dense_bias: Floats

    def layers(self, loops: Floats) -> tuple[Layer, Layer]:
        first = _convolved(np.ascontiguousarray(loops, np.float32), self.kernel_1, self.bias_1)
        return first, _convolved(np.maximum(first.larger, 0), self.kernel_2, self.bias_2)

    def logits_of(self, last: Layer) -> Floats:
        return np.asarray(
            np.maximum(last.larger, 0).reshape(len(last.even), -1) @ self.dense.ravel() + self.dense_bias
        )

    def logits(self, loops: Floats) -> Floats:
        """The log odds of the higher class."""
        return np.concatenate(
            [self.logits_of(self.layers(loops[s : s + _CHUNK])[1]) for s in range(0, len(loops), _CHUNK)]
        )

    def back(self, first: Shares, second: Shares, steps: int) -> Floats:
        """From the logit to each input."""
        return _sent_back(
            _sent_back(self.dense, second, self.kernel_2, first[0].shape[1]), first, self.kernel_1, steps
        )

    def gradients(self, loops: Floats) -> Floats:
        first, second = self.layers(loops)
        return self.back(first.winners, second.winners, loops.shape[1])
