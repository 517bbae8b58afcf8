"""What a form holds beside the tests, and could be taken for one: pictures, signatures, stickers, other tasks."""

import cv2
import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Pixels, Points, heading, sixteenths
from cogdraw.packet.simulation import lettering
from cogdraw.packet.simulation.drawings import RING
from cogdraw.packet.simulation.sketch import Sketch, Stamp
from cogdraw.simulation import clutter, pen, render
from cogdraw.simulation.handwriting import Writer

SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j])
_PICTURE_ODDS = {
    "engraving": 4,
    "symbol": 3,
    "photograph": 11,
    "badge": 2,
    "smiley": 1,
    "diagram": 2,
    "task": 1.5,
    "shape": 1.5,
    "dots": 0.7,
    "seal": 1,
}


def _joined_up(rng: Generator, letters: int) -> Points:
    """Loops and humps along a line, about one unit high and half a unit to a letter."""
    phase = np.linspace(0, 2 * np.pi * letters, 12 * letters)
    sizes = np.repeat(rng.choice([0.35, 0.4, 0.5, 1.0, 1.2, -0.8], letters), 12)
    loops = np.repeat(rng.uniform(-0.12, 0.3, letters), 12)
    rise = sizes * (1 - np.cos(phase)) / 2
    along = phase / (2 * np.pi) * rng.uniform(0.35, 0.7) + loops * np.sin(phase) + rng.uniform(0, 0.4) * rise
    return np.asarray(along - 1j * rise + 0.05j * pen.drift(rng, len(phase), 3))


def writing(rng: Generator, writer: Writer, lines: int = 1) -> Sketch:
    """A name, a date or a sentence."""
    if rng.random() < 0.25:
        return Sketch("writing", clutter.note(rng, writer, lines))
    strokes, length = [], rng.uniform(3, 10) * min(lines, 2)
    for row in range(lines):
        left = 0.0
        while left < length:
            digits = rng.random() < 0.2
            word = (
                writer.write(rng, str(rng.integers(3000)))
                if digits
                else [_joined_up(rng, int(rng.integers(2, 8)))]
            )
            span = np.concatenate(word).real
            strokes += [stroke - span.min() + left + 2.2j * row for stroke in word]
            left += np.ptp(span) + rng.uniform(0.4, 1)
    return Sketch("writing", strokes)


def signature(rng: Generator) -> Sketch:
    name = _joined_up(rng, int(rng.integers(4, 12)))
    capital = pen.rounded(clutter.scrawl(rng)) * complex(rng.uniform(0.6, 1.3)) - 0.4j
    strokes = [name, capital]
    if rng.random() < 0.5:
        strokes.append(pen.line(rng, -0.5 + 0.4j, name[-1] + pen.scatter(rng, 0.4), 0.06))
    if rng.random() < 0.2:
        strokes.append(pen.rounded(pen.loop(rng, 0, 1)).real * 0.6 * name[-1].real + name.mean())
    tilt = pen.turn(rng.normal(-4, 7))
    return Sketch("writing", [stroke * tilt for stroke in strokes])


def sticker(rng: Generator) -> Sketch:
    """A patient's label, with a name and often a bar code."""
    label: Pixels = np.zeros((100, int(rng.uniform(170, 300))), np.uint8)
    font, rows = lettering.any_font(rng), int(rng.integers(3, 6))
    step = 88 // rows
    for row in range(rows):
        line = lettering.line_of_type(rng, font, (label.shape[1] - 16) * rng.uniform(0.4, 1), step)
        if row == rows - 1 and rng.random() < 0.7:
            line[:] = 255 * np.repeat(rng.random(line.shape[1]) < 0.5, 2)[: line.shape[1]]
        label[6 + row * step :][:step, 8 : 8 + line.shape[1]] = line
    if rng.random() < 0.3:
        label[20:80, -68:-8] = 255 * np.kron(rng.random((15, 15)) < 0.5, np.ones((4, 4)))
    edge = [SQUARE.real * label.shape[1] / 200 + 0.5j * SQUARE.imag] if rng.random() < 0.7 else []
    return Sketch("sticker", printed=edge, stamps=[Stamp(label, 0, 1)])


def _engraving(rng: Generator) -> Pixels:
    """A body with limbs, outlined and hatched, like an animal or an object to be named."""
    body: Pixels = np.zeros((240, 300), np.uint8)
    for _ in range(rng.integers(2, 5)):
        centre = int(rng.normal(150, 40)), int(rng.normal(100, 22))
        axes = int(rng.uniform(20, 80)), int(rng.uniform(15, 45))
        cv2.ellipse(body, centre, axes, rng.normal(0, 30), 0, 360, 255, -1)
    for _ in range(rng.integers(2, 7)):
        start = complex(rng.uniform(80, 220), 110)
        limb = pen.line(
            rng, start, start + rng.uniform(60, 115) * heading(pen.pick(rng, {180: 3, 40: 1})), 0.12
        )
        cv2.polylines(body, [sixteenths(limb)], False, 255, int(rng.integers(5, 20)), cv2.LINE_8, 4)
    places = rng.uniform(0, 300, 400) + 1j * rng.uniform(0, 240, 400)
    grain = rng.uniform(3, 14) * pen.turn(rng.uniform(0, 180))
    hatches = [np.array([p, p + grain + pen.scatter(rng, 2)]) for p in places[: rng.integers(20, 400)]]
    inside = render.draw(np.zeros_like(body), hatches, 1)
    if rng.random() < 0.3:
        inside = np.maximum(inside, (220 * render.blotches(rng, body.shape, 9)).astype(np.uint8))
    return np.maximum(inside & body, cv2.morphologyEx(body, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))


def _other_task(rng: Generator) -> list[Points]:
    """Figures that other tests ask for."""
    way = pen.pick(rng, {"loops": 4, "eights": 2, "ramparts": 1.5, "spiral": 1, "star": 1, "flower": 1})
    turn = np.linspace(0, 2 * np.pi, 240)
    count = int(rng.integers(5, 14))
    if way == "loops":
        along = turn * count / rng.uniform(5, 11) + rng.uniform(0.2, 0.5) * np.sin(count * turn)
        return [along + 1j * rng.uniform(0.5, 1) * np.cos(count * turn)]
    if way == "eights":
        eight = np.cos(turn) + 1j * rng.uniform(0.25, 0.45) * np.sin(2 * turn)
        return [eight, eight * pen.turn(rng.normal(0, 12)) + rng.choice([1.6, 0.45j])]
    if way == "ramparts":
        unit = np.array([0, -1j, 1 - 1j, 1, 1.5, 2 - 1j, 2.5])
        return [pen.resample(np.concatenate([unit + 3 * n for n in range(count // 2)]), 240)]
    if way == "spiral":
        return [np.asarray(turn * np.exp(1j * turn * rng.uniform(3, 5)) / 6, complex)]
    if way == "star":
        return [pen.resample(heading(np.arange(11) * 36) * np.resize([1, 0.4], 11), 240)]
    return [(0.25 + 0.75 * np.abs(np.sin(turn * count / 2))) * np.exp(1j * turn), 0.25 * RING]


def other_drawing(rng: Generator) -> Sketch:
    return Sketch("picture", pen.warped(rng, _other_task(rng), rng.uniform(0.003, 0.04), 2))


def _diagram(rng: Generator) -> list[Points]:
    way, count = pen.pick(rng, {"pie": 1, "rings": 1, "bars": 1, "house": 1, "grid": 1}), rng.integers(3, 8)
    if way == "pie":
        return [RING, *(np.array([0, end]) for end in heading(rng.uniform(0, 360, count)))]
    if way == "rings":
        return [RING * rng.uniform(0.4, 1) + pen.scatter(rng, 0.5) for _ in range(2 + count // 3)]
    if way == "bars":
        heights = rng.uniform(1, 4, count)
        return [SQUARE.real + 3 * n + 1j * (SQUARE.imag - 1) * high for n, high in enumerate(heights)]
    if way == "house":
        return [SQUARE, np.array([-1.2 - 1j, -2j, 1.2 - 1j]), 0.3 * SQUARE + 0.7j, 0.2 * SQUARE - 0.5 - 0.4j]
    return [SQUARE + 2 * complex(x, y) for x in range(count) for y in range(count) if rng.random() < 0.9]


def photograph(rng: Generator) -> Pixels:
    """Solid tones with some detail: a portrait, an object or a coloured logo."""
    shape = int(rng.uniform(110, 200)), int(rng.uniform(110, 200))
    tones = np.full(shape, rng.uniform(0, 255) if rng.random() < 0.5 else 0, np.uint8)
    for size in np.sort(rng.uniform(4, 60, rng.integers(4, 30)))[::-1]:
        corners = RING[:: pen.pick(rng, {2: 2, 23: 1, 30: 1})] * pen.turn(rng.uniform(0, 90))
        patch = (corners.real + 1j * corners.imag * rng.uniform(0.15, 1)) * pen.turn(rng.uniform(0, 180))
        patch = size * patch + complex(*shape[::-1]) / 2 + pen.scatter(rng, 22)
        cv2.fillPoly(tones, [sixteenths(patch)], rng.uniform(0, 255), cv2.LINE_AA, 4)
    shade = 1 - rng.uniform(0, 0.6) * render.blotches(rng, shape, int(rng.integers(3, 40)))
    return np.asarray(tones * shade, np.uint8)


def smiley(rng: Generator) -> list[Points]:
    """One face of a rating scale."""
    across, bend, size = np.linspace(-1, 1, 12), rng.uniform(-0.3, 0.3), rng.uniform(0.04, 0.13)
    mouth = rng.uniform(0.3, 0.6) * across + 1j * (0.4 + bend * (0.5 - across**2))
    eye = rng.uniform(0.25, 0.42)
    return [RING, mouth, *(x - 0.3j + size * r * RING[::6] for x in (-eye, eye) for r in (0.3, 0.65, 1))]


def _badge(rng: Generator) -> Sketch:
    """A printed word or number in a ring."""
    height, font = rng.uniform(0.2, 0.7), lettering.any_font(rng)
    word = lettering.line_of_type(rng, font, 28 * rng.uniform(0.5, 1.6) / height, 28)
    ring = RING.real * max(1, rng.uniform(0.3, 1.5)) + 1j * RING.imag
    return Sketch("picture", printed=[ring, ring * rng.choice([1, 1, 1.15])], stamps=[Stamp(word, 0, height)])


def printed_picture(rng: Generator) -> Sketch:
    stamped = {"engraving": _engraving, "symbol": lettering.symbol, "photograph": photograph}
    way = pen.pick(rng, _PICTURE_ODDS)
    if way in stamped:
        return Sketch("picture", stamps=[Stamp(stamped[way](rng), 0, 2)])
    if way == "badge":
        return _badge(rng)
    if way in ("diagram", "smiley"):
        return Sketch("picture", printed=smiley(rng) if way == "smiley" else _diagram(rng) or [SQUARE])
    if way == "task":
        return Sketch("picture", printed=_other_task(rng))
    if way == "shape":
        outline = pen.pick(rng, {0: 1, 1: 1, 2: 1})
        corners = (SQUARE, SQUARE.real + 0.5j * SQUARE.imag, heading(np.arange(4) * 120))[outline]
        return Sketch("picture", printed=[corners])
    if way == "dots":
        places = rng.uniform(-0.8, 0.8, 10) + 1j * rng.uniform(-0.8, 0.8, 10)
        return Sketch(
            "picture", printed=[SQUARE, *(p + r * RING[::6] for p in places for r in (0.02, 0.04, 0.06))]
        )
    emblem = Stamp(lettering.symbol(rng), 0, rng.uniform(1, 1.5))
    return Sketch("picture", printed=[RING, RING * rng.uniform(0.75, 0.95)], stamps=[emblem])


def tick(rng: Generator) -> list[Points]:
    """A tick, a cross or a stroke, about two units high."""
    way = pen.pick(rng, {"tick": 3, "cross": 2, "stroke": 1})
    if way == "tick":
        return [np.array([-0.6 + pen.scatter(rng, 0.15), 0.8j, 1 - 1j + pen.scatter(rng, 0.3)])]
    return [pen.line(rng, -end, end, 0.05, 6) for end in (0.8 - 0.8j, 0.8 + 0.8j)[: 1 + (way == "cross")]]
