"""The three clock points of the Montreal Cognitive Assessment."""

from cogdraw.clock.rubrics.faults import ClockFaults
from cogdraw.core.fault import Faults
from cogdraw.core.scale import Scale, Verdict


def _point_unless(faults: Faults) -> Verdict:
    return Verdict(0 if faults else 1, faults)


def contour(f: ClockFaults) -> Verdict:
    """A closed face, with at most minor distortion or a slight fault of closure."""
    if f.face_printed:
        return Verdict(None, f.face_printed)
    return _point_unless(f.face_flawed or f.face_absent)


def numbers(f: ClockFaults) -> Verdict:
    """All twelve and no more, in order, in about the right quadrants, all inside or all outside."""
    return _point_unless(f.ring_broken + f.numerals_astride)


def hands(f: ClockFaults) -> Verdict:
    """Two, showing the time, the hour hand clearly shorter, meeting near the centre."""
    lengths = f.lengths_reversed + f.lengths_alike
    return _point_unless(f.hands_miscounted + f.time_wrong + lengths + f.hands_not_joined)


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
