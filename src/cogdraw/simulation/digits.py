"""A stock of digits as pen strokes, each one unit high and centred on the origin."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.random import Generator

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Box, Points
from cogdraw.simulation import pen

Glyph = list[Points]

#: These begin at the top left and turn clockwise, and many people start them with a curl, nearly as in a 9.
CURLED = "237"

# Ways of forming each character, since one country's writers do not cover them: a bare 1, an
# uncrossed 7, a 9 with a straight tail. A point is two figures, x then y, on a grid of ten; a
# point given twice is a corner and a bar lifts the pen.
_FORMS = {
    "0": ["40 11 06 29 58 63 40 21", "30 04 19 59 64 40 10", "51 20 05 29 67 62 30", "21 05 29 66 51 11"],
    "1": ["10 15 19", "20 14 19", "10 25 19", "02 20 20 29", "01 10 10 18 29", "03 30 30 39|09 69"],
    "2": [
        "02 20 50 53 09 09 79",
        "00 60 60 09 09 79",
        "12 30 61 55 29 08 17 48 79",
        "33 13 11 40 62 46 09 09 38 79",
        "44 13 11 40 62 47 19 07 37 69 88",
        "11 40 52 18 19 59 87",
        "10 41 44 18 18 88",
        "02 20 41 36 09 07 37 79",
        "21 40 52 47 19 08 28 59",
        "02 20 51 45 29 29 58",
        "20 42 47 19 07 26 68",
    ],
    "3": [
        "01 30 61 24 24 65 58 29 08",
        "00 60 60 24 24 64 67 29 09",
        "11 40 52 24 24 55 57 09",
        "10 50 52 14 14 74 77 39 08",
        "02 20 51 34 24 34 65 68 29 07",
        "12 20 51 43 43 56 38 09",
        "12 21 50 53 33 64 67 29 07",
        "01 40 52 35 35 56 48 19",
    ],
    "4": [
        "40 06 06 76|50 59",
        "10 05 05 75|51 49",
        "49 50 50 06 06 76",
        "10 04 25 54 51 51 49",
        "30 06 17 76|54 49",
        "20 05 05 45 62 62 39",
        "40 06 06 85|53 59",
    ],
    "5": [
        "60 10 10 04 04 43 66 48 19 08",
        "10 14 14 44 66 49 08|10 70",
        "21 14 14 55 57 29 08|31 80",
        "70 20 12 55 57 29 08",
        "11 14 44 57 29 09|12 70",
        "10 05 05 34 56 39 07|20 60",
        "11 04 04 43 66 49 08 06|10 60",
        "20 13 35 47 29 07|31 70",
        "60 20 20 14 14 54 68 29 17",
    ],
    "6": [
        "50 12 06 19 59 66 34 07",
        "20 05 09 49 56 25 08",
        "40 14 08 39 67 45 26 29",
        "10 09 09 16 55 58 19",
        "50 21 06 29 58 55 16",
        "20 14 09 38 47 26 08",
        "10 08 08 26 57 49 18",
    ],
    "7": [
        "00 60 60 29",
        "02 00 00 60 60 39",
        "01 30 50 50 39|15 75",
        "00 31 60 60 34 29",
        "01 40 52 39",
        "13 10 10 51 51 49|16 75",
        "02 30 30 29|06 55",
        "13 01 00 51 51 34 19",
        "03 10 10 31 50 50 34 39",
    ],
    "8": [
        "51 30 01 13 56 58 29 07 25 61",
        "34 02 20 51 34|34 06 19 58 56 34",
        "50 20 12 46 49 19 07 44 71",
        "11 30 52 16 08 39 57 23 11",
        "40 11 23 56 39 08 16 53 60",
        "50 20 02 46 49 19 17 44",
        "41 30 11 13 56 58 29 06 34 52",
    ],
    "9": [
        "51 30 02 04 34 51 51 59",
        "50 20 03 15 43 50 50 39",
        "51 20 02 24 52 51 57 39 08",
        "60 21 04 15 53 52 52 58 69",
        "40 11 04 34 61 61 56 49",
        "44 14 01 30 61 56 29",
        "50 11 03 24 42 42 49",
        "40 12 05 25 54 54 59",
        "50 21 04 25 53 53 46 29",
    ],
    "I": ["10 15 19"],
    "V": ["00 39 39 60", "00 39|60 39", "00 28 39 60"],
    "X": ["00 69|60 09", "00 35 59|50 34 09"],
}


def _standard(glyph: Glyph) -> Glyph:
    box = Box.around(np.concatenate(glyph))
    return [(stroke - box.centre) / max(box.height, box.width / 1.5, 1e-6) for stroke in glyph]


def _read_unipen(path: Path) -> list[tuple[str, Glyph]]:
    digits = []
    for segment in path.read_text(encoding="ascii").split(".SEGMENT")[1:]:
        traces = [down.split(".PEN_UP")[0].split() for down in segment.split(".PEN_DOWN")[1:]]
        # The file has y up.
        strokes = [np.array(trace, float).view(complex).conj() for trace in traces if len(trace) >= 6]
        if strokes:
            digits.append((segment.split('"')[1], _standard([pen.resample(s, 28) for s in strokes])))
    return digits


class Digits:
    """Real writers' digits, where a folder of them is given, mixed with the built-in forms."""

    def __init__(self, pen_digits: Path | None = None) -> None:
        self._written: dict[str, list[Glyph]] = defaultdict(list)
        if pen_digits is not None:
            for path in sorted(pen_digits.glob("pendigits-orig.t*")):
                for digit, glyph in _read_unipen(path):
                    self._written[digit].append(glyph)
            if not self._written:
                raise UsageError(f"{pen_digits} holds no pendigits-orig.tra or pendigits-orig.tes")
        self._forms = {
            character: [
                [
                    np.array([complex(int(x), int(y)) for x, y in map(tuple, s.split())])
                    for s in form.split("|")
                ]
                for form in forms
            ]
            for character, forms in _FORMS.items()
        }

    def glyph(self, rng: Generator, character: str, looseness: float) -> Glyph:
        """One way of writing a character; `looseness` (0-1) is how far a built-in form strays."""
        written = self._written.get(character)
        # Nearly all the recorded 1s have a flag, and most people draw a bare stroke.
        if written and rng.random() < (0.2 if character == "1" else 0.5):
            return written[rng.integers(len(written))]
        forms = self._forms[character]
        form = forms[rng.integers(3 if character == "1" and rng.random() < 0.5 else len(forms))]
        # Indexed by the grid, so that points which coincide (corners, joins) move together.
        strays = rng.normal(0, 0.15 + 0.45 * looseness, (10, 10, 2)).view(complex)[..., 0]
        moved = [s + strays[s.real.astype(int), s.imag.astype(int)] for s in form]
        return _standard([pen.rounded(stroke) for stroke in moved])
