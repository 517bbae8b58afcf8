"""Cut the writing into loops: each rise and fall of the pen that is of a letter's size."""

from dataclasses import dataclass

import numpy as np

from cogdraw.core.geometry import Floats, Indices
from cogdraw.handwriting.reading.motion import Motion

#: A rise or a fall smaller than this share of a typical tall stroke is a tremor or a hook. An e is twice that.
_SMALLEST = 0.2
#: The flat foot of a rise or a fall, up to this share of its height, is the ligature.
_LIGATURE = 0.04
#: A jump back by this many loop heights starts a new row.
_RETURN = 2.5
_SKIP = 0.2


@dataclass(frozen=True)
class Cuts:
    """For each loop, indices into the motion; `end` is one past its last point."""

    start: Indices
    top: Indices
    end: Indices
    #: The heights of the rise and of the fall, from foot to top.
    rise: Floats
    fall: Floats
    row: Indices


def _peaks(heights: list[float], strokes: list[int], least: float) -> list[tuple[int, int, int]]:
    """Foot, top and foot of each peak that rises and falls by `least` within one stroke."""
    peaks: list[tuple[int, int, int]] = []
    stroke, foot, top, falling = -1, 0, -1, False
    low = 0
    for index, (height, own) in enumerate(zip([*heights, 0.0], [*strokes, -1], strict=True)):
        if own != stroke or (falling and height - heights[low] >= least):
            if falling:
                peaks.append((foot, top, low))
            foot, top = (low, index) if own == stroke else (index, -1)
            stroke, falling = own, False
        elif falling:
            low = index if height < heights[low] else low
        elif top < 0:
            foot, top = (
                (index, -1)
                if height < heights[foot]
                else (foot, index if height - heights[foot] >= least else -1)
            )
        elif height > heights[top]:
            top = index
        elif heights[top] - height >= least:
            low, falling = index, True
    return peaks


def _typical_height(falls: Floats) -> float:
    """The median fall, each counted by its length, so that a thousand tremors do not outvote six letters."""
    falls = np.sort(falls)
    return float(falls[np.searchsorted(falls.cumsum(), 0.55 * falls.sum())]) if len(falls) else 0.0


def swings(motion: Motion, y: Floats) -> tuple[Indices, float]:
    """Foot, top and foot of each rise and fall of one coordinate, and the height of a typical tall one."""
    # Where its velocity crosses zero, or a stroke ends.
    rising = np.diff(y) > 0
    ends = (motion.bounds[:-1], motion.bounds[1:] - 1)
    turns = np.unique(np.concatenate((np.flatnonzero(rising[1:] != rising[:-1]) + 1, *ends)))
    strokes, changes = np.searchsorted(motion.bounds, turns, "right") - 1, np.diff(y[turns])
    tall = _typical_height(-changes[(changes < 0) & (np.diff(strokes) == 0)])
    hops = np.abs(motion.position[ends[0][1:]] - motion.position[ends[1][:-1]])
    found = np.empty((0, 3), int)
    # A tremor breaks a fall into short ones, so the size is taken again from the loops first found.
    for _ in range(2 if tall > 0 else 0):
        # A pen that lifts and goes on from the same place has only skipped.
        lines = np.append(0, hops > _SKIP * tall).cumsum()[strokes]
        found = turns[
            np.array(_peaks(y[turns].tolist(), lines.tolist(), _SMALLEST * tall), int).reshape(-1, 3)
        ]
        if (again := _typical_height(y[found[:, 1]] - y[found[:, 2]])) <= tall:
            break
        tall = again
    return found, tall


def _steps_down_to(y: Floats, tops: Indices, feet: Indices, levels: Floats) -> Indices:
    """From each top towards its foot, how many steps it takes to reach its level."""
    counts = np.abs(feet - tops) + 1
    firsts, loop = counts.cumsum() - counts, np.repeat(np.arange(len(tops)), counts)
    steps = np.arange(len(loop)) - firsts[loop]
    low = np.flatnonzero(y[tops[loop] + np.sign(feet - tops)[loop] * steps] <= levels[loop])
    return np.asarray(steps[low[np.searchsorted(low, firsts)]])


def cut_loops(motion: Motion) -> Cuts:
    y = motion.position.imag
    found, tall = swings(motion, y)
    foot, top, last = found.T
    rise, fall = y[top] - y[foot], y[top] - y[last]
    start = top - _steps_down_to(y, top, foot, y[foot] + _LIGATURE * rise)
    end = top + _steps_down_to(y, top, last, y[last] + _LIGATURE * fall) + 1
    hops = np.diff(motion.position[top])
    row = np.append(0, (hops.real < -_RETURN * tall) | (np.abs(hops.imag) > 1.6 * tall)).cumsum()[: len(top)]
    # A loop or two far from every row is a trial of the pen.
    counts = np.bincount(row)
    kept = counts[row] >= min(3, counts.max(initial=0))
    return Cuts(
        start[kept],
        top[kept],
        end[kept],
        rise[kept],
        fall[kept],
        np.unique(row[kept], return_inverse=True)[1],
    )
