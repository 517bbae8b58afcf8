"""The lines that a simulated person means to draw. The cube's front face is one unit wide."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Points
from cogdraw.cube.wireframe import LINES, STEPS, corners_of
from cogdraw.simulation import pen

Kind = Literal[
    "correct",
    "line missing",
    "lines missing",
    "opaque",
    "line added",
    "gap",
    "mirrored",
    "distorted",
    "misjoined",
    "squared off",
    "two squares",
    "tunnel",
    "unfolded",
    "grid",
    "square",
    "scrawl",
]
_SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2


def box(rng: Generator, mess: float) -> Points:
    """The corners of a cube or an oblong box that recedes up and to the right, as the usual model does."""
    width, height = np.exp(rng.normal(0, 0.05 + 0.1 * mess, 2))
    back = rng.uniform(0.27, 0.62) * pen.turn(-rng.uniform(33, 57))
    corners = corners_of(
        width * pen.turn(rng.normal(0, 3 * mess)), height * pen.turn(rng.normal(-90, 4 * mess)), back
    )
    slip = abs(back) * (0.015 + 0.05 * mess)
    return np.asarray(corners + [pen.scatter(rng, slip) for _ in range(8)])


def _sides(corners: Points) -> Points:
    return np.stack((corners, np.roll(corners, -1)), 1)


def _without(rng: Generator, corners: Points, count: int) -> Points:
    return corners[LINES[rng.permutation(12)[count:]]]


def _opaque(rng: Generator, corners: Points) -> Points:
    """A solid cube: the three lines that meet at a hidden corner are left out."""
    hidden = pen.pick(rng, {4: 4, 3: 1})
    return corners[LINES[np.all(hidden != LINES, axis=1)]]


def _line_added(rng: Generator, corners: Points) -> Points:
    """A line across a face, or between two points of the cube's lines, that runs along none of them."""
    lines = corners[LINES]
    along = np.linspace(0, 1, 21)
    inked = (lines[:, :1] + along * np.diff(lines)).ravel()
    while True:
        start, end = rng.choice(corners if rng.random() < 0.4 else inked, 2, replace=False)
        clear = np.abs((start + along * (end - start))[:, None] - inked).min(1) > 0.1
        if clear.mean() * abs(end - start) > 0.35:
            return np.vstack((lines, [start, end]))


def _gap(rng: Generator, corners: Points) -> Points:
    lines, short = corners[LINES], rng.integers(8)
    end = int(rng.integers(2))
    lines[short, end] += rng.uniform(0.3, 0.42) * (lines[short, 1 - end] - lines[short, end])
    return lines


def _distorted(rng: Generator, corners: Points) -> Points:
    """One face is far smaller than the one opposite, so that the lines between them converge."""
    face = STEPS[:, rng.integers(2)] == rng.integers(2)
    middle = corners[face].mean()
    return np.where(face, middle + (corners - middle) * rng.uniform(0.3, 0.45), corners)[LINES]


def _misjoined(rng: Generator, corners: Points) -> Points:
    """The inner lines stop on the front face's sides, and so never reach their corners."""
    lines = corners[LINES]
    for line in rng.permutation([2, 6])[: rng.integers(1, 3)]:
        start, end = lines[line]
        lines[line, 1] = start + (end - start) * rng.uniform(0.35, 0.55) + pen.scatter(rng, 0.04)
    lines[8, 1] = corners[0] + (corners[4] - corners[0]) * pen.turn(rng.choice([-40, 40]))
    return lines


def _squared_off(rng: Generator, corners: Points) -> Points:
    """A square corner stands in for a receding line of the outline."""
    line = pen.pick(rng, {9: 1, 10: 1})
    front, back = corners[LINES[line]]
    corner = complex(back.real, front.imag) if line == 9 else complex(front.real, back.imag)
    return np.vstack((np.delete(corners[LINES], line, 0), [front, corner], [corner, back]))


def _tunnel(rng: Generator, corners: Points) -> Points:
    """One square inside another, with their corners joined."""
    front = corners[:4] - corners[:4].mean()
    return np.append(front * 1.3, front * rng.uniform(0.45, 0.8) + pen.scatter(rng, 0.04))[LINES]


def _unfolded(rng: Generator, corners: Points) -> Points:
    """A square with flat faces stuck to its sides."""
    front = _sides(corners[[2, 3, 1, 0]])
    lines = [front]
    for start, end in front[rng.permutation(4)[: rng.integers(1, 5)]]:
        out = (end - start) * rng.uniform(0.25, 0.7) * pen.turn(rng.normal(-90, 5))
        lines.append(_sides(np.array([start, start + out, end + out, end]))[:3])
    return np.vstack(lines)


def _grid(rng: Generator, corners: Points) -> Points:
    """A square divided by lines that never recede."""
    span = np.array([-0.5, 0.5])
    bars = [
        (span + 1j * rng.uniform(-0.3, 0.3)) * pen.turn(90 * bar + rng.normal(0, 3))
        for bar in range(rng.integers(1, 5))
    ]
    return np.asarray(np.vstack((_sides(_SQUARE), bars)) * abs(corners[7] - corners[0]) * 0.7)


def _scrawl(rng: Generator, corners: Points) -> Points:
    path = rng.choice(corners, rng.integers(4, 9)) * 0.8
    return _sides(path + [pen.scatter(rng, 0.3) for _ in path])[:-1]


#: From the corners of a box to the lines of each kind of copy, as rows of a start and an end.
PLANS: dict[Kind, Callable[[Generator, Points], Points]] = {
    "correct": lambda rng, corners: corners[LINES],
    "line missing": lambda rng, corners: _without(rng, corners, 1),
    "lines missing": lambda rng, corners: _without(rng, corners, int(rng.integers(2, 5))),
    "opaque": _opaque,
    "line added": _line_added,
    "gap": _gap,
    "mirrored": lambda rng, corners: -corners[LINES].conj(),
    "distorted": _distorted,
    "misjoined": _misjoined,
    "squared off": _squared_off,
    "two squares": lambda rng, corners: corners[LINES[:8]],
    "tunnel": _tunnel,
    "unfolded": _unfolded,
    "grid": _grid,
    "square": lambda rng, corners: _sides(corners[[0, 1, 3, 2]]),
    "scrawl": _scrawl,
}
