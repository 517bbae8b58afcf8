"""A recording's time in seconds, and its strokes."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.geometry import Floats, Points
from cogdraw.core.recording import TIME_UNITS_S, Recording

#: Pens report at these rates. The units of time are a thousandfold apart, so at most one fits.
_SLOWEST_HZ, _FASTEST_HZ = 15, 2100
#: Stands in for the time that a file lacks, so that its shapes can still be cut and measured.
_NOMINAL_HZ = 100
#: A longer silence is a gap and not a step.
_GAP_STEPS = 4
MAX_WRITING_S = 4 * 3600


@dataclass(frozen=True)
class PenOptions:
    """What the user says of their files. It overrides what a file says, or seems to."""

    #: Which of the file's coordinates points right and which up: `x,y`, `x,-y`, `y,x` and so on.
    axes: str | None = None
    time_unit: str | None = None
    units_per_mm: float | None = None
    #: For files with no time, or with only a count of samples.
    rate: float | None = None

    def __post_init__(self) -> None:
        if self.axes is not None and not re.fullmatch(r"-?x,-?y|-?y,-?x", self.axes):
            raise UsageError(
                f"--axes names the coordinates that point right and up, like x,y or x,-y or y,x, not {self.axes!r}"
            )
        if self.time_unit is not None and self.time_unit not in TIME_UNITS_S:
            raise UsageError(f"--time-unit is one of {', '.join(TIME_UNITS_S)}, not {self.time_unit!r}")
        for name, value in (("--units-per-mm", self.units_per_mm), ("--rate", self.rate)):
            if value is not None and not 0 < value < np.inf:
                raise UsageError(f"{name} must be above 0")

    @property
    def given(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value is not None}


def on_axes(points: Points, axes: str) -> Points:
    """The file's points as right + i up."""
    right, up = (
        (points.real if name[-1] == "x" else points.imag) * (-1 if name[0] == "-" else 1)
        for name in axes.split(",")
    )
    return np.asarray(right + 1j * up)


@dataclass(frozen=True)
class Strokes:
    """The points on the paper, still on the file's own axes."""

    points: Points
    #: Rising, from 0.
    seconds: Floats
    pressure: Floats | None
    #: The index of each stroke's first point, and one past the last.
    bounds: NDArray[np.int_]
    #: None if the file has no time, and `seconds` is only nominal.
    sampling_hz: float | None
    doubts: tuple[str, ...]
    #: The length of the path that the tablet followed in the air, between the first stroke and the last.
    air_length: float

    @property
    def each(self) -> list[Points]:
        return np.split(self.points, self.bounds[1:-1])

    @property
    def lifts_s(self) -> Floats:
        starts = self.bounds[1:-1]
        return np.asarray(self.seconds[starts] - self.seconds[starts - 1])


def _mean_step(steps: Floats) -> float:
    """A mean, since 7 and 8 ms in turn is 133 Hz, and a coarse clock repeats its stamps."""
    usual = float(np.median(steps[steps > 0]))
    return float(steps[np.abs(steps) <= 2.2 * usual].mean().clip(usual / 50))


def _rising(steps: Floats, step: float) -> Floats:
    """Times from steps, with restarts of the clock mended and repeated stamps spread out."""
    times = np.maximum.accumulate(np.append(0, np.where(steps < -_GAP_STEPS * step, step, steps).cumsum()))
    firsts = np.flatnonzero(np.append(True, np.diff(times) > 0))
    counts = np.diff(firsts, append=len(times))
    spacing = np.minimum(np.diff(times[firsts], append=np.inf) / counts, 1.5 * step)
    return np.asarray(
        times + np.repeat(spacing, counts) * (np.arange(len(times)) - np.repeat(firsts, counts))
    )


def _clock(recording: Recording, options: PenOptions) -> tuple[Floats, float | None, list[str]]:
    count = len(recording.points)
    steps = np.zeros(1) if recording.time is None or count < 2 else np.diff(recording.time)
    counter = bool((steps == 1).all()) and not (options.time_unit or recording.time_unit_s)
    if not (steps > 0).any() or counter:
        lack = "its time rises by 1 at every point, like a count" if counter else "the file has no time"
        cure = "Give --rate if the points are evenly spaced" + ", or --time-unit" * counter
        doubts = [] if options.rate else [f"{lack}, so nothing was measured that needs time. {cure}"]
        return np.arange(count) / (options.rate or _NOMINAL_HZ), options.rate, doubts
    step, doubts = _mean_step(steps), []
    unit_s = TIME_UNITS_S.get(options.time_unit or "") or recording.time_unit_s
    if unit_s is None:
        unit_s = min(TIME_UNITS_S.values(), key=lambda unit: abs(np.log(step * unit * 150)))
    if not options.time_unit and not _SLOWEST_HZ <= 1 / (step * unit_s) <= _FASTEST_HZ:
        doubts.append(
            f"the unit of time is unclear: a step of {step:.3g} was taken as {1 / (step * unit_s):.3g} Hz. Give --time-unit"
        )
    return _rising(steps, step) * unit_s, 1 / (step * unit_s), doubts


def _air_length(recording: Recording) -> float:
    down = recording.down
    between = (down.cumsum() > 0) & (down[::-1].cumsum()[::-1] > 0) & ~down
    return float(np.abs(np.diff(recording.points))[between[1:] & between[:-1]].sum())


def strokes_of(recording: Recording, options: PenOptions) -> Strokes:
    seconds, hz, doubts = _clock(recording, options)
    kept = np.flatnonzero(recording.down)
    points, seconds = recording.points[kept], seconds[kept]
    lifted = np.diff(kept) > 1
    if recording.stroke is not None:
        lifted |= np.diff(recording.stroke[kept]) != 0
    if len(kept) > 2:
        # Not every tablet reports the pen in the air. A silence is a stop if the pen is still where it was.
        moves = np.abs(np.diff(points))
        far = np.sort(moves)[int(0.95 * len(moves))]
        silent = np.diff(seconds) > max(0.1, _GAP_STEPS / (hz or _NOMINAL_HZ))
        lifted |= (silent & (moves > 2 * far)) | ((moves > 15 * far) & (far > 0))
        if np.diff(seconds)[~lifted].sum() > MAX_WRITING_S:
            raise InputError(
                f"the pen seems to be down for more than {MAX_WRITING_S // 3600} hours. Check --time-unit, or split it"
            )
    bounds = np.concatenate(([0], np.flatnonzero(lifted) + 1, [len(kept)]))
    pressure = None if recording.pressure is None else recording.pressure[kept]
    varies = pressure is not None and len(pressure) and np.ptp(pressure) > 0
    return Strokes(
        points,
        seconds - seconds[:1],
        pressure if varies else None,
        bounds,
        hz,
        tuple(doubts),
        _air_length(recording),
    )
