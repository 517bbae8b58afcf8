"""Shulman's scale, from 5 (normal) down to 0, as Raksasat et al. (2023) use it."""

from cogdraw.clock.rubrics.faults import ClockFaults
from cogdraw.core.scale import Scale, Verdict, first_that_applies


def shulman(f: ClockFaults) -> Verdict:
    """The gravest kind of fault sets the score."""
    spatial = f.spacing_uneven + f.numerals_outside + f.layout_odd + f.numerals_astride
    levels = {
        # Nothing that resembles a clock.
        0: f.no_numerals if f.hands < 2 or f.face_absent or f.face_flawed else (),
        # Severe disorganisation.
        1: f.no_ordered_ring,
        # Moderate disorganisation.
        2: f.ring_broken,
        # Layout good, time wrong.
        3: f.hands_miscounted + f.time_wrong + f.lengths_reversed,
        # Minor spatial faults.
        4: spatial + f.lengths_alike + f.hands_not_joined + (f.face_absent or f.face_flawed),
    }
    return first_that_applies(levels, otherwise=5)


SHULMAN = Scale("shulman", "Shulman", (0, 1, 2, 3, 4, 5), shulman, reversed_sum=6)
