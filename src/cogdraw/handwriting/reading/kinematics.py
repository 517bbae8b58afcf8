"""The size, shape and movement of each loop, for all loops at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cogdraw.core.geometry import Floats, Indices, Points
from cogdraw.handwriting.reading.loops import Cuts
from cogdraw.handwriting.reading.motion import RATE_HZ, Motion

#: The pen has stopped when it is slower than this share of its usual speed for this long.
_STOP_SHARE, STOP_S = 0.1, 0.06
#: A peak of speed counts if it stands this share of the usual speed above the dip before it.
_PEAK_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Writing:
    """The movement and its loops. Each measure is an array with a value for each loop, in the file's units."""

    motion: Motion
    cuts: Cuts

    def __len__(self) -> int:
        return len(self.cuts.top)

    def velocity_of(self, loop: int) -> Points:
        """Vx + i Vy at 100 Hz."""
        return self.motion.velocity[self.cuts.start[loop] : self.cuts.end[loop]]

    def path_of(self, loop: int) -> Points:
        return self.motion.position[self.cuts.start[loop] : self.cuts.end[loop]]

    def _sum(
        self, values: Floats | NDArray[np.bool_], start: Indices | None = None, end: Indices | None = None
    ) -> Floats:
        running = np.append(0, values.cumsum())
        return np.asarray(
            running[self.cuts.end if end is None else end]
            - running[self.cuts.start if start is None else start]
        )

    def _extreme(self, reducer: np.ufunc, values: Floats) -> Floats:
        edges = np.stack((self.cuts.start, self.cuts.end), 1).ravel()
        return np.asarray(reducer.reduceat(np.append(values, 0), edges)[::2]) if len(edges) else values[:0]

    def mean(self, values: Floats) -> Floats:
        return np.asarray(self._sum(values) / (self.cuts.end - self.cuts.start))

    @cached_property
    def _usual_speed(self) -> float:
        """The speed at which half the line is drawn, which stops do not lower."""
        speeds = np.sort(self.motion.speed)
        return float(speeds[np.searchsorted(speeds.cumsum(), speeds.sum() / 2)])

    @cached_property
    def stop_spans(self) -> Indices:
        """The first point of each stop and one past its last. Resting before or after a stroke is no stop."""
        slow = self.motion.speed < _STOP_SHARE * self._usual_speed
        spans = np.flatnonzero(np.diff(slow, prepend=False, append=False)).reshape(-1, 2)
        spans = spans[spans[:, 1] - spans[:, 0] >= STOP_S * RATE_HZ]
        bounds, drawn = self.motion.bounds, np.append(0, self.motion.speed.cumsum())
        stroke = np.searchsorted(bounds, spans[:, 0], "right")
        before, after = (
            drawn[spans[:, 0]] - drawn[bounds[stroke - 1]],
            drawn[bounds[stroke]] - drawn[spans[:, 1]],
        )
        return np.asarray(spans[np.minimum(before, after) > STOP_S * RATE_HZ * self._usual_speed / 2])

    @property
    def height(self) -> Floats:
        return np.asarray((self.cuts.rise + self.cuts.fall) / 2)

    @property
    def width(self) -> Floats:
        x = self.motion.position.real
        return np.asarray(self._extreme(np.maximum, x) - self._extreme(np.minimum, x))

    @property
    def slant_deg(self) -> Floats:
        """Of the fall, from upright; positive leans to the right."""
        fall = self.motion.position[self.cuts.top] - self.motion.position[self.cuts.end - 1]
        return np.asarray(np.degrees(np.arctan2(fall.real, fall.imag)))

    @cached_property
    def duration_s(self) -> Floats:
        return np.asarray((self.cuts.end - self.cuts.start) / RATE_HZ)

    @cached_property
    def length(self) -> Floats:
        return self._sum(self.motion.speed) / RATE_HZ

    @property
    def speed_up(self) -> Floats:
        return np.asarray(self._sum(self.motion.speed, end=self.cuts.top) / (self.cuts.top - self.cuts.start))

    @property
    def speed_down(self) -> Floats:
        return np.asarray(self._sum(self.motion.speed, start=self.cuts.top) / (self.cuts.end - self.cuts.top))

    @property
    def peak_speed(self) -> Floats:
        return self._extreme(np.maximum, self.motion.speed)

    @cached_property
    def velocity_peaks(self) -> Floats:
        """A fluent loop has two: one rising and one falling."""
        speed = self.motion.speed
        faster = np.diff(speed) > 0
        turns = np.flatnonzero(faster[1:] != faster[:-1]) + 1
        is_peak = np.zeros(len(speed), bool)
        is_peak[turns[np.diff(speed[turns], prepend=0) > _PEAK_SHARE * self._usual_speed]] = True
        return self._sum(is_peak)

    @cached_property
    def normalised_jerk(self) -> Floats:
        """sqrt(1/2 * integral of jerk squared * duration^5 / length^2), which has no unit (Teulings et al. 1997)."""
        squared = self._sum(self.motion.jerk.real**2 + self.motion.jerk.imag**2) / RATE_HZ
        return np.asarray(np.sqrt(squared.clip(0) / 2 * self.duration_s**5) / self.length)

    @property
    def stops(self) -> Floats:
        middles = self.stop_spans.mean(1)
        return np.asarray(
            np.searchsorted(middles, self.cuts.end) - np.searchsorted(middles, self.cuts.start), float
        )

    @property
    def pressure(self) -> Floats | None:
        return None if self.motion.pressure is None else self.mean(self.motion.pressure)

    @property
    def size_trend_pct(self) -> float | None:
        """The change in height from one loop to the next along a row, in percent. Micrographia is negative."""
        row = self.cuts.row
        place = np.arange(len(self)) - (np.bincount(row, np.arange(len(self))) / np.bincount(row))[row]
        if len(self) < 3 or not place.any():
            return None
        return float(100 * np.expm1(place @ np.log(self.height) / (place @ place)))
