"""Simulated hands: shafts, arrowheads and hubs."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.clock.simulation.plan import Plan
from cogdraw.core.geometry import Points
from cogdraw.simulation import pen

_HEADS = {"none": 20, "open": 44, "closed": 12, "filled": 12, "barb": 5, "scribbled": 5, "dot": 2}
_HEADS |= {"rounded": 7}


@dataclass(frozen=True)
class DrawnHand:
    tail: complex
    tip: complex
    arrow: bool


def _head(
    rng: Generator, tip: complex, forward: complex, kind: str, size: float, mess: float
) -> list[Points]:
    if kind == "none":
        return []
    if kind == "dot":
        return [pen.loop(rng, tip, 0.02, 2)]
    spread, skew = rng.uniform(20, 48), rng.normal(0, 3 + 13 * mess)
    point = tip + pen.scatter(rng, 0.015 * mess)
    left, right = (
        point - forward * size * np.exp(rng.normal(0, 0.08 + 0.25 * mess)) * pen.turn(side * spread + skew)
        for side in (-1, 1)
    )
    if kind == "barb":
        return [pen.line(rng, point, left if rng.random() < 0.5 else right, 0.08, 5)]
    if kind == "rounded":  # In one hasty stroke, which is easily taken for a 7 or a 9.
        corners = np.array([left, point + 0.2 * size * forward, right, point - 0.6 * size * forward])
        corners = corners + [pen.scatter(rng, 0.15 * size) for _ in corners]
        return [pen.rounded(corners[: rng.integers(3, 5)], int(rng.integers(1, 3)))]
    overrun = (point - right) * rng.uniform(0, 0.6) * mess * (rng.random() < 0.4)
    strokes = [pen.line(rng, left, point, 0.07, 5), pen.line(rng, point + overrun, right, 0.07, 5)]
    if kind in ("closed", "filled"):
        strokes.append(pen.line(rng, left + pen.scatter(rng, 0.02 * mess), right, 0.1, 5))
    if kind == "filled":
        strokes.append(
            rng.dirichlet((0.6, 0.6, 0.6), int(rng.integers(8, 28))) @ np.array([left, point, right])
        )
    elif kind == "scribbled":
        strokes.append(pen.scribble(rng, point - forward * size * 0.45, size * 0.5, int(rng.integers(4, 12))))
    elif rng.random() < 0.3 * mess:
        strokes += [pen.retraced(rng, stroke, 0.02) for stroke in strokes]
    return strokes


def _shaft(rng: Generator, start: complex, tip: complex, passes: int, plan: Plan) -> list[Points]:
    mess = plan.mess
    bow = 0.07 if "bent hands" in plan.quirks else 0.008 + 0.035 * mess
    shaft = pen.line(rng, start, tip, bow)
    strokes = pen.with_gap(rng, shaft, 0.08) if rng.random() < 0.08 * mess else [shaft]
    spread = rng.uniform(0.008, 0.024)
    for _ in range(passes - 1):
        first, last = int(rng.integers(6)), 16 - int(rng.integers(4))
        again = pen.retraced(rng, shaft[first:last], spread)
        if rng.random() < 0.3:  # It fans out towards one end.
            again += np.linspace(0, 1, len(again))[:: rng.choice([-1, 1])] * pen.scatter(rng, 0.03)
        strokes.append(again)
    return strokes


def _hub(rng: Generator, centre: complex) -> tuple[list[Points], float]:
    """The hub's strokes, and how far from its centre the hands start."""
    kind = pen.pick(rng, {"none": 42, "dot": 26, "ring": 20, "spiral": 7, "scribble": 8})
    if kind == "none":
        return [], 0
    if kind == "dot":
        return [pen.loop(rng, centre, rng.uniform(0.008, 0.03), 2)], 0
    radius = rng.uniform(0.03, 0.12 if kind == "ring" else 0.08)
    if kind == "scribble":
        return [pen.scribble(rng, centre, 1.3 * radius, int(rng.integers(3, 12)))], 0
    turns = rng.uniform(0.9, 1.4) if kind == "ring" else rng.uniform(1.6, 3.5)
    return [pen.loop(rng, centre, radius, turns)], radius * (rng.random() < 0.65)


def struck_out_hand(rng: Generator, centre: complex, mess: float) -> list[Points]:
    """A hand taken back with a zigzag or with short cuts across it."""
    forward, length = pen.turn(rng.uniform(0, 360)), rng.uniform(0.4, 0.75)
    strokes = [pen.line(rng, centre, centre + length * forward)]
    strokes += _head(rng, centre + length * forward, forward, pen.pick(rng, _HEADS), 0.12, mess)
    count, width = int(rng.integers(4, 13)), rng.uniform(0.05, 0.1)
    along = np.linspace(rng.uniform(0.15, 0.4), rng.uniform(0.8, 1), count) + rng.normal(0, 0.025, count)
    sides = np.where(np.arange(count) % 2, 1, -1) * rng.uniform(0.6, 1.2, count)
    zigzag = centre + forward * (length * along + 1j * width * sides)
    if rng.random() < 0.6:
        return [*strokes, pen.rounded(zigzag, int(rng.integers(2)))]
    return strokes + [zigzag[first : first + 2] for first in range(0, count - 1, 2)]


def draw_hands(
    rng: Generator, centre: complex, tips: list[complex], plan: Plan
) -> tuple[list[Points], list[DrawnHand]]:
    """Hands from `centre` to each tip. The messier the person, the more often they fail to meet."""
    mess = plan.mess
    strokes, hub_radius = _hub(rng, centre + pen.scatter(rng, 0.02 * mess))
    head, size = pen.pick(rng, _HEADS), rng.uniform(0.08, 0.14 + 0.17 * mess)
    passes = int(rng.integers(2, 6)) if rng.random() < 0.3 * mess else 1
    joint = pen.pick(rng, {"meet": 1, "near": 0.3 * mess, "apart": 0.08 * mess, "chain": 0.05 * mess})
    crossing = rng.uniform(0.04, 0.17) if rng.random() < 0.1 and not hub_radius else 0
    outlined = rng.random() < 0.03
    if "heavy hands" in plan.quirks:
        passes = int(rng.integers(2, 8))
    if "one line" in plan.quirks and rng.random() < 0.6:
        strokes, hub_radius, joint, head = [], 0, "meet", pen.pick(rng, {"none": 2, "open": 1})
    hands: list[DrawnHand] = []
    for tip in tips:
        tail = centre
        if joint == "near":
            tail += (tip - centre) * rng.uniform(0, 0.2) + pen.scatter(rng, 0.04)
        elif joint == "apart":
            tail += (tip - centre) * rng.uniform(0.1, 0.55) + pen.scatter(rng, 0.1)
        elif joint == "chain" and hands and abs(tip - hands[-1].tip) > 0.3:
            tail = hands[-1].tip
        length = abs(tip - tail)
        forward = (tip - tail) / length
        start = tail + forward * (min(hub_radius, length / 3) - crossing) * (joint == "meet")
        kind = head if rng.random() > 0.3 * mess else pen.pick(rng, _HEADS)
        if outlined:
            kind, waist = "none", start + (tip - start) * rng.uniform(0.1, 0.7)
            strokes.append(np.array([start, waist + 0.035j * forward, tip, waist - 0.035j * forward, start]))
        else:
            strokes += _shaft(rng, start, tip, passes if rng.random() < 0.7 else 1, plan)
        strokes += _head(
            rng, tip, forward, kind, min(size * np.exp(rng.normal(0, 0.2 * mess)), 0.6 * length), mess
        )
        hands.append(DrawnHand(tail, tip, kind not in ("none", "dot")))
    return strokes, hands
