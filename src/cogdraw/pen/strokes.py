"""A recording's time in seconds, and its strokes."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cogdraw.core.doubt import Doubt
from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.geometry import Floats, Points
from cogdraw.core.recording import TIME_UNITS_S, Recording

#: Pens report at these rates. The units of time are a thousandfold apart, so at most one fits.
_SLOWEST_HZ, _FASTEST_HZ = 15, 2100
#: Stands in for the time that a file lacks, so that its shapes can still be cut and measured.
_NOMINAL_HZ = 100
#: A longer silence is a gap and not a step.
_GAP_STEPS = 4
#: A clock that ticks more slowly than this, with several points to a tick, hides the pen's speed.
_COARSEST_TICK_S = 0.05
#: No hand lifts a pen and puts it down again this quickly.
_DROPOUT_S = 0.045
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
    doubts: tuple[Doubt, ...]
    #: The length of the path that the tablet followed in the air, between the first stroke and the last.
    air_length: float
    #: Seconds from the instruction to `seconds[0]`, and to "Start again". None where the file does not say.
    start_s: float | None = None
    abandoned_s: float | None = None
    #: The attempts that were given up before this one, oldest first. None if the file does not keep them.
    earlier: tuple["Strokes", ...] | None = None
    #: Where an eraser took ink away, the strokes as they were with all of it.
    before_erasing: "Strokes | None" = None
    #: As the recording has them.
    drawn_with: tuple[str, ...] = ()
    set_aside: tuple[Points, ...] = ()

    @property
    def as_drawn(self) -> "Strokes":
        """All that the pen did, which is what is timed. An erased stroke was no pause."""
        return self.before_erasing or self

    @property
    def doubts_of_time(self) -> tuple[Doubt, ...]:
        """Those that leave the ink as it is."""
        return tuple(doubt for doubt in self.doubts if doubt.code.startswith("time-"))

    @property
    def restarts(self) -> int | None:
        return None if self.earlier is None else len(self.earlier)

    @property
    def first_stroke_s(self) -> float | None:
        """Seconds from the instruction to the first stroke of the first attempt."""
        starts = (attempt.as_drawn.start_s for attempt in (*(self.earlier or ()), self))
        return next((start for start in starts if start is not None), None)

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
    return float(steps[np.abs(steps) <= 2.2 * usual].mean().clip(usual / 5000))


def _rising(steps: Floats, step: float) -> Floats:
    """Times from steps, with restarts of the clock mended and repeated stamps spread out."""
    times = np.maximum.accumulate(np.append(0, np.where(steps < -_GAP_STEPS * step, step, steps).cumsum()))
    firsts = np.flatnonzero(np.append(True, np.diff(times) > 0))
    counts = np.diff(firsts, append=len(times))
    spacing = np.minimum(np.diff(times[firsts], append=np.inf) / counts, 1.5 * step)
    return np.asarray(
        times + np.repeat(spacing, counts) * (np.arange(len(times)) - np.repeat(firsts, counts))
    )


def _untimed(
    count: int, options: PenOptions, lack: str, other_cure: str = ""
) -> tuple[Floats, float | None, list[Doubt]]:
    cure = f"Give --rate if the points are evenly spaced{other_cure}"
    doubts = (
        []
        if options.rate
        else [Doubt("time-missing", "{what}, so nothing was measured that needs time. " + cure, lack)]
    )
    return np.arange(count) / (options.rate or _NOMINAL_HZ), options.rate, doubts


def _clock(recording: Recording, options: PenOptions) -> tuple[Floats, float | None, list[Doubt]]:
    count = len(recording.points)
    steps = np.zeros(1) if recording.time is None or count < 2 else np.diff(recording.time)
    counter = bool((steps == 1).all()) and not (options.time_unit or recording.time_unit_s)
    if not (steps > 0).any() or counter:
        if counter:
            return _untimed(
                count, options, "its time rises by 1 at every point, like a count", ", or --time-unit"
            )
        return _untimed(count, options, "the file has no time")
    step, doubts = _mean_step(steps), []
    unit_s = TIME_UNITS_S.get(options.time_unit or "") or recording.time_unit_s
    if unit_s is None:
        unit_s = min(TIME_UNITS_S.values(), key=lambda unit: abs(np.log(step * unit * 150)))
    tick = float(np.median(steps[steps > 0]))
    if tick * unit_s > _COARSEST_TICK_S and (steps == 0).mean() > 0.6:
        return _untimed(
            count, options, f"its time is rounded to {tick * unit_s:.3g} s, which many points share"
        )
    if (
        not (options.time_unit or recording.from_drawing_page)
        and not _SLOWEST_HZ <= 1 / (step * unit_s) <= _FASTEST_HZ
    ):
        doubts.append(
            Doubt(
                "time-unit",
                "the unit of time is unclear: {what}. Give --time-unit",
                f"a step of {step:.3g} was taken as {1 / (step * unit_s):.3g} Hz",
            )
        )
    return _rising(steps, step) * unit_s, 1 / (step * unit_s), doubts


def _air_length(recording: Recording) -> float:
    down = recording.down
    between = (down.cumsum() > 0) & (down[::-1].cumsum()[::-1] > 0) & ~down
    if recording.eraser_radius is not None:
        between &= recording.eraser_radius == 0
    return float(np.abs(np.diff(recording.points))[between[1:] & between[:-1]].sum())


def _without_dropouts(recording: Recording, seconds: Floats, hz: float) -> Recording:
    """The pen is still down where its pressure is lost for an instant and it moves on as before."""
    kept = np.flatnonzero(recording.down)
    if not recording.down_by_pressure or recording.pressure is None or len(kept) < 3:
        return recording
    down, moves = recording.down.copy(), np.abs(np.diff(recording.points))
    usual = np.median(moves)
    brief = (np.diff(kept) > 1) & (np.diff(seconds[kept]) <= max(_DROPOUT_S, 2.5 / hz))
    for before, after in zip(kept[:-1][brief], kept[1:][brief], strict=True):
        # Some files mark the end of a stroke with one point of no pressure, and then leap to the next.
        around = max([usual, *moves[max(before - 2, 0) : before], *moves[after : after + 2]])
        # A pen that truly leaves the paper, however briefly, eases off first and presses again by degrees.
        edges, beyond = (
            recording.pressure[[before, after]],
            recording.pressure.take([before - 1, after + 1], mode="clip"),
        )
        if moves[before:after].max() <= 2.5 * around and not (edges < 0.7 * beyond).all():
            down[before:after] = True
    if recording.stroke is not None:  # What the format sets apart as a stroke in the air stays there.
        down &= np.isin(recording.stroke, recording.stroke[kept])
    pressure = np.interp(np.arange(len(down)), kept, recording.pressure[kept])
    return replace(recording, down=down, pressure=np.where(down, pressure, recording.pressure))


def _moves_around(moves: Floats) -> Floats:
    """For each move, the longer of the one before and the one after, and never less than the file's resolution."""
    padded = np.pad(moves, 1)
    return np.asarray(np.maximum(padded[:-2], padded[2:]).clip(moves[moves > 0].min(initial=np.inf)))


def _lifted(recording: Recording, kept: NDArray[np.int_], seconds: Floats, hz: float) -> NDArray[np.bool_]:
    """Whether the pen left the paper between each of the kept points and the next."""
    lifted = np.diff(kept) > 1
    if recording.stroke is not None:
        lifted |= np.diff(recording.stroke[kept]) != 0
    if len(kept) > 2:
        # Not every tablet reports the pen in the air. A silence is a stop if the pen is still where it was.
        moves, waits = np.abs(np.diff(recording.points[kept])), np.diff(seconds[kept])
        far = np.sort(moves)[int(0.95 * len(moves))]
        silent = waits > max(0.1, _GAP_STEPS / hz)
        # Where nothing else tells of lifts, a short hop counts too: a pen that stopped sets off as slowly as it halted.
        untold = recording.stroke is None and recording.down.all()
        usual = np.minimum(far, _moves_around(moves)) if untold else far
        if not recording.from_drawing_page:
            lifted |= (silent & (moves > 2 * usual)) | ((moves > 15 * far) & (far > 0))
        if waits[~lifted].sum() > MAX_WRITING_S:
            raise InputError(
                f"the pen seems to be down for more than {MAX_WRITING_S // 3600} hours. Check --time-unit, or split it"
            )
    return lifted


def _since_instruction_s(recording: Recording, moment: float | None) -> float | None:
    if moment is None or recording.instructed_at is None or recording.time_unit_s is None:
        return None
    return float((moment - recording.instructed_at) * recording.time_unit_s)


def strokes_of(recording: Recording, options: PenOptions) -> Strokes:
    """The last attempt, without what was erased."""
    seconds, hz, doubts = _clock(recording, options)
    recording = _without_dropouts(recording, seconds, hz or _NOMINAL_HZ)
    if recording.eraser_radius is not None and np.isnan(recording.eraser_radius).any():
        doubts.append(
            Doubt(
                "eraser",
                "an eraser was used whose size the file does not give. Check what is left of the drawing",
            )
        )
    earlier = None
    if recording.earlier is not None:
        earlier = tuple(strokes_of(attempt, options) for attempt in recording.earlier)

    def of_rows(rows: NDArray[np.int_], parted: NDArray[np.bool_]) -> Strokes:
        pressure = None if recording.pressure is None else recording.pressure[rows]
        varies = pressure is not None and len(pressure) and np.ptp(pressure) > 0
        began = recording.time[rows[0]] if recording.time is not None and len(rows) else None
        return Strokes(
            recording.points[rows],
            seconds[rows] - seconds[rows[:1]],
            pressure if varies else None,
            np.concatenate(([0], np.flatnonzero(parted) + 1, [len(rows)])),
            hz,
            (*recording.doubts, *doubts),
            _air_length(recording),
            start_s=_since_instruction_s(recording, began),
            abandoned_s=_since_instruction_s(recording, recording.abandoned_at),
            earlier=earlier,
            drawn_with=recording.drawn_with,
            set_aside=recording.set_aside,
        )

    kept = np.flatnonzero(recording.down)
    lifted = _lifted(recording, kept, seconds, hz or _NOMINAL_HZ)
    drawn = of_rows(kept, lifted)
    if recording.eraser_radius is None or not len(kept):
        return drawn
    from cogdraw.pen.erasing import what_is_left  # Few recordings need shapely, which is slow to load.

    left, parted = what_is_left(recording, kept, lifted)
    return replace(of_rows(left, parted), before_erasing=drawn)
