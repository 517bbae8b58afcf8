"""Rouleau's scale: 2 points for the face, 4 for the numerals and 4 for the hands."""

from cogdraw.clock.faults import ClockFaults
from cogdraw.core.scale import Scale, Verdict, first_that_applies


def face(f: ClockFaults) -> Verdict:
    if f.face.printed:
        return Verdict(None, f.face.printed)
    return first_that_applies({0: f.face.absent, 1: f.face.flawed}, otherwise=2)


def numerals(f: ClockFaults) -> Verdict:
    """The published examples of gross distortion are neglect of one side, and numerals outside the face."""
    gross = f.numerals.misplaced + f.numerals.out_of_order + f.numerals.one_sided + f.numerals.outside
    levels = {
        0: f.numerals.hardly_any,
        1: f.numerals.miscounted + gross if f.numerals.miscounted and gross else (),
        2: f.numerals.miscounted + f.numerals.anticlockwise + gross or f.numerals.no_ordered_ring,
        3: f.numerals.uneven + f.numerals.astride,
    }
    return first_that_applies(levels, otherwise=4)


def hands(f: ClockFaults) -> Verdict:
    major = () if f.hands.error_is_slight else f.hands.time_wrong
    two_poor = major + f.hands.not_joined if major and f.hands.not_joined else ()
    levels = {
        # None, or perseverated. A third may be a second hand, or a correction.
        0: f.hands.miscounted if f.hands.count == 0 or f.hands.count > 3 else (),
        1: f.hands.miscounted if f.hands.count == 1 else two_poor,
        2: f.hands.miscounted + major,
        3: f.hands.time_wrong + f.hands.lengths_wrong + f.hands.not_joined,
    }
    return first_that_applies(levels, otherwise=4)


ROULEAU = Scale(
    "rouleau",
    "Rouleau",
    tuple(range(11)),
    parts=(
        Scale("rouleau_face", "Rouleau face", (0, 1, 2), face, rated=False),
        Scale("rouleau_numerals", "Rouleau numerals", (0, 1, 2, 3, 4), numerals, rated=False),
        Scale("rouleau_hands", "Rouleau hands", (0, 1, 2, 3, 4), hands, rated=False),
    ),
)
