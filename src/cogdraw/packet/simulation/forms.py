"""A form laid out by lot, and filled in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Box, Points
from cogdraw.packet.simulation import drawings, others
from cogdraw.packet.simulation.sheet import Sheet
from cogdraw.packet.simulation.sketch import Sketch
from cogdraw.page.regions.vocabulary import Kind
from cogdraw.simulation import pen
from cogdraw.simulation.handwriting import Writer

TASK_ODDS: dict[Kind, float] = {"clock": 4, "pentagons": 3, "cube": 2.5, "trail": 1.5}
_OTHER_ODDS: dict[Kind, float] = {
    "table": 3.5,
    "answer": 4.5,
    "text": 1.5,
    "picture": 4,
    "writing": 1.5,
    "nothing": 1,
}


def outline(box: Box) -> Points:
    return np.asarray(
        box.centre + (others.SQUARE.real * box.width + 1j * others.SQUARE.imag * box.height) / 2
    )


def halves(box: Box, share: float, side_by_side: bool) -> tuple[Box, Box]:
    x, y = box.left + share * box.width, box.top + share * box.height
    if side_by_side:
        return Box(box.left, box.top, x, box.bottom), Box(x, box.top, box.right, box.bottom)
    return Box(box.left, box.top, box.right, y), Box(box.left, y, box.right, box.bottom)


def cells(rng: Generator, area: Box, count: int) -> list[Box]:
    parts = [area]
    while len(parts) < count:
        cell = parts.pop(int(np.argmax([c.area * rng.uniform(0.3, 1) for c in parts])))
        parts += halves(cell, rng.uniform(0.3, 0.7), cell.width > cell.height * rng.uniform(0.8, 2.2))
    return parts


def somewhere_in(rng: Generator, place: Box, sketch: Sketch, share: float) -> Sketch:
    """At this share of the largest size that fits."""
    largest = sketch.fitted(place).box
    width, height = share * largest.width, share * largest.height
    left = place.left + (place.width - width) * rng.beta(2, 2)
    top = place.top + (place.height - height) * rng.beta(2, 2)
    return sketch.fitted(Box(left, top, left + width, top + height))


@dataclass(frozen=True)
class Form:
    sheet: Sheet
    writer: Writer
    #: The height of a line of type.
    type_px: float

    @property
    def rng(self) -> Generator:
        return self.sheet.rng

    def put(self, sketch: Sketch, place: Box, least: float = 0.45, most: float = 1.0) -> None:
        placed = somewhere_in(self.rng, place, sketch, self.rng.uniform(least, most))
        if placed.box.side > 0.045 * max(self.sheet.ink.shape):
            self.sheet.add(placed)
            if self.rng.random() < 0.05:  # In a box that is hardly large enough.
                self.sheet.rule([outline(placed.box.grown(self.rng.uniform(-0.03, 0.2) * placed.box.side))])

    def mark(self, strokes: Sequence[Points], centre: complex, size: float) -> None:
        self.sheet.add(Sketch("answer", [centre + size * stroke for stroke in strokes]))

    def text(self, place: Box) -> None:
        step = self.type_px * self.rng.uniform(1, 2.2)
        for top in np.arange(place.top, place.bottom - self.type_px + 1, step):
            self.sheet.type(place.left, top, place.width * self.rng.uniform(0.5, 1), self.type_px)
        self.sheet.note("text", place)

    def table(self, place: Box) -> None:
        rng, sheet, size = self.rng, self.sheet, self.type_px
        step = size * rng.uniform(1.5, 5)
        edges = [
            place.left,
            *np.sort(rng.uniform(place.centre.real, place.right, rng.integers(5))),
            place.right,
        ]
        boxes, ruled = int(rng.integers(6)), rng.random() < 0.8
        brackets = [np.array([-0.6 - 1j, -1 - 1j, -1 + 1j, -0.6 + 1j]) * way for way in (1, -1)]
        sides = brackets if rng.random() < 0.4 else [others.SQUARE]
        sheet.note("table", place)
        for top in np.arange(place.top, place.bottom - step, step):
            if ruled:
                sheet.rule([outline(Box(place.left, top, right, top + step)) for right in edges[1:]])
            for row in range(min(2, int(step / size / 1.3))):
                sheet.type(
                    place.left + 4, top + size * (0.2 + 1.2 * row), place.width * rng.uniform(0.1, 0.5), size
                )
            spots = place.right - size * (2 + 2 * np.arange(boxes)) + 1j * (top + step / 2)
            sheet.rule([spot + 0.45 * size * side for spot in spots for side in sides])
            if boxes and rng.random() < 0.6:
                self.mark(others.tick(rng), rng.choice(spots), size * rng.uniform(0.5, 2))

    def ringed_answers(self, place: Box) -> None:
        rng, size = self.rng, self.type_px
        step, word = size * rng.uniform(1.6, 7), size * rng.uniform(0.7, 3)
        spots = place.right - (word + size * rng.uniform(1, 5)) * (0.6 + np.arange(rng.integers(2, 5)))
        across = rng.uniform(0.6, 0.9) * (word / size + 0.6) if rng.random() < 0.5 else rng.uniform(1.4, 3.2)
        down, bubbles = min(across * rng.uniform(0.6, 1.1), 0.65 * step / size), rng.random() < 0.15
        self.sheet.note("text", place)
        for middle in np.arange(place.top + step / 2, place.bottom - step / 2, step)[:24]:
            self.sheet.type(place.left, middle - size / 2, place.width * rng.uniform(0.15, 0.5), size)
            for spot in spots:
                if bubbles:
                    self.sheet.rule([complex(spot, middle) + 0.35 * word * drawings.RING[::3]])
                else:
                    self.sheet.type(spot - word / 2, middle - size / 2, word, size)
            ring = pen.rounded(pen.loop(rng, 0, 1, rng.uniform(0.9, 1.5)), 1)
            if rng.random() < 0.5:
                ring = pen.warped(rng, [drawings.RING], 0.04, 3)[0]
            ring = (ring.real * across + 1j * ring.imag * down) * rng.uniform(0.85, 1.2)
            if rng.random() < 0.3:
                ring = np.append(ring, pen.retraced(rng, ring[: len(ring) // 3], 0.1))
            self.mark([ring], complex(rng.choice(spots), middle) + pen.scatter(rng, 0.15 * size), size)

    def faces(self, place: Box) -> None:
        count = int(self.rng.integers(3, 7))
        step = place.width / count
        radius = min(step, place.height, 8 * self.type_px) * self.rng.uniform(0.3, 0.5)
        for across in place.left + step * (np.arange(count) + 0.5):
            face = Sketch("picture", printed=others.smiley(self.rng))
            self.sheet.add(face.moved(radius, complex(across, place.centre.imag)))

    def grid(self, place: Box) -> None:
        step = self.type_px * self.rng.uniform(1.8, 4.5)
        self.sheet.note("table", place)
        for top in np.arange(place.top, place.bottom - step, step)[:8]:
            for left in np.arange(place.left, place.right - step, step):
                self.sheet.rule([outline(Box(left, top, left + step, top + step))])
                self.sheet.type(left + 0.2 * step, top + 0.15 * step, 0.7 * self.type_px, self.type_px)

    def attempts(self, kind: Kind, place: Box) -> None:
        """What the person did in the space that was left for it."""
        rng = self.rng
        count = pen.pick(rng, {0: 0.5, 1: 8, 2: 0 if kind == "trail" else 1.3})
        places = halves(place, rng.uniform(0.4, 0.6), place.width > place.height) if count == 2 else [place]
        for index, spot in enumerate(places[:count]):
            scrawled = kind != "trail" and rng.random() < 0.09
            sketch = drawings.scrawl(rng) if scrawled else drawings.attempt(rng, kind, self.writer.digits)
            if scrawled and kind == "clock" and rng.random() < 0.4:
                sketch = drawings.stray_numerals(rng, self.writer)
            if sketch.drawn and not scrawled and rng.random() < (0.6 if index < count - 1 else 0.06):
                sketch = drawings.crossed_out(rng, sketch)
            least = 0.65 if kind == "trail" else pen.pick(rng, {0.55: 3, 0.2: 1})
            self.put(sketch, spot, least, 1.1 if count == 1 and rng.random() < 0.3 else 0.97)

    def task(self, kind: Kind, place: Box) -> None:
        rng, size = self.rng, self.type_px
        if rng.random() < 0.8:
            self.sheet.type(place.left + 4, place.top + 3, place.width * rng.uniform(0.2, 0.95), size)
            place = Box(place.left, place.top + size * rng.uniform(0.3, 1.5), place.right, place.bottom)
        if rng.random() < 0.4:  # The examiner's score.
            width = place.width * rng.uniform(0.1, 0.8)
            self.sheet.type(place.right - width - 4, place.bottom - 1.3 * size, width, size)
            self.mark(others.tick(rng), complex(place.right - width / 2, place.bottom - size), size)
        if rng.random() < 0.14:  # A name, where there was room.
            edge, rest = halves(place, rng.uniform(0.12, 0.3), False)
            names = (others.sticker(rng), others.signature(rng), others.writing(rng, self.writer))
            self.put(names[rng.integers(3)], edge, 0.6)
            place = Box(rest.left, rest.top - rng.uniform(0, 0.4) * edge.height, rest.right, rest.bottom)
        if kind == "clock" and rng.random() < 0.06:
            self.put(drawings.printed_circle(rng), place, 0.6)
        elif kind == "trail" or rng.random() > (0.45 if kind == "clock" else 0.8):
            self.attempts(kind, place)
        elif kind != "clock" and rng.random() < 0.06:
            copy = drawings.attempt(rng, kind, self.writer.digits)
            self.put(drawings.closing_in(rng, drawings.model(rng, kind), copy), place)
        else:
            first, second = halves(
                place, rng.uniform(0.3, 0.5), place.width > place.height * rng.uniform(0.7, 1.4)
            )
            self.put(drawings.model(rng, kind), first, pen.pick(rng, {0.5: 3, 0.3: 1}), 0.95)
            self.attempts(kind, second)

    def cell(self, kind: Kind, place: Box) -> None:
        rng = self.rng
        if kind in TASK_ODDS:
            self.task(kind, place)
        elif kind == "table" and rng.random() < 0.2:
            self.grid(place)
        elif kind == "picture" and rng.random() < 0.15:
            self.faces(place)
        elif kind == "table":
            self.table(place)
        elif kind == "answer":
            self.ringed_answers(place)
        elif kind == "text":
            self.text(place.grown(-3))
        elif kind == "picture":
            for spot in cells(rng, place, int(rng.integers(1, 5))):
                self.put(
                    others.printed_picture(rng) if rng.random() < 0.7 else others.other_drawing(rng), spot
                )
        elif kind == "writing":
            for spot in cells(rng, place, int(rng.integers(1, 3))):
                lines = int(rng.integers(1, 5))
                self.put(
                    others.signature(rng) if rng.random() < 0.5 else others.writing(rng, self.writer, lines),
                    spot,
                    0.3,
                )

    def heading(self, place: Box) -> None:
        rng = self.rng
        title, rest = halves(place, rng.uniform(0.3, 0.6), True)
        self.sheet.type(
            title.left, title.top, title.width * rng.uniform(0.4, 1), min(1.7 * self.type_px, title.height)
        )
        self.sheet.note("text", title)
        way = pen.pick(rng, {"sticker": 3, "name": 3, "emblem": 1, "text": 2})
        if way == "text":
            self.text(rest)
        elif way == "name":
            self.sheet.rule([np.array([rest.left, rest.right]) + 1j * (rest.bottom - 0.2 * rest.height)])
            self.put(others.writing(rng, self.writer) if rng.random() < 0.6 else others.signature(rng), rest)
        else:
            self.put(others.sticker(rng) if way == "sticker" else others.printed_picture(rng), rest, 0.8, 1.2)

    def area(self) -> Box:
        """What is left inside the margins, once the page has been given a heading, as most are."""
        rng, (height, width) = self.rng, self.sheet.ink.shape
        area = Box(0, 0, width, height).grown(-rng.uniform(0.02, 0.09) * min(width, height))
        if rng.random() < 0.8:
            top, area = halves(area, rng.uniform(0.04, 0.12), False)
            self.heading(top)
        return area

    def fill(self, contents: Sequence[Kind]) -> None:
        """A cell for each of these."""
        rng, area = self.rng, self.area()
        framed, gutter = (
            pen.pick(rng, {0.0: 3, 0.5: 2, 1.0: 5}),
            pen.pick(rng, {0.0: 2, 0.5 * self.type_px: 1}),
        )
        shaded, tone = pen.pick(rng, {0.0: 2, 0.6: 1}), int(rng.uniform(20, 255))
        for kind, cell in zip(contents, cells(rng, area, len(contents)), strict=True):
            if rng.random() < framed:
                self.sheet.rule([outline(cell.grown(-gutter))])
            self.cell(kind, cell.grown(-gutter))
            if rng.random() < shaded:
                self.sheet.shade(Box(cell.left, cell.top, cell.right, cell.top + 1.3 * self.type_px), tone)


def any_contents(rng: Generator) -> list[Kind]:
    count = pen.pick(rng, {1: 3, 2: 3, 3: 2, 4: 2, 5: 2, 6: 1.5, 8: 1.5, 11: 0.7})
    tasks = pen.pick(rng, {0.0: 1, 0.45: 4, 0.8: 3})
    return [pen.pick(rng, TASK_ODDS if rng.random() < tasks else _OTHER_ODDS) for _ in range(count)]
