"""The clock item of the Mini-Cog."""

from cogdraw.clock.rubrics.faults import Faults
from cogdraw.core.result import Score


def minicog(f: Faults) -> Score:
    """2 for all twelve numerals in order and about in place, with hands at the time. Length is not scored."""
    numerals = (
        f.numerals_miscounted + f.numerals_out_of_order + f.numerals_anticlockwise + f.numerals_misplaced
    )
    reasons = numerals + f.hands_miscounted + f.time_wrong
    return Score("Mini-Cog", 0 if reasons else 2, 2, reasons)
