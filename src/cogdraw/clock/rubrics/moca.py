"""The three clock points of the Montreal Cognitive Assessment."""

from cogdraw.clock.faults import ClockFaults
from cogdraw.core.fault import Faults
from cogdraw.core.scale import Scale, Verdict


def _point_unless(faults: Faults) -> Verdict:
    return Verdict(0 if faults else 1, faults)


def contour(f: ClockFaults) -> Verdict:
    """A closed circle or square, with at most minor distortion or a slight fault of closure."""
    if f.face.printed:
        return Verdict(None, f.face.printed)
    return _point_unless(f.face.flawed or f.face.absent)


def numbers(f: ClockFaults) -> Verdict:
    """All twelve and no more, in order, in about the right quadrants, all inside or all outside."""
    return _point_unless(f.numerals.ring_broken + f.numerals.astride)


def hands(f: ClockFaults) -> Verdict:
    """Two, showing the time, the hour hand clearly shorter, meeting near the centre."""
    return _point_unless(f.hands.miscounted + f.hands.time_wrong + f.hands.lengths_wrong + f.hands.not_joined)


MOCA = Scale(
    "moca_clock",
    "MoCA clock",
    (0, 1, 2, 3),
    parts=(
        Scale("moca_contour", "MoCA contour", (0, 1), contour),
        Scale("moca_numbers", "MoCA numbers", (0, 1), numbers),
        Scale("moca_hands", "MoCA hands", (0, 1), hands),
    ),
    rated=False,
)
