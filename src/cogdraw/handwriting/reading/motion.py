"""The pen's movement on the paper, at one rate for every tablet."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cogdraw.core.geometry import Floats, Points
from cogdraw.pen.strokes import Strokes, on_axes

RATE_HZ = 100
#: Writing has next to nothing above this, and the steps of a tablet's grid have much.
_CUTOFF_HZ = 10
_REACH = 12
_TAPS = np.sinc(2 * _CUTOFF_HZ / RATE_HZ * np.arange(-_REACH, _REACH + 1)) * np.hamming(2 * _REACH + 1)
_TAPS /= _TAPS.sum()
#: The filter's reach, and a point for each of three differences.
_PAD = _REACH + 3


@dataclass(frozen=True)
class Motion:
    """All the strokes end to end. Vectors are right + i up, in the file's units, once `turned`."""

    position: Points
    velocity: Points
    jerk: Points
    pressure: Floats | None
    #: The index of each stroke's first point, and one past the last.
    bounds: NDArray[np.int_]

    @cached_property
    def speed(self) -> Floats:
        return np.abs(self.velocity)

    def turned(self, axes: str) -> "Motion":
        position, velocity, jerk = (
            on_axes(vectors, axes) for vectors in (self.position, self.velocity, self.jerk)
        )
        return replace(self, position=position, velocity=velocity, jerk=jerk)


def _central_difference(values: Points) -> Points:
    """Equations 1 and 2 of the paper, at an even rate."""
    return np.asarray((np.roll(values, -1) - np.roll(values, 1)) * (RATE_HZ / 2))


def motion_of(strokes: Strokes) -> Motion:
    """Resample, smooth without lag and differentiate, all strokes in one pass."""
    starts, ends = strokes.seconds[strokes.bounds[:-1]], strokes.seconds[strokes.bounds[1:] - 1]
    counts = ((ends - starts) * RATE_HZ + 1e-6).astype(int) + 1
    padded = counts + 2 * _PAD
    index = np.arange(padded.sum()) - np.repeat(padded.cumsum() - padded + _PAD, padded)
    start, end = np.repeat(starts, padded), np.repeat(ends, padded)
    times = start + index / RATE_HZ
    real = (index >= 0) & (index < np.repeat(counts, padded))
    # Beyond its ends a stroke is mirrored through them, so that the filter does not slow it there.
    nearest = np.clip(times, start, end)
    points = np.interp(nearest, strokes.seconds, strokes.points)
    mirrored = np.clip(2 * nearest - times, start, end)[~real]
    points[~real] = 2 * points[~real] - np.interp(mirrored, strokes.seconds, strokes.points)
    position = np.convolve(points.real, _TAPS, "same") + 1j * np.convolve(points.imag, _TAPS, "same")
    velocity = _central_difference(position)
    jerk = _central_difference(_central_difference(velocity))
    pressure = (
        None if strokes.pressure is None else np.interp(nearest[real], strokes.seconds, strokes.pressure)
    )
    return Motion(position[real], velocity[real], jerk[real], pressure, np.append(0, counts.cumsum()))
