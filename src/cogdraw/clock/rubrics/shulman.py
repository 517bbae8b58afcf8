"""Shulman's scale, from 5 (normal) down to 0, as Raksasat et al. (2023) use it."""

from cogdraw.clock.faults import ClockFaults
from cogdraw.core.scale import Scale, Verdict, first_that_applies


def shulman(f: ClockFaults) -> Verdict:
    """The gravest kind of fault sets the score."""
    spatial = f.numerals.uneven + f.numerals.outside + f.numerals.layout_odd + f.numerals.astride
    ringless = f.numerals.hardly_any if f.numerals.no_ordered_ring else ()
    levels = {
        # Nothing that resembles a clock.
        0: ringless if f.hands.count != 2 or f.face.absent or f.face.flawed else (),
        # Severe disorganisation.
        1: f.numerals.no_ordered_ring,
        # Moderate disorganisation.
        2: f.numerals.ring_broken,
        # Layout good, time wrong.
        3: f.hands.miscounted + f.hands.time_wrong + f.hands.lengths_reversed,
        # Minor spatial faults.
        4: spatial + f.hands.lengths_alike + f.hands.not_joined + (f.face.absent or f.face.flawed),
    }
    return first_that_applies(levels, otherwise=5)


SHULMAN = Scale("shulman", "Shulman", (0, 1, 2, 3, 4, 5), shulman, reversed_sum=6)
