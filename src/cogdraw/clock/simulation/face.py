"""The outline of a simulated clock, and the marks made along it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from cogdraw.clock.simulation.plan import FaceKind, Plan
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
        # Never nought, since no hand draws a true circle.
        size = np.hypot(0.8 * rng.normal(), 0.7) * share * (0.4 + 0.9 * mess)
        radii += size * np.sin(waves * angle + rng.uniform(0, 7))
    if kind == "oval":  # More often tall than wide.
        lean = rng.normal(pen.pick(rng, {0: 3, np.pi / 2: 2}), 0.35)
        radii *= np.exp(rng.uniform(0.08, 0.27) * np.cos(2 * (angle - lean)))
        return Outline(radii), Outline(radii)
    rim = radii.copy()
    if kind == "lobed":
        lobes = np.sin(rng.integers(1, 6) * angle + rng.uniform(0, 7)) / 2 + 0.5
        rim *= 1 + rng.uniform(0.4, 0.9) * lobes ** rng.uniform(1, 4)
    elif kind == "boxy":
        power, angle = rng.uniform(3, 20), angle + rng.normal(0, 0.3)
        rim /= (np.abs(np.cos(angle)) ** power + np.abs(np.sin(angle)) ** power) ** (1 / power)
    elif kind == "square":
        angle = angle + rng.normal(0, 0.04)
        rim = (0.7 + 0.3 * radii) / np.maximum(np.abs(np.cos(angle)), np.abs(np.sin(angle)))
        return Outline(rim), Outline(rim ** rng.uniform(0.3, 1))
    follows = rng.random() < 0.5 * mess
    return Outline(rim), Outline(rim if follows else radii)


def rim_strokes(rng: Generator, rim: Outline, plan: Plan) -> list[Points]:
    kind, mess = plan.face, plan.mess
    if kind == "none":
        return []
    if kind == "printed":
        return [rim.at(_BEARINGS)]
    start = rng.normal(-10, 35) if rng.random() < 0.6 else rng.uniform(0, 360)
    sweep = rng.uniform(170, 345) if kind == "open" else 360 + rng.uniform(-12 * mess, 8 + 55 * mess)
    if kind != "open" and rng.random() < 0.1 * mess:
        sweep += rng.uniform(60, 400)
    if kind != "open" and "spiral face" in plan.quirks:
        sweep = rng.uniform(365, 420)
    along = np.linspace(0, sweep, int(sweep / 3))
    # Where the face closes, each end curls in or flies out, which is easily taken for a numeral.
    ends = [
        rng.normal(-0.01, 0.015 + 0.06 * mess) * np.exp(-distance / rng.uniform(5, 30))
        for distance in (along, sweep - along)
    ]
    spiral = rng.normal(0, 0.01 + 0.035 * mess) * (along / 360 - 0.5)
    waver = (0.0015 + 0.0045 * mess) * pen.drift(rng, len(along), 25)
    if "spiral face" in plan.quirks:  # The ends pass each other, well apart.
        spiral += rng.choice([-1, 1]) * rng.uniform(0.05, 0.2) * np.exp(-along / rng.uniform(25, 90))
    if "wavy face" in plan.quirks:
        waver += rng.uniform(0.005, 0.018) * pen.drift(rng, len(along), rng.uniform(15, 40))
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
    for _ in range(rng.integers(2, 9) if "sketched face" in plan.quirks else 0):
        first = int(rng.integers(len(stroke) - 20))
        strokes.append(
            pen.retraced(rng, stroke[first : first + rng.integers(20, 90)], rng.uniform(0.01, 0.045))
        )
    return strokes


def abandoned_circle(rng: Generator) -> Points:
    """A false start, beside the face or within it."""
    radius, sweep = rng.uniform(0.25, 0.7), rng.uniform(150, 380) if rng.random() < 0.4 else 370
    away = 1.05 + radius + rng.uniform(-0.1, 0.5) if rng.random() < 0.8 else rng.uniform(0, 1 - radius)
    outline = outlines(rng, "drawn", 0.8)[0].at(rng.uniform(0, 360) + np.linspace(0, sweep, 60))
    return np.asarray(away * heading(rng.uniform(0, 360)) + radius * outline)


def ticks(rng: Generator, rim: Outline, bearings: Floats, plan: Plan) -> list[Points]:
    mess = plan.mess
    if "dots for ticks" in plan.quirks:
        reach, size = rng.uniform(0.85, 1), rng.uniform(0.005, 0.025)
        return [pen.loop(rng, point * reach, size, 2) for point in rim.at(bearings)]
    if "long ticks" in plan.quirks:
        outer, length = rng.uniform(0.9, 1.1), rng.uniform(0.12, 0.32)
        ends = (
            (point * rng.normal(outer, 0.025), point * (outer - length * rng.uniform(0.7, 1.3)))
            for point in rim.at(bearings + rng.normal(0, 4 * mess, len(bearings)))
        )
        return [pen.line(rng, start, end + pen.scatter(rng, 0.03 * mess), 0.04, 5) for start, end in ends]
    outer, length = rng.uniform(0.96, 1.04), rng.uniform(0.02, 0.08 if len(bearings) > 20 else 0.13)
    return [
        np.array(
            [point * outer, point * (outer - length * rng.uniform(0.7, 1.3)) + pen.scatter(rng, 0.012 * mess)]
        )
        for point in rim.at(bearings)
    ]


def spokes(rng: Generator, rim: Outline, plan: Plan) -> list[Points]:
    """Lines across the face, or from the rim a good way inward."""
    count, beyond = plan.spokes, 1.3 if "long spokes" in plan.quirks else 1.03
    bearings = np.arange(count) * 360 / max(count, 1) + rng.normal(0, 3, count)
    inner = 0 if rng.random() < 0.65 else rng.uniform(0.45, 0.7)
    return [
        pen.line(rng, point * inner, point * rng.uniform(0.94, beyond), 0.012) for point in rim.at(bearings)
    ]
