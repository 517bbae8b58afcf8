"""The three clock points of the Montreal Cognitive Assessment."""

from cogdraw.clock.rubrics.faults import PRINTED_FACE, Faults, Reasons
from cogdraw.core.result import Score


def _point(name: str, reasons: Reasons) -> Score:
    return Score(f"MoCA {name}", 0 if reasons else 1, 1, reasons)


def contour(f: Faults) -> Score:
    """A closed face, with at most minor distortion or a slight fault of closure."""
    if f.face_printed:
        return Score("MoCA contour", None, 1, (PRINTED_FACE,))
    return _point("contour", f.face_flawed or f.face_absent)


def numbers(f: Faults) -> Score:
    """All twelve and no more, in order, in about the right quadrants, all inside or all outside."""
    order = f.numerals_out_of_order + f.numerals_anticlockwise
    return _point("numbers", f.numerals_miscounted + order + f.numerals_misplaced + f.numerals_astride)


def hands(f: Faults) -> Score:
    """Two, showing the time, the hour hand clearly shorter, meeting near the centre."""
    lengths = f.lengths_reversed + f.lengths_alike
    return _point("hands", f.hands_miscounted + f.time_wrong + lengths + f.hands_not_joined)
