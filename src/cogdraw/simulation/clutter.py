"""What else is on a test page: cubes, trails, polygons, notes and scrawls, each about two units wide."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Points, heading
from cogdraw.simulation import pen
from cogdraw.simulation.handwriting import Writer


def _joined(rng: Generator, corners: Points) -> list[Points]:
    ends = pairwise(corners)
    return [pen.line(rng, a + pen.scatter(rng, 0.015), b + pen.scatter(rng, 0.015)) for a, b in ends]


def wire_box(rng: Generator) -> list[Points]:
    square = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) * 0.7
    depth = complex(rng.choice([-1, 1]) * rng.uniform(0.3, 0.6), -rng.uniform(0.3, 0.6)) / 2
    front, back = (square + side * depth + [pen.scatter(rng, 0.05) for _ in range(4)] for side in (-1, 1))
    edges = _joined(rng, np.append(front, front[0])) + _joined(rng, np.append(back, back[0]))
    edges += [pen.line(rng, a, b) for a, b in zip(front, back, strict=True)]
    return [edge for edge in edges if rng.random() < 0.93]


def joined_stops(rng: Generator, writer: Writer, circled: bool) -> list[Points]:
    """A trail-making path, with or without its circled stops."""
    count = int(rng.integers(7, 12))
    stops = heading(np.arange(count) * 400 / count + rng.uniform(0, 360)) * rng.uniform(0.25, 1, count)
    if not circled:
        return _joined(rng, stops)
    strokes = []
    for index, stop in enumerate(stops):
        strokes.append(stop + 0.13 * heading(np.linspace(0, 360, 24)))
        label = writer.write(rng, str(index // 2 + 1)) if index % 2 == 0 else _word(rng, 1)
        strokes += [stop + 0.12 * stroke for stroke in label]
        if index:
            step = (stop - stops[index - 1]) / abs(stop - stops[index - 1]) * 0.13
            strokes.append(pen.line(rng, stops[index - 1] + step, stop - step))
    return strokes


def polygons(rng: Generator) -> list[Points]:
    strokes = []
    for side in (-1, 1)[: int(rng.integers(1, 3))]:
        count = int(rng.integers(3, 7))
        bearings = np.arange(count) * 360 / count - 90 * side + rng.normal(0, 7, count)
        corners = 0.45 * side + 0.6 * heading(bearings)
        strokes += _joined(rng, np.append(corners, corners[0]))
    return strokes


def _word(rng: Generator, letters: int) -> list[Points]:
    count = 4 * letters + 2
    along = (np.linspace(-0.5, 0.5, count) * letters + rng.normal(0, 0.35, count)) * 0.7
    height = np.where(np.arange(count) % 2, -1, 1) * rng.choice([0.2, 0.35, 0.4, 0.9], count)
    return [pen.rounded(along + 1j * height)]


def note(rng: Generator, writer: Writer, lines: int) -> list[Points]:
    """Lines of joined-up writing, with the odd number."""
    height = rng.uniform(0.07, 0.2)
    strokes = []
    for row in range(lines):
        left = -1.0
        while left < 0.8:
            letters = int(rng.integers(2, 7))
            number = rng.random() < 0.25
            word = writer.write(rng, str(rng.integers(10**letters))) if number else _word(rng, letters)
            centre = complex(left + 0.35 * letters * height, (row - (lines - 1) / 2) * 2.1 * height)
            strokes += [centre + height * stroke for stroke in word]
            left += (0.7 * letters + 1) * height
    return strokes


def table(rng: Generator) -> list[Points]:
    """The boxes of a form."""
    rows, columns = ([-1, 1, *rng.uniform(-1, 1, rng.integers(5))] for _ in range(2))
    span = np.array([-1, 1])
    return [span + 1j * y for y in rows] + [x + 1j * span for x in columns]


def scrawl(rng: Generator) -> Points:
    count = int(rng.integers(3, 11))
    return pen.rounded(rng.uniform(-1, 1, count) + 1j * rng.uniform(-1, 1, count), int(rng.integers(3)))


def anything(rng: Generator, writer: Writer) -> list[Points]:
    kind = pen.pick(rng, {"box": 2, "stops": 3, "polygons": 2, "note": 3, "table": 1.5, "scrawl": 2})
    if kind == "box":
        return wire_box(rng)
    if kind == "stops":
        return joined_stops(rng, writer, circled=rng.random() < 0.6)
    if kind == "polygons":
        return polygons(rng)
    if kind == "table":
        return table(rng)
    if kind == "note":
        return note(rng, writer, int(rng.integers(1, 6)))
    return [scrawl(rng) * rng.uniform(0.2, 1) + pen.scatter(rng, 0.4) for _ in range(rng.integers(1, 9))]
