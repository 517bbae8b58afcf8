"""Shulman's scale, from 5 (normal) down to 0, as Raksasat et al. (2023) use it."""

from cogdraw.clock.rubrics.faults import Faults
from cogdraw.core.result import Score


def shulman(f: Faults) -> Score:
    """The gravest kind of fault sets the score."""
    levels = {
        # Nothing that resembles a clock.
        0: f.no_numerals if f.hands < 2 or f.face_absent or f.face_flawed else (),
        # Severe disorganisation.
        1: f.no_ordered_ring,
        # Moderate disorganisation.
        2: f.numerals_miscounted + f.numerals_out_of_order + f.numerals_anticlockwise + f.numerals_misplaced,
        # Layout good, time wrong.
        3: f.hands_miscounted + f.time_wrong + f.lengths_reversed,
        # Minor spatial faults.
        4: f.spacing_uneven
        + f.layout_odd
        + f.numerals_astride
        + f.lengths_alike
        + f.hands_not_joined
        + (f.face_absent or f.face_flawed),
    }
    points = min((level for level, reasons in levels.items() if reasons), default=5)
    return Score("Shulman", points, 5, levels.get(points, ()))
