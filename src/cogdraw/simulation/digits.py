"""A stock of digits as pen strokes, each one unit high and centred on the origin."""

import copy
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Box, Points
from cogdraw.simulation import corpora, pen
from cogdraw.simulation.forms import COMMON, CONTINENTAL, OTHER_SCRIPTS, Forms

Glyph = list[Points]

#: These begin at the top left and bend to the right, and many people start them with a curl, nearly as in a 9.
CURLED = "237"
#: Letters that nobody would take for a digit or a Roman numeral.
_UNLIKE_DIGITS = "aefkmnprtuwEFKMNPRUW"


def _standard(glyph: Glyph) -> Glyph:
    box = Box.around(np.concatenate(glyph))
    return [(stroke - box.centre) / max(box.height, box.width / 1.5, 1e-6) for stroke in glyph]


@lru_cache(1000)
def _corners(form: str) -> Glyph:
    return [np.array([complex(int(p[0]), int(p[1])) for p in stroke.split()]) for stroke in form.split("|")]


def _invented(rng: Generator) -> str:
    counts = rng.integers(2, 5, rng.integers(2, 5)) if rng.random() < 0.4 else [rng.integers(6, 11)]
    return "|".join(" ".join(f"{point:02}" for point in rng.integers(100, size=count)) for count in counts)


class Digits:
    """Real writers' digits, where a folder of them is given, mixed with the built-in forms.

    Some writers are never trained on, and `held_out` gives those alone.
    """

    def __init__(self, folder: Path | None = None, held_out: bool = False) -> None:
        self._forms = COMMON
        self._written: dict[str, list[Glyph]] = defaultdict(list)
        if folder is not None:
            for character, glyph in corpora.samples(folder, held_out):
                self._written[character].append(_standard(glyph))
            if not self._written:
                raise UsageError(f"{folder} holds no written digits, such as pendigits-orig.tra")

    def _with(self, forms: Forms, written: dict[str, list[Glyph]]) -> "Digits":
        other = copy.copy(self)
        other._forms, other._written = forms, written
        return other

    def continental(self) -> "Digits":
        return self._with(CONTINENTAL, self._written)

    def of_another_script(self, rng: Generator, name: str | None = None) -> "Digits":
        """One of `OTHER_SCRIPTS`, or without a name a made-up one, which stands for all the rest."""
        if name is not None:
            return self._with({str(digit): [form] for digit, form in enumerate(OTHER_SCRIPTS[name])}, {})
        letters = {str(d): self._written.get(str(rng.choice(list(_UNLIKE_DIGITS))), []) for d in range(10)}
        return self._with({digit: [_invented(rng)] for digit in letters}, letters)

    def glyph(self, rng: Generator, character: str, looseness: float) -> Glyph:
        """One way of writing a character; `looseness` (0-1) is how far a built-in form strays."""
        # A recorded capital I may have bars, which a Roman numeral's strokes do not.
        written = self._written.get(character) if character != "I" else None
        # Nearly all the recorded 1s have a flag, and most people draw a bare stroke.
        if written and rng.random() < (0.2 if character == "1" else 0.5):
            return written[rng.integers(len(written))]
        forms = self._forms[character]
        forms = forms[:3] if character == "1" and rng.random() < 0.5 else forms
        form = _corners(forms[int(rng.integers(len(forms)))])
        # Indexed by the grid, so that points which coincide (corners, joins) move together.
        strays = rng.normal(0, 0.15 + 0.45 * looseness, (10, 10, 2)).view(complex)[..., 0]
        moved = [s + strays[s.real.astype(int), s.imag.astype(int)] for s in form]
        return _standard([pen.rounded(stroke) for stroke in moved])
