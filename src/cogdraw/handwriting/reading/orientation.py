"""Which way is right and which is up, from the writing itself.

Files that look alike have x or y first, and y up or down. But a row of Latin letters moves to the
right, the pen goes back to the left over the tops of its loops, and the next row is below it.
"""

import numpy as np

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Indices, Points
from cogdraw.handwriting.reading.loops import swings
from cogdraw.handwriting.reading.motion import Motion
from cogdraw.pen.strokes import on_axes

_RIGHTWARD = {"x": 1, "y": 1j, "-x": -1, "-y": -1j}
#: The share of the steps from letter to letter that must go one way.
_STEADY = 0.65
#: The tallest peaks are enough to judge by, and are measured across at this share of their height.
_JUDGED, _SHOULDER = 24, 0.7


def _looped_tops(points: Points, peaks: Indices) -> int:
    """How many peaks the pen comes down from to the left of where it went up."""
    y, looped = points.imag, 0
    feet = np.maximum(y[peaks[:, 0]], y[peaks[:, 2]])
    for index in np.argsort(feet - y[peaks[:, 1]])[:_JUDGED]:
        start, top, end = peaks[index]
        above = start + np.flatnonzero(y[start:end] >= feet[index] + _SHOULDER * (y[top] - feet[index]))
        looped += points[above[-1]].real < points[above[0]].real
    return looped


def settle_axes(motion: Motion) -> tuple[str, list[Doubt]]:
    """The axes in the form of `--axes`, and a doubt if they are not plain."""
    # From each swing of the pen to the next is the way that the writing goes. The wider swings are the letters'.
    found = {"x": swings(motion, motion.position.real), "y": swings(motion, motion.position.imag)}
    peaks, size = max(found.values(), key=lambda swing: swing[1])
    hops = np.diff(motion.position[peaks[:, ::2]].mean(1))
    count = len(hops)
    hops = hops[np.abs(hops) > 0.18 * size]
    votes = {name: (np.abs(np.angle(hops / way, deg=True)) < 45).sum() for name, way in _RIGHTWARD.items()}
    right = max(votes, key=votes.__getitem__)
    advance = (hops / _RIGHTWARD[right]).real.clip(0).sum()
    if votes[right] < _STEADY * max(len(hops), 0.7 * count, 2) or advance < 0.8 * size:
        return "x,y", [
            Doubt("not-a-row", "it is not a row of writing, so x was taken as right and y as up. Give --axes")
        ]

    other = "y" if right[-1] == "x" else "x"
    upright, flipped = (on_axes(motion.position, f"{right},{sign}{other}") for sign in ("", "-"))
    tops, bottoms = (
        _looped_tops(upright, found[other][0]),
        _looped_tops(flipped, swings(motion, flipped.imag)[0]),
    )
    hops = on_axes(hops, f"{right},{other}")
    # A return that stays on its line says nothing.
    returns = hops[(hops.real < -2 * np.median(np.abs(hops))) & (np.abs(hops.imag) > size)]
    descents = float(np.sign(-returns.imag).sum())
    by_loops = np.sign(tops - bottoms) * (max(tops, bottoms) >= 2 + 2 * min(tops, bottoms))
    by_rows = np.sign(descents) * (abs(descents) >= 2)
    axes = f"{right},{'-' * bool((by_loops + by_rows or tops - bottoms) < 0)}{other}"
    if right[0] == "-":
        wording = "the writing runs backwards along {what}, so the page was taken as turned. Give --axes"
        return axes, [Doubt("backwards", wording, right[1])]
    if not by_loops + by_rows:
        return axes, [
            Doubt(
                "which-way-up", "it is not plain which way is up, and {what} was assumed. Give --axes", axes
            )
        ]
    return axes, []
