"""The clock item of the Mini-Cog."""

from cogdraw.clock.faults import ClockFaults
from cogdraw.core.scale import Scale, Verdict


def minicog(f: ClockFaults) -> Verdict:
    """2 for all twelve numerals in order and about in place, with hands at the time. Length is not scored."""
    faults = f.numerals.ring_broken + f.hands.miscounted + f.hands.time_wrong
    return Verdict(0 if faults else 2, faults)


MINICOG = Scale("minicog_clock", "Mini-Cog", (0, 2), minicog)
