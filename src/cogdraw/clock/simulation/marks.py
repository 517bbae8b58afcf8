"""The strokes of each part of a recorded clock, each with the name of the part that it belongs to."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.clock.simulation.face import Outline
from cogdraw.core.geometry import Points
from cogdraw.simulation import pen
from cogdraw.simulation.handwriting import Writer


@dataclass(frozen=True)
class Mark:
    path: Points
    #: `face`, `numeral 7`, `hour hand`, `minute hand`, `correction` or `other`. Two, if it draws both hands.
    parts: tuple[str, ...]


def marked(part: str, paths: list[Points]) -> list[Mark]:
    return [Mark(path, (part,)) for path in paths]


def arc(rng: Generator, rim: Outline, start_deg: float, sweep_deg: float, mess: float) -> Points:
    """Part of the face. Its ends curl in or fly out."""
    along = np.linspace(0, sweep_deg, 4 + int(abs(sweep_deg) / 3))
    ends = sum(
        rng.normal(0, 0.01 + 0.04 * mess) * np.exp(-np.abs(distance) / 15)
        for distance in (along, sweep_deg - along)
    )
    return np.asarray(rim.at(start_deg + along) * (1 + ends + 0.006 * mess * pen.drift(rng, len(along), 20)))


def face(rng: Generator, rim: Outline, strokes: int, mess: float) -> list[Mark]:
    start, way = rng.normal(0, 40), rng.choice([-1, 1])
    if strokes == 2 and rng.random() < 0.6:  # Down one side, then down the other.
        return marked("face", [arc(rng, rim, start, side * rng.normal(183, 5), mess) for side in (way, -way)])
    cuts = np.linspace(0, 360, strokes + 1) + np.append(0, rng.normal(5, 12, strokes))
    cuts[-1] = max(cuts[-1], 355)
    sweeps = np.diff(cuts) + rng.normal(1, 3, strokes)
    paths = [
        arc(rng, rim, start + way * cut, way * sweep, mess) for cut, sweep in zip(cuts, sweeps, strict=False)
    ]
    return marked("face", paths)


def numeral(rng: Generator, writer: Writer, value: int, centre: complex, height: float) -> list[Points]:
    size = (
        height
        * np.exp(rng.normal(0, 0.04 + 0.14 * writer.mess))
        * pen.turn(rng.normal(0, 3 + 8 * writer.mess))
    )
    return [centre + size * stroke for stroke in writer.write(rng, str(value))]


def striking_out(rng: Generator, centre: complex, height: float) -> list[Points]:
    kind = pen.pick(rng, {"scribble": 6, "cross": 3, "bars": 1})
    if kind == "scribble":
        return [pen.scribble(rng, centre, 0.6 * height, int(rng.integers(6, 14)))]
    if kind == "cross":
        corners = (0.65 * height * corner for corner in (1 + 1j, 1 - 1j))
        return [pen.line(rng, centre - corner, centre + corner, 0.04, 5) for corner in corners]
    bars = (centre + 1j * height * offset for offset in (-0.15, 0.15))
    return [pen.line(rng, bar - 0.7 * height, bar + 0.7 * height, 0.04, 5) for bar in bars]


def arrowhead(
    rng: Generator, tail: complex, tip: complex, kind: str, size: float, mess: float
) -> list[Points]:
    back = (tail - tip) / abs(tail - tip) * min(size, 0.5 * abs(tail - tip))
    point, spread = tip + pen.scatter(rng, 0.015 * mess), rng.uniform(20, 45)
    left, right = (
        point + back * np.exp(rng.normal(0, 0.08 + 0.2 * mess)) * pen.turn(side * spread + rng.normal(0, 8))
        for side in (-1, 1)
    )
    barbs = [pen.line(rng, point, end, 0.06, 5) for end in (left, right)]
    vee = np.append(barbs[0][::-1], barbs[1])
    filling = rng.dirichlet((0.6, 0.6, 0.6), int(rng.integers(8, 20))) @ np.array([left, point, right])
    return {
        "none": [],
        "vee": [vee],
        "barbs": barbs,
        "triangle": [vee, pen.line(rng, left, right, 0.08, 5)],
        "filled": [np.append(vee, left), filling],
    }[kind]


def struck_out_hand(rng: Generator, hub: complex, tip: complex) -> tuple[list[Points], list[Points]]:
    """The hand, and the zigzag or the short cuts that take it back."""
    count = int(rng.integers(6, 13))
    along = np.linspace(0.3, 0.95, count) + rng.normal(0, 0.02, count)
    aside = np.where(np.arange(count) % 2, 1, -1) * rng.uniform(0.04, 0.09, count) / abs(tip - hub)
    zigzag: Points = hub + (tip - hub) * (along + 1j * aside)
    cuts = [zigzag[first : first + 2] for first in range(0, count - 1, 2)]
    return [pen.line(rng, hub, tip)], [pen.rounded(zigzag, 1)] if rng.random() < 0.7 else cuts


def hub_mark(rng: Generator, centre: complex) -> Points:
    kind = pen.pick(rng, {"dot": 5, "ring": 3, "blob": 2})
    if kind == "blob":
        return pen.scribble(rng, centre, rng.uniform(0.02, 0.05), int(rng.integers(4, 10)))
    return pen.loop(rng, centre, rng.uniform(0.002, 0.02) if kind == "dot" else rng.uniform(0.03, 0.08), 1.3)


def tick(rng: Generator, rim: Outline, bearing_deg: float, length: float) -> Points:
    outer = complex(rim.at(bearing_deg)) * rng.normal(1, 0.015)
    return pen.line(rng, outer, outer * (1 - length * rng.uniform(0.7, 1.3)), 0.05, 4)
