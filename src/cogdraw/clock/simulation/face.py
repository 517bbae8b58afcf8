"""The outline of a simulated clock, and the marks made along it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from cogdraw.clock.simulation.plan import FaceKind
from cogdraw.core.geometry import Floats, Points, heading
from cogdraw.simulation import pen

_BEARINGS = np.linspace(0, 360, 121)


@dataclass(frozen=True)
class Outline:
    """A closed curve around the origin, about one unit away."""

    radii: Floats

    def at(self, bearing_deg: Any) -> Any:
        return np.interp(bearing_deg % 360, _BEARINGS, self.radii) * heading(bearing_deg)


def outlines(rng: Generator, kind: FaceKind, mess: float) -> tuple[Outline, Outline]:
    """The rim, and the curve that the numerals keep to."""
    angle = np.radians(_BEARINGS)
    radii = np.ones_like(angle)
    if kind == "printed":
        return Outline(radii), Outline(radii)
    for waves, share in ((2, 0.05), (3, 0.028), (4, 0.016), (5, 0.009), (7, 0.005)):
        radii += rng.normal(0, share * (0.4 + 0.9 * mess)) * np.sin(waves * angle + rng.uniform(0, 7))
    rim = radii.copy()
    if kind == "lobed":
        lobes = np.sin(rng.integers(1, 6) * angle + rng.uniform(0, 7)) / 2 + 0.5
        rim *= 1 + rng.uniform(0.4, 0.9) * lobes ** rng.uniform(1, 4)
    elif kind == "boxy":
        power, angle = rng.uniform(3, 20), angle + rng.normal(0, 0.3)
        rim /= (np.abs(np.cos(angle)) ** power + np.abs(np.sin(angle)) ** power) ** (1 / power)
    follows = rng.random() < 0.5 * mess
    return Outline(rim), Outline(rim if follows else radii)


def rim_strokes(rng: Generator, rim: Outline, kind: FaceKind, mess: float) -> list[Points]:
    if kind == "none":
        return []
    if kind == "printed":
        return [rim.at(_BEARINGS)]
    start = rng.normal(-10, 35) if rng.random() < 0.6 else rng.uniform(0, 360)
    sweep = rng.uniform(170, 345) if kind == "open" else 360 + rng.uniform(-12 * mess, 8 + 55 * mess)
    if kind != "open" and rng.random() < 0.1 * mess:
        sweep += rng.uniform(60, 400)
    along = np.linspace(0, sweep, int(sweep / 3))
    # Where the face closes, each end curls in or flies out, which is easily taken for a numeral.
    ends = [
        rng.normal(-0.01, 0.015 + 0.06 * mess) * np.exp(-distance / rng.uniform(5, 30))
        for distance in (along, sweep - along)
    ]
    spiral = rng.normal(0, 0.01 + 0.035 * mess) * (along / 360 - 0.5)
    waver = 0.006 * mess * pen.drift(rng, len(along), 25)
    stroke = rim.at(start + rng.choice([-1, 1]) * along) * (1 + ends[0] + ends[1] + spiral + waver)
    if rng.random() < 0.4 * mess:
        stroke = np.append(stroke[0] + pen.scatter(rng, 0.05), stroke)
    strokes = [stroke]
    if rng.random() < 0.025:  # A bezel.
        strokes.append(stroke * rng.uniform(1.05, 1.15))
    while rng.random() < 0.3 * mess:
        strokes += pen.with_gap(rng, strokes.pop(), rng.uniform(0.005, 0.04))
    while kind != "open" and rng.random() < 0.5 * mess:
        first = int(rng.integers(len(stroke) - 6))
        strokes.append(
            pen.retraced(rng, stroke[first : first + rng.integers(6, 30)], rng.uniform(0.01, 0.04))
        )
    return strokes


def ticks(rng: Generator, rim: Outline, bearings: Floats, mess: float) -> list[Points]:
    outer, length = rng.uniform(0.96, 1.04), rng.uniform(0.02, 0.08 if len(bearings) > 20 else 0.13)
    return [
        np.array(
            [point * outer, point * (outer - length * rng.uniform(0.7, 1.3)) + pen.scatter(rng, 0.012 * mess)]
        )
        for point in rim.at(bearings)
    ]


def spokes(rng: Generator, rim: Outline, count: int) -> list[Points]:
    """Lines across the face, or from the rim a good way inward."""
    bearings = np.arange(count) * 360 / max(count, 1) + rng.normal(0, 3, count)
    inner = 0 if rng.random() < 0.65 else rng.uniform(0.45, 0.7)
    return [
        pen.line(rng, point * inner, point * rng.uniform(0.94, 1.03), 0.012) for point in rim.at(bearings)
    ]
