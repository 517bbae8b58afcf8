"""Strokes as an unsteady hand draws them. A stroke is an array of points."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Floats, Points
from cogdraw.core.geometry import resample as resample

_Option = TypeVar("_Option")


def pick(rng: Generator, weights: Mapping[_Option, float]) -> _Option:
    """One of the keys, with a chance in proportion to its weight."""
    left = rng.random() * sum(weights.values())
    for option, weight in weights.items():
        left -= weight
        if left < 0:
            return option
    return next(iter(weights))


def scatter(rng: Generator, spread: float) -> complex:
    """A random step with this standard deviation along each axis."""
    return complex(rng.normal(0, spread), rng.normal(0, spread))


def turn(angle_deg: float) -> complex:
    """The factor that turns a point clockwise."""
    return complex(np.exp(1j * np.radians(angle_deg)))


def drift(rng: Generator, count: int, waves: float) -> Floats:
    """Smooth noise of unit spread that swings up to `waves` times over `count` values."""
    rates, phases = rng.uniform(0.25, 1, (3, 1)) * waves, rng.random((3, 1))
    swings: Floats = np.sin(2 * np.pi * (rates * np.arange(count) / count + phases)).sum(0)
    return swings * 0.82


def rounded(corners: Points, passes: int = 2) -> Points:
    """Cut corners into curves (Chaikin). A point given twice stays sharp."""
    for _ in range(passes):
        cut = np.stack((0.8 * corners[:-1] + 0.2 * corners[1:], 0.2 * corners[:-1] + 0.8 * corners[1:]), 1)
        corners = np.concatenate((corners[:1], cut.ravel(), corners[-1:]))
    return corners


def line(rng: Generator, start: complex, end: complex, bow: float = 0.02, count: int = 16) -> Points:
    """A line that bows and wavers by about `bow` of its length."""
    along = np.linspace(0, 1, count)
    aside = np.sin(np.pi * along) * bow * (rng.normal() + 0.5 * drift(rng, count, 2.5))
    return np.asarray(start + (end - start) * (along + 1j * aside))


def loop(rng: Generator, centre: complex, radius: float, turns: float = 1.1) -> Points:
    """A small rough circle, or with more turns a spiral."""
    count = int(12 * turns) + 2
    angle = np.linspace(0, 2 * np.pi * turns, count) + rng.uniform(0, 7)
    return np.asarray(centre + radius * (1 + 0.16 * drift(rng, count, 2 * turns)) * np.exp(1j * angle))


def scribble(rng: Generator, centre: complex, radius: float, count: int = 10) -> Points:
    """Back and forth over one spot."""
    across = np.where(np.arange(count) % 2, 1, -1) * rng.uniform(0.6, 1.1, count)
    along = np.linspace(-0.7, 0.7, count) + rng.normal(0, 0.15, count)
    return np.asarray(centre + radius * (across + 1j * along) * turn(rng.uniform(0, 180)))


def retraced(rng: Generator, stroke: Points, spread: float) -> Points:
    """A second go over a stroke, which misses it by about `spread`."""
    count = len(stroke)
    return np.asarray(stroke + spread * (drift(rng, count, 1.2) + 1j * drift(rng, count, 1.2)))


def trembling(rng: Generator, stroke: Points, amplitude: float, wavelength: float) -> Points:
    """The stroke with tremor."""
    waves = float(np.abs(np.diff(stroke)).sum()) / wavelength
    count = int(min(900, max(len(stroke), waves * 6)))
    shake = drift(rng, count, waves * 1.4) + 1j * drift(rng, count, waves * 1.4)
    return np.asarray(resample(stroke, count) + amplitude * shake)


def warped(rng: Generator, strokes: list[Points], amount: float, wavelength: float) -> list[Points]:
    """Strokes bent together, as if drawn on rubber."""
    points = np.concatenate(strokes)
    waves = np.exp(1j * rng.uniform(0, 7, (3, 1))) * rng.uniform(0.5, 1.3, (3, 1)) * 2 * np.pi / wavelength
    pushes = rng.normal(0, amount, (3, 1)) + 1j * rng.normal(0, amount, (3, 1))
    points = points + (pushes * np.sin((waves * points).real + rng.uniform(0, 7, (3, 1)))).sum(0)
    ends = np.cumsum([len(stroke) for stroke in strokes])
    return [points[end - len(stroke) : end] for stroke, end in zip(strokes, ends, strict=True)]


def curled(rng: Generator, stroke: Points, length: float) -> Points:
    """The stroke with a lead-in that winds clockwise into its start."""
    back = stroke[0] - resample(stroke, 16)[1]
    headings = np.exp(-1j * np.linspace(0, rng.uniform(1.2, 4.2), 7)[1:]) * back / (abs(back) + 1e-6)
    return np.append(stroke[0] + (headings * length / 6).cumsum()[::-1], stroke)


def with_gap(rng: Generator, stroke: Points, share: float) -> list[Points]:
    """The stroke with a stretch left out, where the pen skipped."""
    start = int(rng.uniform(0.05, 0.95 - share) * len(stroke))
    pieces = stroke[: start + 1], stroke[start + 1 + int(share * len(stroke)) :]
    return [piece for piece in pieces if len(piece) > 1] or [stroke]
