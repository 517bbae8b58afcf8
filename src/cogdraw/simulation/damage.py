"""What befalls a page after it is drawn on. Each takes an RGB page and the box of its drawing."""

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from cogdraw.core.geometry import Box, Floats, Pixels, Points
from cogdraw.simulation.paper import inked

_EXAMINERS_PENS = ((205, 30, 35), (230, 55, 65), (170, 25, 45), (225, 50, 130), (20, 135, 60))
_HIGHLIGHTERS = ((255, 245, 70), (255, 150, 205), (150, 250, 110), (255, 190, 90), (130, 220, 255))


def _dimmed(page: Pixels, cover: Floats, colour: tuple[int, int, int] = (0, 0, 0)) -> Pixels:
    """Inks and shadows are filters: what lies under them shows through."""
    passed = 1 - cover[..., None] * (1 - np.array(colour, np.float32) / 255)
    return np.asarray((page * passed).clip(0, 255), np.uint8)


def _cover(page: Pixels, strokes: list[Points], pen_px: float) -> Floats:
    return 1 - inked(strokes, page.shape[1], page.shape[0], pen_px).astype(np.float32) / 255


def _somewhere_in(rng: Generator, drawing: Box, share: float = 0.4) -> complex:
    x, y = rng.uniform(-share, share, 2)
    return drawing.centre + complex(x * drawing.width, y * drawing.height)


def _from_line(page: Pixels, through: complex, angle: float) -> tuple[Floats, Floats]:
    """How far each pixel lies along a line and across it."""
    x = np.arange(page.shape[1], dtype=np.float32) - through.real
    y = np.arange(page.shape[0], dtype=np.float32)[:, None] - through.imag
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    return x * cos + y * sin, y * cos - x * sin


def folded(rng: Generator, page: Pixels, drawing: Box) -> Pixels:
    """Once or twice through the drawing: a crease of uneven darkness, often with one side in shade."""
    side = max(page.shape)
    for quarter in rng.permutation(2)[: rng.integers(1, 3)]:
        angle = quarter * np.pi / 2 + rng.normal(0, rng.choice([0.005, 0.04, 0.25]))
        along, across = _from_line(page, _somewhere_in(rng, drawing), angle)
        across += rng.choice([0, 0.0015]) * side * np.sin(along * rng.uniform(3, 9) / side)
        uneven = 1 - rng.uniform(0, 0.25) * (1 + np.sin(along * rng.uniform(5, 25) / side))
        crease = rng.uniform(0.2, 0.7) * uneven * np.exp(-((across / rng.uniform(0.8, 3)) ** 2))
        shade = rng.choice([0, 0.08, 0.18]) * (across > 0) * np.exp(-np.abs(across) / rng.uniform(15, 300))
        page = _dimmed(page, 1 - (1 - crease) * (1 - shade))
    return page


def streaked(rng: Generator, page: Pixels, drawing: Box) -> Pixels:
    """Dirt on a feeder's glass draws lines down the whole page."""
    angle = np.pi / 2 if rng.random() < 0.8 else 0
    for _ in range(rng.integers(1, 4)):
        _, across = _from_line(page, _somewhere_in(rng, drawing, 0.52), angle)
        page = _dimmed(page, rng.uniform(0.4, 1) * (rng.uniform(1, 2.5) - np.abs(across)).clip(0, 1))
    return page


def boxed(rng: Generator, page: Pixels, drawing: Box) -> Pixels:
    """In a printed box that the drawing touches or runs over."""
    margins = rng.uniform(0.02, 0.3, 4)
    margins[rng.permutation(4)[: rng.integers(1, 4)]] = rng.uniform(-0.05, 0.005)
    left, top, right, bottom = margins * drawing.side
    box = Box(drawing.left - left, drawing.top - top, drawing.right + right, drawing.bottom + bottom)
    corners = box.centre + (box.corners - box.centre) * np.exp(1j * rng.choice([0, rng.normal(0, 0.02)]))
    return _dimmed(page, _cover(page, [np.append(corners, corners[0])], rng.uniform(1.2, 4)))


def showing_through(rng: Generator, page: Pixels, back: Pixels) -> Pixels:
    """`back` is the grey picture, of the page's size, of what is on its other side."""
    blurred = cv2.GaussianBlur(1 - back[:, ::-1].astype(np.float32) / 255, (0, 0), rng.uniform(1.1, 2.5))
    return _dimmed(page, blurred * float(rng.uniform(0.08, 0.24) / blurred.max()))


def dithered(rng: Generator, page: Pixels) -> Pixels:
    """In black and white dots, at twice the resolution or not, as a fax or a copier's photo mode makes it."""
    grey = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY) * rng.uniform(0.85, 0.99)
    fineness = rng.choice([1.4, 2])
    grey = cv2.resize(grey, None, fx=fineness, fy=fineness).astype(np.uint8)
    if rng.random() < 0.7:
        return np.asarray(Image.fromarray(grey).convert("1").convert("RGB"))
    bayer = np.zeros((1, 1))
    for _ in range(3):
        bayer = np.block([[4 * bayer, 4 * bayer + 2], [4 * bayer + 3, 4 * bayer + 1]])
    limits = np.tile(4 * bayer + 2, (grey.shape[0] // 8 + 1, grey.shape[1] // 8 + 1))
    dots = grey > limits[: grey.shape[0], : grey.shape[1]]
    return cv2.cvtColor(dots.astype(np.uint8) * 255, cv2.COLOR_GRAY2RGB)


def glared(rng: Generator, page: Pixels, place: complex, radius_px: float) -> Pixels:
    """A lamp's reflection, on paper that the camera has made grey."""
    along, across = _from_line(page, place, rng.uniform(0, np.pi))
    spread = (along / radius_px) ** 2 + (across * rng.uniform(1, 1.6) / radius_px) ** 2
    veil = (rng.uniform(1.3, 2) * np.exp(-spread)).clip(0, 1)[..., None]
    return np.asarray(page * rng.uniform(0.7, 0.92) * (1 - veil) + 255 * veil, np.uint8)


def ticked(rng: Generator, page: Pixels, drawing: Box) -> Pixels:
    """With the examiner's tick or cross, on the drawing or beside it."""
    tick = [np.array([-0.35, -0.1 + 0.3j, 0.15 - 0.15j, 0.5 - 0.55j])]
    cross = [np.array([-0.3 - 0.3j, 0.3 + 0.3j]), np.array([0.3 - 0.3j, -0.3 + 0.3j])]
    size = drawing.side * rng.uniform(0.15, 0.6) * np.exp(1j * rng.normal(0, 0.2))
    place = _somewhere_in(rng, drawing, 0.6)
    strokes = [place + size * stroke for stroke in (tick if rng.random() < 0.75 else cross)]
    pen = _EXAMINERS_PENS[rng.integers(len(_EXAMINERS_PENS))]
    return _dimmed(page, _cover(page, strokes, rng.uniform(2, 6)), pen)


def highlighted(rng: Generator, page: Pixels, drawing: Box) -> Pixels:
    half = drawing.side * rng.uniform(0.15, 0.6) * np.exp(1j * rng.normal(0, 0.5))
    stroke = _somewhere_in(rng, drawing) + np.array([-half, half])
    pen = _HIGHLIGHTERS[rng.integers(len(_HIGHLIGHTERS))]
    return _dimmed(page, _cover(page, [stroke], max(page.shape) * rng.uniform(0.01, 0.022)), pen)
