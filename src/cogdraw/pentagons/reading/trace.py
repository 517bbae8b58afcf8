"""Pull a rough outline onto the centre line of the pen."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from cogdraw.core.geometry import Floats, Pixels, Points

POINTS = 200
_ACROSS = 33
#: How far to look on each side of the rough outline, as a share of its length.
_REACH = 0.022
#: For each pass: how far ink pulls, as a share of the reach, and over how many points the pull is averaged.
_PASSES = ((0.45, 4.0), (0.25, 2.0), (0.17, 0.8), (0.15, 0.6))


@dataclass(frozen=True)
class Trace:
    outline: Points
    #: For each point, whether there is ink on it.
    inked: Pixels


def evenly(closed: Points, count: int = POINTS) -> Points:
    """A closed line with evenly spaced points."""
    ring = np.append(closed, closed[0])
    travelled = np.concatenate(([0], np.abs(np.diff(ring)).cumsum()))
    return np.asarray(np.interp(np.arange(count) * (travelled[-1] / count), travelled, ring))


@cache
def _bell(spread: float) -> Floats:
    return np.asarray(cv2.getGaussianKernel(2 * int(3 * spread) + 3, spread), float).ravel()


def smoothed(values: Floats | Points, spread: float) -> Floats:
    """A Gaussian mean around a closed line."""
    reach = len(_bell(spread)) // 2
    return np.correlate(np.concatenate((values[-reach:], values, values[:reach])), _bell(spread))


def quantile(values: Floats, share: float) -> float:
    """Without interpolating, which makes it much quicker than NumPy's."""
    return float(np.sort(values)[int(share * len(values))])


def normals(outline: Points, spread: float) -> Points:
    calm = smoothed(outline, spread)
    along = np.roll(calm, -1) - np.roll(calm, 1)
    return np.asarray(-1j * along / (np.abs(along) + 1e-9))


def _across(ink: Pixels, line: Points, outward: Points, offsets: Floats) -> Floats:
    """The ink on each normal, scaled so that the pen is about 1."""
    places = (line[:, None] + outward[:, None] * offsets - (0.5 + 0.5j)).astype(np.complex64)
    strips = cv2.remap(ink, places.view(np.float32).reshape(*places.shape, 2), None, cv2.INTER_LINEAR)
    strongest = quantile(strips.max(1), 0.6)
    return np.asarray(np.clip(strips / np.float32(max(strongest, 20)) - 0.12, 0, 1))


def trace(ink: Pixels, rough: Points) -> Trace:
    """Ink pulls less the farther it is, so a line that crosses or runs past leaves the outline where it was."""
    line = evenly(rough)
    reach = _REACH * POINTS * float(np.abs(np.diff(line)).mean())
    outward = normals(line, 2.0)
    # Steps of at most a pixel and a half, or a hairline could fall between them.
    offsets = np.linspace(-reach, reach, max(_ACROSS, int(reach * 1.4)), dtype=np.float32)
    strips = _across(ink, line, outward, offsets)
    pen_px = quantile(strips.sum(1), 0.5) * (offsets[1] - offsets[0])
    shift = np.zeros(POINTS, np.float32)
    for pull, spread in _PASSES:
        width = np.float32(max(pull * reach, 0.7 * pen_px))
        weights = strips * np.exp(-0.5 * np.square((offsets - shift[:, None]) / width))
        mass = weights.sum(1)
        inked = mass > 0.12 * quantile(mass, 0.5)
        if inked.sum() < 3:
            break
        known = np.flatnonzero(inked)
        found = (weights @ offsets)[known] / mass[known]
        if len(known) < POINTS:
            found = np.interp(np.arange(POINTS), known, found, period=POINTS)
        trust = np.minimum(mass / quantile(mass[known], 0.5), 1) + 0.02
        shift = (smoothed(found * trust, spread) / smoothed(trust, spread)).astype(np.float32)
    return Trace(line + outward * shift, inked)


def widest_gap(traced: Trace) -> tuple[complex, complex] | None:
    """The ends of the line on either side of its widest break."""
    known = np.flatnonzero(traced.inked)
    following = np.roll(known, -1)
    widths = np.abs(traced.outline[following] - traced.outline[known]) * (
        (following - known) % len(traced.inked) > 1
    )
    if not widths.any():
        return None
    return complex(traced.outline[known[widths.argmax()]]), complex(
        traced.outline[following[widths.argmax()]]
    )
