"""Strokes as a tablet would have recorded them, at a known pace."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Floats, Points
from cogdraw.core.recording import Recording

#: Even a dot keeps the pen down this long.
_BRIEFEST_S = 0.06


@dataclass(frozen=True)
class Movement:
    """One stroke, and when the pen truly landed and lifted, in seconds from the instruction."""

    path: Points
    lands_s: float
    lifts_s: float

    def at(self, seconds: Floats) -> Points:
        """The pen gathers speed and slows again, as in a movement of least jerk."""
        phase = ((seconds - self.lands_s) / (self.lifts_s - self.lands_s)).clip(0, 1)
        gone = 0.4 * phase + 0.6 * phase**3 * (10 - 15 * phase + 6 * phase**2)
        travelled = np.append(0, np.abs(np.diff(self.path)).cumsum())
        return np.asarray(np.interp(gone * travelled[-1], travelled, self.path))


def paced(paths: Sequence[Points], pauses_s: Sequence[float], speed: float) -> list[Movement]:
    """Each path follows its pause. A path of length 1 takes about 1 / `speed` seconds, and longer ones go faster."""
    movements, now_s = [], 0.0
    for path, pause_s in zip(paths, pauses_s, strict=True):
        lands_s = now_s + pause_s
        now_s = lands_s + _BRIEFEST_S + float(np.abs(np.diff(path)).sum()) ** 0.7 / speed
        movements.append(Movement(path, lands_s, now_s))
    return movements


def sampled(rng: Generator, movements: Sequence[Movement], rate_hz: float, noise: float) -> Recording:
    """The tablet's clock runs on by itself, so it sees each landing late and each lift early."""
    ticks_s = np.arange(rng.random() / rate_hz, movements[-1].lifts_s, 1 / rate_hz)
    times = [ticks_s[(ticks_s >= one.lands_s) & (ticks_s <= one.lifts_s)] for one in movements]
    points = np.concatenate([one.at(seconds) for one, seconds in zip(movements, times, strict=True)])
    return Recording(
        points + rng.normal(0, noise, (len(points), 2)) @ [1, 1j],
        np.round(1000 * np.concatenate(times)),
        np.ones(len(points), bool),
        stroke=np.repeat(np.arange(len(times), dtype=float), [len(seconds) for seconds in times]),
        time_unit_s=1e-3,
        axes="x,-y",
        instructed_at=0,
    )
