"""Rouleau's scale: 2 points for the face, 4 for the numerals and 4 for the hands."""

from cogdraw.clock.rubrics.faults import ClockFaults
from cogdraw.core.scale import Scale, Verdict, first_that_applies


def face(f: ClockFaults) -> Verdict:
    if f.face_printed:
        return Verdict(None, f.face_printed)
    return first_that_applies({0: f.face_absent, 1: f.face_flawed}, otherwise=2)


def numerals(f: ClockFaults) -> Verdict:
    gross = f.numerals_misplaced + f.numerals_out_of_order
    levels = {
        0: f.no_numerals,
        1: f.numerals_miscounted + gross if f.numerals_miscounted and gross else (),
        2: f.numerals_miscounted + f.numerals_anticlockwise + gross,
        3: f.spacing_uneven + f.numerals_astride,
    }
    return first_that_applies(levels, otherwise=4)


def hands(f: ClockFaults) -> Verdict:
    major = () if f.time_error_is_slight else f.time_wrong
    two_poor = major + f.hands_not_joined if major and f.hands_not_joined else ()
    levels = {
        # None, or perseverated. A third may be a second hand, or a correction.
        0: f.hands_miscounted if f.hands == 0 or f.hands > 3 else (),
        1: f.hands_miscounted if f.hands == 1 else two_poor,
        2: f.hands_miscounted + major,
        3: f.time_wrong + f.lengths_alike + f.lengths_reversed + f.hands_not_joined,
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
