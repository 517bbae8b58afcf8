"""Lines of meaningless type, and printed symbols."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from cogdraw.core.geometry import Pixels
from cogdraw.trail.simulation.form import bundled_fonts

_MASTER_PX = 28
_LETTERS = list("eeeettttaaaooiinnsshhrrddllucmfwypgbvk")
_TOKENS = ("[  ]", "__/5", "1.", "12", "YES", "NO", "(  )", "____", "0  1  2", "?", ":", "7 4 2", "......")
#: Weather, chess pieces, dingbats and faces, all of which DejaVu Sans has.
_SYMBOLS = [
    *range(0x2600, 0x269C),
    *range(0x2701, 0x2768),
    *range(0x1F600, 0x1F624),
    0x1F42D,
    0x1F42E,
    0x1F431,
]


def any_font(rng: Generator) -> Path:
    return bundled_fonts()[rng.integers(len(bundled_fonts()))]


@cache
def _strip(font: Path) -> Pixels:
    """One long line, of which every line of text is a piece."""
    rng = np.random.default_rng(len(font.name))
    words = ["".join(rng.choice(_LETTERS, rng.integers(2, 10))) for _ in range(150)]
    styled = [
        str(rng.choice([word, word.title(), word.upper(), rng.choice(_TOKENS)], p=[0.7, 0.12, 0.06, 0.12]))
        for word in words
    ]
    face = ImageFont.truetype(font, 0.8 * _MASTER_PX)
    picture = Image.new("L", (int(face.getlength(" ".join(styled))), _MASTER_PX))
    ImageDraw.Draw(picture).text((0, 0.75 * _MASTER_PX), " ".join(styled), 255, face, anchor="ls")
    return np.asarray(picture)


def line_of_type(rng: Generator, font: Path, width_px: float, height_px: float) -> Pixels:
    """White on black."""
    strip = _strip(font)
    length = int(np.clip(width_px * _MASTER_PX / height_px, 4, strip.shape[1] - 1))
    start = rng.integers(strip.shape[1] - length)
    size = max(1, int(width_px)), max(1, int(height_px))
    return cv2.resize(strip[:, start : start + length], size, interpolation=cv2.INTER_AREA)


@cache
def _symbol(code: int) -> Pixels:
    picture = Image.new("L", (200, 200))
    face = ImageFont.truetype(bundled_fonts()[0], 170)
    ImageDraw.Draw(picture).text((100, 100), chr(code), 255, face, anchor="mm")
    return np.asarray(picture)


def symbol(rng: Generator) -> Pixels:
    """A small picture, solid or in outline, white on black."""
    solid = _symbol(_SYMBOLS[rng.integers(len(_SYMBOLS))])
    return (
        solid
        if rng.random() < 0.5
        else cv2.morphologyEx(solid, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    )
