"""A sheet of paper as it fills up, which remembers what was put where."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Box, Pixels, Points, sixteenths
from cogdraw.packet.simulation import lettering
from cogdraw.packet.simulation.sketch import Sketch
from cogdraw.page.regions.vocabulary import Kind, Maker
from cogdraw.simulation import render


@dataclass(frozen=True)
class Thing:
    kind: Kind
    box: Box
    maker: Maker = "print"
    crossed_out: bool = False


def paste(canvas: Pixels, picture: Pixels, left: float, top: float) -> None:
    """Add ink, white on black. What falls off the canvas is lost."""
    x, y = round(left), round(top)
    picture = picture[max(-y, 0) :, max(-x, 0) :]
    under = canvas[max(y, 0) :, max(x, 0) :][: picture.shape[0], : picture.shape[1]]
    np.maximum(under, picture[: under.shape[0], : under.shape[1]], out=under)


class Sheet:
    """Everything is in pixels, and white on black. One printer and one pen serve the whole sheet."""

    def __init__(self, rng: Generator, width: int, height: int, pen_px: float) -> None:
        self.rng, self.pen_px = rng, pen_px
        self.ink: Pixels = np.zeros((height, width), np.uint8)
        #: Whose ink each pixel is, as a place in `things` counted from 1. Only sketches are marked.
        self.owners: Pixels = np.zeros_like(self.ink)
        self.things: list[Thing] = []
        self.font = lettering.any_font(rng)
        self.print_px = pen_px * np.exp(rng.normal(-0.15, 0.4))
        self.pen_level = int(rng.uniform(70, 255)) if rng.random() < 0.4 else 255
        self.print_level = int(rng.uniform(150, 255)) if rng.random() < 0.3 else 255

    @property
    def grey(self) -> Pixels:
        """As a flawless scanner would give it."""
        return cv2.bitwise_not(self.ink)

    def rule(self, lines: Sequence[Points]) -> None:
        paths = [sixteenths(line) for line in lines]
        cv2.polylines(self.ink, paths, False, self.print_level, max(1, int(self.print_px)), cv2.LINE_AA, 4)

    def type(self, left: float, top: float, width: float, height: float) -> None:
        paste(self.ink, lettering.line_of_type(self.rng, self.font, width, height), left, top)

    def shade(self, box: Box, level: int) -> None:
        paste(self.ink, np.full((int(box.height), int(box.width)), level, np.uint8), box.left, box.top)

    def note(self, kind: Kind, box: Box) -> None:
        self.things.append(Thing(kind, box))

    def add(self, sketch: Sketch) -> None:
        """Put down a sketch that is already in its place."""
        rng, box = self.rng, sketch.box
        room = box.grown(4 + (0.35 * box.side if sketch.crossing else 0) + self.pen_px)
        left, top, fine = int(room.left), int(room.top), 2 if room.side < 450 else 1
        large = sketch.moved(fine, -fine * complex(left, top))
        tile: Pixels = np.zeros((fine * int(room.height), fine * int(room.width)), np.uint8)
        pen_px = fine * min(self.pen_px * rng.uniform(0.8, 1.3), max(1, box.side / 30))
        render.draw(tile, list(large.drawn), pen_px, self.pen_level)
        if sketch.drawn and rng.random() < 0.25:  # Pressure comes and goes.
            pressure = 1 - rng.uniform(0.2, 0.7) * render.blotches(rng, tile.shape, int(rng.integers(4, 60)))
            tile = (tile * pressure).astype(np.uint8)
        render.draw(tile, list(large.printed), fine * self.print_px * rng.uniform(0.8, 1.4), self.print_level)
        for stamp in large.stamps:
            first, last = stamp.corners
            size = max(1, round((last - first).real)), max(1, round((last - first).imag))
            paste(tile, cv2.resize(stamp.picture, size, interpolation=cv2.INTER_AREA), first.real, first.imag)
        size = int(room.width), int(room.height)
        own = cv2.resize(tile, size, interpolation=cv2.INTER_AREA)
        paste(self.ink, own, left, top)
        if sketch.crossing:
            render.draw(tile, list(large.crossing), pen_px * rng.uniform(0.8, 1.5), self.pen_level)
            paste(self.ink, cv2.resize(tile, size, interpolation=cv2.INTER_AREA), left, top)
        self.things.append(Thing(sketch.kind, box, sketch.maker, bool(sketch.crossing)))
        marked = cv2.threshold(own, 10, min(len(self.things), 255), cv2.THRESH_BINARY)[1]
        paste(self.owners, cv2.dilate(marked, np.ones((3, 3), np.uint8)), left, top)
