"""Folds and a feeder's streaks: straight lines that run from one edge of the page to another."""

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels, Points
from cogdraw.page.cleaning.lines import NO_LINES, Line, erase, followed
from cogdraw.page.ink.separate import MARK_LEVEL

#: How far inside the picture's edge a line is looked for. A scanner may leave a white margin, and a fold may fade.
_INSETS = (0.004, 0.025)
_MOST_CROSSINGS = 80
_MOST_LINES = 12
#: As a share of the picture's shorter side.
_SHORTEST = 0.6
#: How far a fold may wander, as a share of its length. A hand strays further.
_WANDER = 0.004
_DEAD_STRAIGHT_PX = 0.2
#: Only a picture of a whole page holds a line so long.
_LONG_PX = 700
#: A streak may come and go, but keeps to its column in this many of so many bands across the page.
_BANDS, _STREAKED_BANDS = 16, 11


def _crossings(ink: Pixels, inset: float) -> Points:
    """Where marks cross a frame just inside the picture's edge."""
    height, width = ink.shape
    near = min(int(inset * max(height, width)), min(height, width) // 4)
    right, bottom = width - 1 - near, height - 1 - near
    sides = (
        (ink[near], 1j * near, 1),
        (ink[bottom], 1j * bottom, 1),
        (ink[:, near], near, 1j),
        (ink[:, right], right, 1j),
    )
    found = [np.empty(0, complex)]
    for side, origin, step in sides:
        if side.max() > MARK_LEVEL:
            edges = np.flatnonzero(np.diff(side > MARK_LEVEL, prepend=False, append=False))
            found.append(origin + step * (edges[::2] + edges[1::2] - 1) / 2)
    return np.concatenate(found)


def _guesses(ink: Pixels) -> Points:
    """Pairs of crossings with ink nearly all the way between them, the best first."""
    rings = [_crossings(ink, inset) for inset in _INSETS]
    ends = np.concatenate([np.empty(0, complex), *(ring for ring in rings if len(ring) <= _MOST_CROSSINGS)])
    if len(ends) < 2:
        return NO_LINES
    pairs = ends[np.transpose(np.triu_indices(len(ends), 1))]
    pairs = pairs[np.abs(pairs[:, 1] - pairs[:, 0]) > _SHORTEST * min(ink.shape)]
    steps = pairs[:, 1] - pairs[:, 0]
    slack = np.linspace(-1, 1, 7) * (1 + _WANDER * max(ink.shape))
    along = pairs[:, :1] + steps[:, None] * np.linspace(0.03, 0.97, 24)
    at = along[..., None] + (1j * steps / np.abs(steps))[:, None, None] * slack
    rows, columns = (
        axis.round().astype(int).clip(0, size - 1)
        for axis, size in zip((at.imag, at.real), ink.shape, strict=True)
    )
    marked = ink[rows, columns] > MARK_LEVEL / 2
    shares = marked.any(2).mean(1)
    order = np.argsort(-shares - marked[..., 3].mean(1))
    return np.asarray(pairs[order[shares[order] > 0.7]])


def _bare(ink: Pixels, line: Line, end: complex) -> bool:
    """A drawing that is cropped closely reaches the edges too, but its lines end on other lines."""
    reach, x, y = max(8, int(0.035 * max(ink.shape))), int(end.real), int(end.imag)
    around = ink[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach]
    return bool(np.count_nonzero(around > 2 * MARK_LEVEL) < 1.5 * (1.5 * line.width_px + 1) * reach)


def _is_damage(ink: Pixels, line: Line) -> bool:
    if line.inked < 0.7 or line.length_px < _SHORTEST * min(ink.shape):
        return False
    height, width = ink.shape
    ends = line.ends
    margins = np.array([ends.real, ends.imag, width - ends.real, height - ends.imag]).min(0)
    if margins.max() > 1.5 * _INSETS[-1] * max(ink.shape):
        return False
    slack = _WANDER * line.length_px
    if line.bend_px < _DEAD_STRAIGHT_PX and margins.max() <= 2:
        return True
    if line.bend_px > slack or line.waver_px > 0.3 + slack / 6:
        return False
    return (line.length_px > _LONG_PX and line.bend_px < slack / 4) or all(
        _bare(ink, line, end) for end in ends
    )


def _broken_streaks(ink: Pixels) -> list[Line]:
    """A feeder's streak that is dotted, or stops short of the page's ends, is still exactly upright or level."""
    if max(ink.shape) < _LONG_PX or min(ink.shape) < 8 * _BANDS:
        return []
    streaks = []
    height, width = ink.shape
    rows = ink[np.arange(6 * _BANDS) * height // (6 * _BANDS)]
    columns = cv2.transpose(cv2.resize(ink, (6 * _BANDS, height), interpolation=cv2.INTER_NEAREST))
    for standing, sample, length in ((True, rows, height), (False, columns, width)):
        marked = cv2.threshold(sample, MARK_LEVEL, 1, cv2.THRESH_BINARY)[1]
        thin = cv2.morphologyEx(marked, cv2.MORPH_TOPHAT, np.ones((1, 9), np.uint8))
        bands = (thin.reshape(_BANDS, 6, -1).sum(1, np.uint8) >= 3).sum(0, np.uint8)
        runs = np.flatnonzero(np.diff(bands >= _STREAKED_BANDS, prepend=False, append=False)).reshape(-1, 2)
        if 0 < len(runs) <= _MOST_LINES:
            guesses = 1j * (runs.mean(1)[:, None] - 0.5) + np.array([0, length - 1])
            streaks += followed(ink, guesses, standing, 4, 1, 0.12)
    return [s for s in streaks if s.bend_px < _DEAD_STRAIGHT_PX and all(_bare(ink, s, end) for end in s.ends)]


def without_folds(ink: Pixels) -> tuple[Pixels, Points]:
    """With the stretches under which a stroke may have lain."""
    guesses, covering = _guesses(ink), [NO_LINES]
    if len(guesses):
        ink = ink.copy()
    for _ in range(_MOST_LINES):
        if not len(guesses):
            break
        guess, step = guesses[0], guesses[0, 1] - guesses[0, 0]
        standing = abs(step.imag) > abs(step.real)
        seen = np.sort(guess.imag + 1j * guess.real if standing else guess)
        reach_px = 3 + int(_WANDER * max(ink.shape))
        for line in followed(ink, seen[None], standing, reach_px, 5, 0.12):
            if _is_damage(ink, line):
                covering.append(erase(ink, line))
        aside = np.abs(((guesses - guess[0]) / step).imag).max(1) * abs(step)
        guesses = guesses[aside > 2.5]
    if streaks := _broken_streaks(ink):
        ink = ink.copy()
        covering += [erase(ink, streak) for streak in streaks]
    return ink, np.concatenate(covering)
