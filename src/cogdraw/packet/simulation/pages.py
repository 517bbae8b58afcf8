"""Whole simulated pages and cropped pictures, as a scanner, a fax or a phone gives them, with the truth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from cogdraw.core.geometry import Box, Floats, Pixels, Points
from cogdraw.packet.simulation import drawings, others
from cogdraw.packet.simulation.forms import TASK_ODDS, Form, any_contents, outline, somewhere_in
from cogdraw.packet.simulation.sheet import Sheet, Thing
from cogdraw.packet.simulation.sketch import Sketch
from cogdraw.page.regions.vocabulary import Kind
from cogdraw.simulation import pen, render
from cogdraw.simulation.digits import Digits
from cogdraw.simulation.handwriting import Writer

_A4_MM = 297
_GRID = 17
_BOLD_PEN = 190


@dataclass(frozen=True)
class SimulatedPage:
    grey: Pixels
    things: list[Thing]
    #: As `Sheet.owners`.
    owners: Pixels


def blank_form(rng: Generator, digits: Digits, side_px: int, landscape: bool = False) -> Form:
    mm, short = side_px / _A4_MM, int(side_px * rng.uniform(0.68, 0.78))
    pen_px = mm * float(np.exp(rng.uniform(np.log(0.25), np.log(0.95))))
    sheet = Sheet(rng, *((side_px, short) if landscape else (short, side_px)), pen_px)
    return Form(sheet, Writer.random(rng, digits, rng.random()), mm * rng.uniform(3, 6))


def _any_sketch(rng: Generator, digits: Digits) -> Sketch:
    way = pen.pick(rng, {"attempt": 13, "model": 5, "scrawl": 1.3, "other": 4.5})
    if way == "attempt":
        sketch = drawings.attempt(rng, pen.pick(rng, TASK_ODDS), digits, on_form=rng.random() < 0.5)
        return drawings.crossed_out(rng, sketch) if sketch.drawn and rng.random() < 0.14 else sketch
    if way == "model":
        kind: Kind = pen.pick(rng, {"clock": 1.6, "pentagons": 1, "cube": 1, "circle": 0.4})
        return drawings.printed_circle(rng) if kind == "circle" else drawings.model(rng, kind)
    if way == "scrawl":
        return drawings.scrawl(rng)
    if rng.random() < 0.2:
        return others.writing(rng, Writer.random(rng, digits, 0.5), int(rng.integers(1, 5)))
    odds = {others.signature: 1, others.sticker: 1, others.printed_picture: 3, others.other_drawing: 1}
    return pen.pick(rng, odds)(rng)


def _alone(rng: Generator, digits: Digits) -> Sheet:
    """One thing, cropped closely or alone on its paper."""
    sketch, cropped = _any_sketch(rng, digits), rng.random() < 0.7
    side = (
        int(np.exp(rng.uniform(np.log(64 if rng.random() < 0.25 else 220), np.log(640)))) if cropped else 900
    )
    shape = (
        np.clip(sketch.box.height / max(sketch.box.width, 1e-6), 0.4, 2.5) ** rng.random() if cropped else 1.4
    )
    width, height = int(side / max(shape, 1)), int(side * min(shape, 1))
    pen_px = side * np.exp(rng.uniform(np.log(0.003), np.log(0.017))) if cropped else rng.uniform(1, 3)
    sheet = Sheet(rng, width, height, pen_px)
    share = rng.uniform(0.7, 1) if cropped else rng.uniform(0.15, 0.9)
    sheet.add(somewhere_in(rng, Box(0, 0, width, height), sketch, share))
    return sheet


def _worn(rng: Generator, ink: Pixels) -> Pixels:
    """With ruling, folds, streaks, punched holes and specks."""
    height, width = ink.shape
    side, marks = max(height, width), np.zeros_like(ink)
    if rng.random() < 0.12:
        rules = [np.array([0, side]) + 1j * y for y in np.arange(0, side, side * rng.uniform(0.02, 0.08))]
        rules += [1j * rule.conj() for rule in rules] if rng.random() < 0.35 else []
        render.draw(marks, rules, side / 500, int(rng.uniform(30, 120)))
    while rng.random() < 0.25:
        across = np.array([0, side]) + 1j * (rng.uniform(0.1, 0.9) * min(height, width) + rng.normal(0, 4, 2))
        crease = across if rng.random() < 0.5 else 1j * across.conj()
        render.draw(marks, [crease], rng.uniform(1, 3), int(rng.uniform(30, 220)))
    if side > 700 and rng.random() < 0.1:
        for share in (0.36, 0.64):
            cv2.circle(
                marks, (side // 28, int(share * height)), side // 100, 230, pen.pick(rng, {-1: 1, 1: 1})
            )
    if rng.random() < 0.2:
        count = int(rng.integers(10, 2 * side))
        marks[rng.integers(height, size=count), rng.integers(width, size=count)] = 200
    if rng.random() < 0.06:  # The other side shows through.
        marks = cv2.max(
            marks, cv2.convertScaleAbs(cv2.blur(ink[::-1], (3, 3)), alpha=rng.uniform(0.02, 0.08))
        )
    return cv2.max(ink, marks)


def _sources(rng: Generator, width: int, height: int, photo: bool) -> Floats:
    """For a coarse grid over the picture, the point of the sheet that each node shows."""
    steps = np.linspace(-0.5, 0.5, _GRID)
    nodes: Points = np.asarray(steps * width + 1j * steps[:, None] * height, complex)
    side = max(width, height)
    nodes = nodes * pen.turn(rng.normal(0, 5 if photo else 1.2))
    if photo:
        lean = pen.scatter(rng, 0.22) / side
        nodes = nodes * rng.uniform(1, 1.45) / (1 + (nodes * lean).real.clip(-0.45, 0.45))
        if rng.random() < 0.2:  # From a low angle.
            nodes = nodes + 1j * nodes.imag * rng.uniform(0.2, 0.7)
    if photo and rng.random() < 0.6:  # The paper curls, or stands up along a fold.
        along = (nodes * pen.turn(90 * rng.integers(2) + rng.normal(0, 10))).real / side + rng.normal(0, 0.15)
        bend = np.abs(along) * rng.uniform(1, 2)
        bend = bend if rng.random() < 0.6 else np.sin(along * rng.uniform(3, 9)) / 4
        nodes = nodes + bend * side * pen.scatter(rng, 0.06)
    nodes = nodes + complex(width, height) / 2
    return np.dstack((nodes.real, nodes.imag)).astype(np.float32)


def _moved(things: Sequence[Thing], sources: Floats, size: tuple[int, int]) -> list[Thing]:
    """Each box where the picture shows it, as nearly as a perspective can say."""
    steps = (np.arange(_GRID) + 0.5) / _GRID
    nodes = np.dstack(np.meshgrid(steps * size[0], steps * size[1]))
    warp = cv2.findHomography(sources.reshape(-1, 2), nodes.reshape(-1, 2))[0]
    moved = []
    for thing in things:
        corners = cv2.perspectiveTransform(outline(thing.box).view(float).reshape(1, -1, 2), warp)
        moved.append(replace(thing, box=Box.around(corners.ravel().view(complex))))
    return moved


def _captured(rng: Generator, sheet: Sheet) -> SimulatedPage:
    size, photo = (sheet.ink.shape[1], sheet.ink.shape[0]), rng.random() < 0.3
    paper = rng.uniform(190 if photo else 225, 255)
    grey = cv2.convertScaleAbs(_worn(rng, sheet.ink), alpha=-paper / 255 * rng.uniform(0.7, 1), beta=paper)
    things, owners = sheet.things, sheet.owners
    if photo or rng.random() < 0.6:
        sources = _sources(rng, *size, photo)
        # Resizing takes the nodes for the middles of cells, and holds the outermost still, so those are cut off.
        grown = tuple(round(side * _GRID / (_GRID - 1)) for side in size)
        x, y = ((more - side) // 2 for more, side in zip(grown, size, strict=True))
        dense = cv2.resize(sources, grown)[y : y + size[1], x : x + size[0]]
        desk = rng.uniform(20, 220) if rng.random() < (0.75 if photo else 0.1) else paper
        grey = cv2.remap(grey, dense, None, cv2.INTER_LINEAR, borderValue=desk)
        owners = cv2.remap(owners, dense, None, cv2.INTER_NEAREST)
        things = _moved(things, sources, size)
    if rng.random() < 0.4:
        grey = cv2.GaussianBlur(grey, (3, 3), rng.uniform(0.4, 1))
    if photo:
        levels = rng.random((rng.integers(2, 6),) * 2, np.float32)
        light = cv2.resize(levels, (64, 64), interpolation=cv2.INTER_CUBIC)
        light = 1 / (1 + np.exp((light - 0.5) * rng.uniform(1, 30)))
        grey = cv2.multiply(grey, cv2.resize(1 - rng.uniform(0.05, 0.5) * light, size), dtype=cv2.CV_8U)
    # Faint pencil would vanish in two tones, and leave a truth that cannot be seen.
    bold = not photo and sheet.pen_level > _BOLD_PEN
    way = pen.pick(
        rng, {"clean": 0 if photo else 3, "noisy": 3, "two-tone": 3 if bold else 0, "dithered": 0.2}
    )
    if way == "dithered":
        grey = np.asarray(Image.fromarray(grey).convert("1").convert("L"))
    elif way != "clean":
        spread = rng.uniform(1, 6 if way == "noisy" else 14)
        grain = np.tile(rng.standard_normal((211, 223), np.float32) * spread, (8, 8))[: size[1], : size[0]]
        grey = cv2.add(grey, grain, dtype=cv2.CV_8U)
    if way == "two-tone":
        grey = cv2.threshold(grey, paper - rng.uniform(40, 65), 255, cv2.THRESH_BINARY)[1]
    return SimulatedPage(cv2.bitwise_not(grey) if rng.random() < 0.02 else grey, things, owners)


def any_page(rng: Generator, digits: Digits) -> SimulatedPage:
    if rng.random() < 0.45:
        return _captured(rng, _alone(rng, digits))
    form = blank_form(rng, digits, int(rng.uniform(800, 1500)), rng.random() < 0.15)
    if rng.random() > 0.02:
        form.fill(any_contents(rng))
    return _captured(rng, form.sheet)
