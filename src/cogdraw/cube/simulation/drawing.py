"""Straight lines as a hand draws them: bowed, overshot, stopped short, hooked, gone over or shaking."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Points
from cogdraw.simulation import pen


@dataclass(frozen=True)
class Manner:
    """How one person draws. Lengths are shares of the cube's side."""

    bow: float = 0.012
    overshoot: float = 0.05
    gap: float = 0.02
    tremor: float = 0
    #: The chance that a line is gone over again.
    sketchy: float = 0

    @classmethod
    def random(cls, rng: Generator, mess: float) -> "Manner":
        return cls(
            bow=0.006 + 0.022 * mess,
            overshoot=rng.uniform(0.02, 0.05 + 0.12 * mess),
            gap=rng.uniform(0.01, 0.03 + 0.05 * mess),
            tremor=rng.uniform(0.002, 0.01) if rng.random() < 0.15 + 0.4 * mess else 0,
            sketchy=rng.uniform(0.1, 0.9) if rng.random() < 0.1 + 0.5 * mess else 0,
        )


def _end(rng: Generator, end: complex, onward: complex, manner: Manner) -> complex:
    """Where the pen really stops."""
    beyond = pen.pick(rng, {0.0: 4, manner.overshoot: 3, -manner.gap: 2}) * rng.random()
    return end + onward * beyond + pen.scatter(rng, 0.15 * manner.gap)


def _drawn_line(rng: Generator, start: complex, end: complex, manner: Manner) -> list[Points]:
    onward = (end - start) / abs(end - start)
    stroke = pen.line(rng, _end(rng, start, -onward, manner), _end(rng, end, onward, manner), manner.bow)
    strokes = [stroke]
    if rng.random() < 0.12:  # The pen is lifted on the way, and set down a little aside.
        at = int(rng.integers(4, 12))
        strokes = [stroke[: at + 1], stroke[at:] + pen.scatter(rng, 0.008) * np.linspace(1, 0, 16 - at)]
    if rng.random() < 0.15:
        strokes[-1] = np.append(strokes[-1], stroke[-1] + pen.scatter(rng, 0.3 * manner.overshoot))
    for _ in range(rng.binomial(2, manner.sketchy * 0.7)):
        first = int(rng.integers(10))
        strokes.append(
            pen.retraced(rng, stroke[first : first + rng.integers(5, 16)], rng.uniform(0.005, 0.02))
        )
    return strokes


def by_hand(rng: Generator, lines: Points, manner: Manner) -> list[Points]:
    """The strokes of lines given as rows of a start and an end."""
    strokes = [stroke for start, end in lines for stroke in _drawn_line(rng, start, end, manner)]
    if manner.tremor:
        wavelength = rng.uniform(0.08, 0.3)
        strokes = [pen.trembling(rng, stroke, manner.tremor, wavelength) for stroke in strokes]
    return strokes
