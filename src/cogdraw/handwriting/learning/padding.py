"""Loops as the network takes them: Vx and Vy, centred in one length and padded with zeros."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cogdraw.core.geometry import Floats
from cogdraw.core.result import Result
from cogdraw.handwriting.learning.features import writing_of

#: The length holds this share of the training loops whole, within these bounds. A longer loop keeps its middle.
_WHOLE_SHARE, _SHORTEST, _LONGEST = 0.98, 32, 400


@dataclass(frozen=True)
class Loops:
    #: (count, time, Vx and Vy).
    values: Floats
    #: For each loop: where it starts and ends in `values`, its recording, and its index there.
    spans: NDArray[np.int_]
    owner: NDArray[np.int_]
    index: NDArray[np.int_]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, chosen: NDArray[np.int_]) -> "Loops":
        return Loops(self.values[chosen], self.spans[chosen], self.owner[chosen], self.index[chosen])

    def at_most(self, each: int, rng: np.random.Generator) -> NDArray[np.int_]:
        """A random choice of up to `each` loops from every recording, shuffled."""
        order = rng.permutation(len(self))
        by_owner = order[np.argsort(self.owner[order], kind="stable")]
        rank = np.arange(len(self)) - np.searchsorted(self.owner[by_owner], self.owner[by_owner])
        return rng.permutation(by_owner[rank < each])


@dataclass(frozen=True)
class Padding:
    steps: int
    #: What Vx and Vy are divided by. Nothing is subtracted, so that the padding stays a pen at rest.
    scales: Sequence[float]

    @classmethod
    def fitted_to(cls, results: Sequence[Result], normalise: bool) -> "Padding":
        written = [writing_of(result) for result in results]
        lengths = np.concatenate([writing.cuts.end - writing.cuts.start for writing, _ in written])
        velocity = np.concatenate([writing.motion.velocity * unit for writing, unit in written])
        scales = [float(np.percentile(np.abs(part), 99.5)) or 1 for part in (velocity.real, velocity.imag)]
        return cls(
            int(np.clip(np.quantile(lengths, _WHOLE_SHARE), _SHORTEST, _LONGEST)),
            scales if normalise else [1, 1],
        )

    def loops_of(self, results: Sequence[Result]) -> Loops:
        written = [writing_of(result) for result in results]
        places = np.array(
            [(owner, index) for owner, (writing, _) in enumerate(written) for index in range(len(writing))]
        )
        values, spans = np.zeros((len(places), self.steps), np.complex64), np.zeros((len(places), 2), int)
        for row, (owner, index) in enumerate(places):
            kept = self.middle(written[owner][0].velocity_of(index)) * written[owner][1]
            start = (self.steps - len(kept)) // 2
            values[row, start : start + len(kept)], spans[row] = kept, (start, start + len(kept))
        scaled = np.asarray(np.stack((values.real, values.imag), axis=-1) / self.scales, np.float32)
        return Loops(scaled, spans, places[:, 0], places[:, 1])

    def middle(self, along_loop: NDArray[np.complexfloating]) -> NDArray[np.complexfloating]:
        return along_loop[max(0, (len(along_loop) - self.steps) // 2) :][: self.steps]
