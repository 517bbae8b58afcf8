"""Numbers as older people write them: slanted, shaky, hooked, gone over, corrected."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Box
from cogdraw.simulation import pen
from cogdraw.simulation.digits import CURLED, Digits, Glyph


@dataclass(frozen=True)
class Writer:
    """What stays the same through one person's writing."""

    digits: Digits
    #: From 0, copybook, to 1, barely legible.
    mess: float
    slant: float
    width: float
    spacing: float

    @classmethod
    def random(cls, rng: Generator, digits: Digits, mess: float) -> "Writer":
        return cls(digits, mess, rng.normal(0.03, 0.14), rng.uniform(0.55, 1.22), rng.uniform(0.06, 0.3))

    def write(self, rng: Generator, text: str) -> Glyph:
        """The strokes of digits or Roman letters, about one unit high and centred on the origin."""
        strokes: Glyph = []
        left = 0.0
        for character in text:
            glyph = self._character(rng, character)
            height = np.exp(rng.normal(0, 0.04 + 0.15 * self.mess)) if len(text) > 1 else 1.0
            if character == "0" and strokes:
                height *= rng.uniform(0.5, 1.0)
            box = Box.around(np.concatenate(glyph))
            shift = left - box.left * height + 1j * rng.normal(0, 0.02 + 0.12 * self.mess)
            placed = [stroke * height + shift for stroke in glyph]
            if strokes and rng.random() < 0.07 * self.mess:
                strokes.append(pen.line(rng, strokes[-1][-1], placed[0][0], 0.08, 6))
            strokes += placed
            left += box.width * height + self.spacing + rng.normal(0, 0.02 + 0.07 * self.mess)
            left += rng.uniform(0, 0.22) * (character == "1")
        slant = self.slant + rng.normal(0, 0.03 + 0.12 * self.mess)
        centre = Box.around(np.concatenate(strokes)).centre
        return [stroke - centre - slant * (stroke - centre).imag for stroke in strokes]

    def _character(self, rng: Generator, character: str) -> Glyph:
        mess = self.mess
        width = self.width * np.exp(rng.normal(0, 0.06 + 0.16 * mess))
        glyph = self.digits.glyph(rng, character, mess)
        if character in CURLED and rng.random() < 0.1 + 0.2 * mess:
            glyph = [pen.curled(rng, glyph[0], rng.uniform(0.15, 0.55)), *glyph[1:]]
        if len(glyph) > 1 and rng.random() < 0.15 * mess:  # The pen stays down between strokes.
            glyph = [np.concatenate(glyph)]
        # A large head on a small foot, or the reverse.
        top_heavy = rng.normal(0, 0.08 + 0.25 * mess)
        glyph = [stroke * (1 - top_heavy * stroke.imag) + 0.25j * top_heavy for stroke in glyph]
        glyph = pen.warped(rng, glyph, 0.012 + 0.045 * mess, 1.5)
        strokes: Glyph = []
        for stroke in glyph:
            if len(glyph) > 1:
                stroke = stroke + pen.scatter(rng, 0.05 * mess)
            if rng.random() < 0.15 * mess:  # The pen lifts early, and a loop stays open.
                stroke = pen.resample(stroke, 24)[: -int(rng.integers(1, 4))]
            if rng.random() < 0.3 * mess:  # A tablet samples a fast stroke into a few straight pieces.
                stroke = pen.resample(stroke, int(rng.integers(9, 16)))
            if rng.random() < 0.35 * mess:  # The pen lands early.
                stroke = np.append(stroke[0] + pen.scatter(rng, 0.09), stroke)
            if rng.random() < 0.35 * mess:  # It drags as it lifts.
                stroke = np.append(stroke, stroke[-1] + pen.scatter(rng, 0.11))
            elif rng.random() < 0.25 * mess:  # It runs on.
                onward = stroke[-1] - stroke[-min(4, len(stroke))]
                stroke = np.append(stroke, stroke[-1] + onward / (abs(onward) + 1e-6) * rng.uniform(0.1, 0.4))
            if rng.random() < 0.2 * mess:
                stroke = pen.trembling(rng, stroke, rng.uniform(0.008, 0.028), rng.uniform(0.2, 0.5))
            if rng.random() < 0.13 * mess:
                start = int(rng.integers(len(stroke) // 2 + 1))
                strokes.append(pen.retraced(rng, stroke[start:], rng.uniform(0.03, 0.08)))
            strokes += pen.with_gap(rng, stroke, 0.1) if rng.random() < 0.12 * mess else [stroke]
        return [stroke.real * width + 1j * stroke.imag for stroke in strokes]
