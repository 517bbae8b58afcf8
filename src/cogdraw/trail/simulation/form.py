"""The printed part of a trail: circles, labels, two dashed arrows and the words at either end."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from cogdraw.core.geometry import Pixels, Points, heading, sixteenths
from cogdraw.simulation import pen
from cogdraw.trail.order import COUNT, LABELS, PRINTED_LINKS
from cogdraw.trail.simulation.layout import random_layout

WORDS = (
    ("Begin", "End"),
    ("Start", "End"),
    ("START", "STOP"),
    ("Inicio", "Final"),
    ("Anfang", "Ende"),
    ("Début", "Fin"),
    ("begin", "finish"),
)
_FINE = 2


@cache
def bundled_fonts() -> tuple[Path, ...]:
    """Text faces that come with matplotlib, and so are the same everywhere."""
    names = "DejaVuSans DejaVuSans-Bold DejaVuSerif DejaVuSansMono STIXGeneral STIXGeneralBol cmss10 cmr10"
    return tuple(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf") for name in names.split())


@dataclass(frozen=True)
class Form:
    """Centres and radius are in the unit square; every other length is in radii."""

    centres: Points
    radius: float
    font: Path
    ring_width: float = 0.06
    label_height: float = 0.8
    #: How far a label sits from the middle of its circle.
    label_offset: complex = 0j
    #: At the first circle and the last; empty where there are none.
    words: tuple[str, str] = ("Begin", "End")
    word_height: float = 0.42
    #: From a circle's centre to its word's. A word in the circle pushes the label the other way.
    word_offset: complex = 1.65j
    dash: float = 0.25
    dash_gap: float = 0.2
    dash_width: float = 0.05
    arrow_head: float = 0.4
    solid_head: bool = False
    #: Between an arrow's ends and the circles.
    arrow_gap: float = 0.15


def random_form(rng: Generator, fonts: Sequence[Path] = ()) -> Form:
    fonts = fonts or bundled_fonts()
    centres, radius = random_layout(rng, rng.uniform(0.038, 0.062))
    place = pen.pick(rng, {"below": 4, "above": 1, "beside": 1, "inside": 3, "none": 1})
    word_height = rng.uniform(0.24, 0.36) if place == "inside" else rng.uniform(0.3, 0.6)
    offsets = {
        "above": -1j * (rng.uniform(1.2, 1.6) + word_height / 2),
        "beside": rng.choice([-1, 1]) * (1.25 + 2.2 * word_height),
        "inside": pen.pick(rng, {1j: 4, -1j: 1}) * rng.uniform(0.4, 0.6),
    }
    dash = float(np.exp(rng.uniform(np.log(0.07), np.log(0.6))))
    return Form(
        centres=centres,
        radius=radius,
        font=fonts[int(rng.integers(len(fonts)))],
        ring_width=float(np.exp(rng.uniform(np.log(0.03), np.log(0.14)))),
        label_height=rng.uniform(0.55, 0.85 if place == "inside" else 1.15),
        label_offset=pen.scatter(rng, 0.05),
        words=("", "") if place == "none" else WORDS[rng.integers(len(WORDS)) * (rng.random() < 0.7)],
        word_height=word_height,
        word_offset=offsets.get(place, 1j * (rng.uniform(1.2, 1.7) + word_height / 2)),
        dash=dash,
        dash_gap=max(dash * rng.uniform(0.45, 1.2), rng.uniform(0.13, 0.2)),
        dash_width=rng.uniform(0.03, 0.11),
        arrow_head=pen.pick(rng, {0: 1, rng.uniform(0.25, 0.6): 4}),
        solid_head=rng.random() < 0.5,
        arrow_gap=rng.uniform(0, 0.5),
    )


@lru_cache(maxsize=4096)
def _type(font: Path, text: str) -> Pixels:
    """Text, white on black, centred, with capitals a third as high as the picture."""
    face = ImageFont.truetype(font, 60)
    capital = int(-face.getbbox("E", anchor="ls")[1])
    picture = Image.new("L", (int(face.getlength(text)) + 20, 3 * capital))
    ImageDraw.Draw(picture).text((picture.width / 2, 2 * capital), text, 255, face, anchor="ms")
    return np.asarray(picture)


def stamp(canvas: Pixels, font: Path, text: str, centre: complex, height_px: float) -> None:
    """Print text, white on black, with capitals of the given height."""
    large = _type(font, text)
    scale = 3 * height_px / len(large)
    small = cv2.resize(large, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    left, top = round(centre.real - small.shape[1] / 2), round(centre.imag - small.shape[0] / 2)
    small = small[max(-top, 0) :, max(-left, 0) :]
    under = canvas[max(top, 0) :, max(left, 0) :][: small.shape[0], : small.shape[1]]
    np.maximum(under, small[: under.shape[0], : under.shape[1]], out=under)


def _rule(canvas: Pixels, lines: list[Points], width_px: float) -> None:
    paths = [sixteenths(line) for line in lines]
    cv2.polylines(canvas, paths, False, 255, max(1, round(width_px - 0.7)), cv2.LINE_8, 4)


def _arrow(canvas: Pixels, form: Form, start: complex, end: complex, radius: float) -> None:
    step = (end - start) / abs(end - start) * radius
    tail, tip = start + step * (1 + form.arrow_gap), end - step * (1 + form.arrow_gap)
    length = abs(tip - tail) / radius
    begins = np.arange(0, length, form.dash + form.dash_gap)
    lines = [tail + step * np.array([begin, min(begin + form.dash, length)]) for begin in begins]
    head = tip - step * form.arrow_head * np.array([pen.turn(24), 0, pen.turn(-24)])
    _rule(canvas, [*lines, head], form.dash_width * radius)
    if form.solid_head:
        cv2.fillConvexPoly(canvas, sixteenths(head), 255, cv2.LINE_8, 4)


def printed(form: Form, side_px: int) -> Pixels:
    """The empty form, black on white."""
    canvas: Pixels = np.zeros((_FINE * side_px, _FINE * side_px), np.uint8)
    centres, radius = form.centres * len(canvas), form.radius * len(canvas)
    ring = radius * heading(np.linspace(0, 360, 41))
    _rule(canvas, [centre + ring for centre in centres], form.ring_width * radius)
    words = {0: form.words[0], COUNT - 1: form.words[1]}
    for circle, centre in enumerate(centres):
        offset = form.label_offset
        if word := words.get(circle):
            stamp(canvas, form.font, word, centre + form.word_offset * radius, form.word_height * radius)
            if abs(form.word_offset) < 1:
                room = form.label_height / 2 + form.word_height / 2 + 0.14 - abs(form.word_offset)
                offset -= max(room, 0) * form.word_offset / abs(form.word_offset)
        stamp(canvas, form.font, LABELS[circle], centre + offset * radius, form.label_height * radius)
    for link in range(PRINTED_LINKS):
        _arrow(canvas, form, centres[link], centres[link + 1], radius)
    return cv2.bitwise_not(cv2.resize(canvas, (side_px, side_px), interpolation=cv2.INTER_AREA))
