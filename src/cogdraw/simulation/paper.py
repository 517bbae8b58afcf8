"""Put a drawing on paper, and the paper under a scanner or a phone."""

from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Box, Floats, Pixels, Points
from cogdraw.simulation import render

Medium = Literal["scan", "pencil", "photo", "ruled", "squared"]
_PENS = ((25, 25, 30), (25, 45, 140), (170, 30, 35), (20, 110, 60))


def inked(strokes: list[Points], width: int, height: int, pen_px: float) -> Pixels:
    """Strokes given in pixels, black on white."""
    fine = render.draw(np.zeros((3 * height, 3 * width), np.uint8), [3 * s for s in strokes], 3 * pen_px)
    return cv2.bitwise_not(cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA))


def cropped(strokes: list[Points], side_px: int = 600, pen_px: float = 3.0) -> Pixels:
    """Strokes of any scale, filling a square."""
    box = Box.around(np.concatenate(strokes))
    placed = [((stroke - box.centre) * 0.82 / box.side + 0.5 + 0.5j) * side_px for stroke in strokes]
    return inked(placed, side_px, side_px, pen_px)


def _shadow(rng: Generator, shape: tuple[int, ...]) -> Floats:
    rows, columns = np.ogrid[-1 : 1 : shape[0] * 1j, -1 : 1 : shape[1] * 1j]
    angle = rng.uniform(0, 2 * np.pi)
    across = (columns * np.cos(angle) + rows * np.sin(angle) - rng.uniform(-0.3, 0.3)) / rng.uniform(
        0.01, 0.3
    )
    return np.asarray(0.9 - rng.uniform(0.1, 0.24) * (1 + np.tanh(across)), np.float32)


def _ruling(rng: Generator, shape: tuple[int, ...], squared: bool) -> Floats:
    side = max(shape)
    offsets = np.arange(-side, side, side * rng.uniform(0.03, 0.06))
    lines = [np.array([-side, side]) + 1j * offset for offset in offsets]
    lines += [1j * line for line in lines] if squared else []
    tilt = np.exp(1j * rng.normal(0, 0.04))
    ruled = inked([line * tilt + side * (0.5 + 0.5j) for line in lines], shape[1], shape[0], side / 700)
    return 1 - ruled.astype(np.float32) / 255


def on_paper(rng: Generator, drawing: Pixels, medium: Medium) -> Pixels:
    """A black-on-white drawing as an RGB picture."""
    cover = 1 - drawing.astype(np.float32) / 255
    pen = np.array(_PENS[rng.integers(len(_PENS)) if medium != "scan" else 0], np.float32)
    sheet = np.ones((*drawing.shape, 3), np.float32) * rng.uniform(238, 255, 3).astype(np.float32)
    if medium == "pencil":
        cover *= 0.6 + 0.4 * render.blotches(rng, drawing.shape, max(drawing.shape) // 3)
        pen = np.array((150, 150, 155), np.float32)
    if medium in ("ruled", "squared"):
        sheet += (np.array((140, 175, 215), np.float32) - sheet) * _ruling(
            rng, drawing.shape, medium == "squared"
        )[..., None]
    sheet += (pen - sheet) * cover[..., None]
    if medium not in ("scan", "pencil"):
        sheet *= _shadow(rng, drawing.shape)[..., None]
    if medium != "scan":
        sheet += 2.5 * rng.standard_normal((*drawing.shape, 1), np.float32)
    return sheet.clip(0, 255).astype(np.uint8)


def on_desk(rng: Generator, page: Pixels, width: int, height: int) -> Pixels:
    """An RGB page photographed, a little askew, on a wooden desk."""
    grain = cv2.resize(
        rng.random((height // 9, 7), np.float32), (width, height), interpolation=cv2.INTER_CUBIC
    )
    desk = (
        ((0.6 + 0.5 * grain)[..., None] * np.array((150, 105, 65), np.float32)).clip(0, 255).astype(np.uint8)
    )
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * page.shape[1::-1]
    scale = 0.8 * min(width / page.shape[1], height / page.shape[0])
    placed = (
        (corners - corners.mean(0)) * scale + (width / 2, height / 2) + rng.normal(0, 0.015 * width, (4, 2))
    )
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), placed.astype(np.float32))
    return cv2.warpPerspective(page, warp, (width, height), desk, borderMode=cv2.BORDER_TRANSPARENT)


def on_form(rng: Generator, drawing: Pixels, neighbours: list[Pixels], boxed: bool = True) -> Pixels:
    """An A4 page at 200 dpi with print, a name and other figures around a black-on-white drawing."""
    page: Pixels = np.full((2339, 1654), 255, np.uint8)
    headings = [
        "Name: Pat Example    Born 03/11/1946    Visit 2",
        "Copy the figures, then draw in the last box.",
    ]
    tasks = [
        f"{row}. Item {rng.integers(100)}: repeat these words and numbers  [  ] / {row}"
        for row in range(1, 13)
    ]
    for text, baseline in zip(headings + tasks, [120, 200, *range(1500, 2220, 60)], strict=True):
        cv2.putText(page, text, (120, baseline), cv2.FONT_HERSHEY_SIMPLEX, 1.2, 0, 2, cv2.LINE_AA)
    cells = [(100, 260, 560), (100, 820, 560), (660, 260, 890)]
    for (left, top, side), figure in zip(cells[-1 - len(neighbours) :], [*neighbours, drawing], strict=True):
        scale = side * rng.uniform(0.65, 0.98) / max(figure.shape)
        small: Pixels = cv2.resize(figure, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        x, y = left + rng.integers(side - small.shape[1]), top + rng.integers(side - small.shape[0])
        page[y : y + small.shape[0], x : x + small.shape[1]] &= small
        if boxed:
            cv2.rectangle(page, (left, top), (left + side, top + side), 0, 2)
    return page
