"""Strokes to pixels."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Floats, Pixels, Points, xy

_FRACTION_BITS = 4


def draw(canvas: Pixels, strokes: list[Points], pen_px: float, level: int = 255) -> Pixels:
    """Draw strokes, given in the canvas's pixels, and return the canvas."""
    paths = [((xy(stroke) - 0.5) * 2**_FRACTION_BITS).astype(np.int32) for stroke in strokes]
    thickness = max(1, round(pen_px - 0.9))  # OpenCV draws a pixel wider than it is asked to.
    return cv2.polylines(canvas, paths, False, level, thickness, cv2.LINE_8, _FRACTION_BITS)


def blotches(rng: Generator, shape: tuple[int, ...], cells: int) -> Floats:
    """A smooth random field from about 0 to 1, with `cells` patches each way."""
    coarse = rng.random((cells, cells), np.float32)
    return np.asarray(cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_LINEAR))


def printed_text(rng: Generator, side_px: int, top_px: float, bottom_px: float) -> Pixels:
    """Lines of meaningless type between two heights of an otherwise empty square."""
    canvas = np.zeros((2 * side_px, 2 * side_px), np.uint8)
    scale = float(np.exp(rng.uniform(-1.2, 0.5)))
    for baseline in np.arange(2 * top_px + 22 * scale, 2 * bottom_px, rng.uniform(32, 60) * scale):
        text = "".join(
            rng.choice(list("eeettaaoinshrdlucmpgTDCM0123456789/:.      "), int(rng.integers(8, 90)))
        )
        place = int(rng.uniform(-20, 60)), int(baseline)
        cv2.putText(canvas, text, place, cv2.FONT_HERSHEY_SIMPLEX, scale, 255, 1 + int(scale))
    return cv2.resize(canvas, (side_px, side_px), interpolation=cv2.INTER_AREA)


def as_separated_ink(
    rng: Generator,
    strokes: list[Points],
    side_px: int,
    pen_px: float,
    lighter: Sequence[tuple[list[Points], float]] = (),
) -> Pixels:
    """Strokes as they reach the detector, with the flaws that a page and its separation leave.

    `lighter` are more strokes, in groups that each have a strength from 0 to 1, the weakest first.
    """
    fine: Pixels = np.zeros((2 * side_px, 2 * side_px), np.uint8)
    for group, strength in lighter:
        draw(fine, [2 * stroke for stroke in group], 2 * pen_px * (0.6 + 0.4 * strength), int(255 * strength))
    doubled = [2 * stroke for stroke in strokes]
    if rng.random() < 0.3:  # Pressure changes from stroke to stroke.
        for stroke in doubled:
            draw(fine, [stroke], 2 * pen_px * rng.uniform(0.6, 1.2), int(rng.uniform(150, 255)))
    else:
        draw(fine, doubled, 2 * pen_px)
    if rng.random() < 0.15:  # Ruled lines: their remains, or the cuts where they were taken out.
        tilt, level = (
            rng.normal(0, 0.05) + rng.choice([0, np.pi / 2], p=[0.85, 0.15]),
            rng.choice([0, 50, 110]),
        )
        offsets = np.arange(-1.5, 1.5, rng.uniform(0.1, 0.35)) * side_px
        span = np.array([-1.5, 1.5]) * side_px
        rules = [(span + 1j * offset) * np.exp(1j * tilt) + side_px * (1 + 1j) for offset in offsets]
        if level:
            fine = np.maximum(fine, draw(np.zeros_like(fine), rules, 1, int(level)))
        else:
            draw(fine, rules, 1, 0)
    if rng.random() < 0.2:  # A coarse scan or a fax.
        size = (int(side_px * rng.uniform(0.9, 1.6)), int(side_px * rng.uniform(0.8, 1.6)))
        coarse = cv2.resize(cv2.blur(fine, (2, 2)), size)
        fine = cv2.resize((coarse > 60).astype(np.uint8) * 255, fine.shape)
    ink: Floats = cv2.resize(fine, (side_px, side_px), interpolation=cv2.INTER_AREA).astype(np.float32)
    if rng.random() < 0.55:
        ink = np.asarray(cv2.GaussianBlur(ink, (3, 3), rng.uniform(0.35, 0.8)))
    if rng.random() < 0.3:
        ink *= 1 - rng.uniform(0.2, 0.75) * blotches(rng, ink.shape, int(rng.integers(3, 14)))
    if rng.random() < 0.25:  # The grain of pencil.
        ink *= 1 - rng.uniform(0.2, 0.7) * blotches(rng, ink.shape, int(side_px * rng.uniform(0.4, 1)))
    if rng.random() < 0.15:
        specks = rng.integers(side_px, size=(2, int(rng.integers(5, 200))))
        ink[specks[0], specks[1]] = rng.uniform(20, 160, specks.shape[1])
    return ink.astype(np.uint8)


def shrunk(rng: Generator, ink: Pixels, side_px: int) -> Pixels:
    """Separated ink as it would be had the picture been reduced, by any of the usual means."""
    if rng.random() < 0.25:  # Without averaging, so that thin lines break up.
        small = cv2.resize(ink, (side_px, side_px), interpolation=cv2.INTER_LINEAR)
    else:
        small = cv2.resize(ink, (side_px, side_px), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.4:  # Softened or sharpened.
        amount = rng.uniform(-0.6, 0.6)
        small = cv2.addWeighted(small, 1 + amount, cv2.GaussianBlur(small, (3, 3), 0.8), -amount, 0)
    small = cv2.convertScaleAbs(small, alpha=np.clip(200 / max(int(small.max()), 1), 1, 2.5))
    if rng.random() < 0.3:
        saved = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])[1]
        return np.asarray(cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE))
    return small
