"""Rouleau's scale: 2 points for the face, 4 for the numerals and 4 for the hands."""

from cogdraw.clock.rubrics.faults import PRINTED_FACE, Faults, Reasons
from cogdraw.core.result import Score


def _first_that_applies(name: str, out_of: int, *levels: tuple[int, Reasons]) -> Score:
    points, reasons = next((level for level in levels if level[1]), (out_of, ()))
    return Score(f"Rouleau {name}", points, out_of, reasons)


def face(f: Faults) -> Score:
    if f.face_printed:
        return Score("Rouleau face", None, 2, (PRINTED_FACE,))
    return _first_that_applies("face", 2, (0, f.face_absent), (1, f.face_flawed))


def numerals(f: Faults) -> Score:
    gross = f.numerals_misplaced + f.numerals_out_of_order
    return _first_that_applies(
        "numerals",
        4,
        (0, f.no_numerals),
        (1, f.numerals_miscounted + gross if f.numerals_miscounted and gross else ()),
        (2, f.numerals_miscounted + f.numerals_anticlockwise + gross),
        (3, f.spacing_uneven + f.numerals_astride),
    )


def hands(f: Faults) -> Score:
    major = () if f.time_error_is_slight else f.time_wrong
    return _first_that_applies(
        "hands",
        4,
        # None, or perseverated. A third may be a second hand, or a correction.
        (0, f.hands_miscounted if f.hands == 0 or f.hands > 3 else ()),
        # One hand, or two poor ones.
        (
            1,
            f.hands_miscounted
            if f.hands == 1
            else major + f.hands_not_joined
            if major and f.hands_not_joined
            else (),
        ),
        (2, f.hands_miscounted + major),
        (3, f.time_wrong + f.lengths_alike + f.lengths_reversed + f.hands_not_joined),
    )
