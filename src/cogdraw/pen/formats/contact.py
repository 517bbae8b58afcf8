"""Which of a file's samples are the pen on the paper, from whatever the file says of it."""

import re

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Floats, Points
from cogdraw.core.recording import Recording

LANDS, MOVES, LIFTS = 1, 0, -1
_EVENTS = {
    LIFTS: r"up|end(ed)?|cancel(l?ed)?|released?|leave|hover\w*",
    LANDS: r"down|start|beg[ai]n|press(ed)?",
    MOVES: r"moved?|drag(ged)?|stationary|rawupdate|over|out|enter",
}
#: A sensor at rest keeps within `_STEADY` of the writing's pressure over this many samples, and under `_LIGHT` of it.
_RESTING_SAMPLES, _STEADY, _LIGHT = 8, 0.05, 0.15
#: A resting hand shifts by less than this share of the drawing.
_SHIFTING = 0.05


def event_of(name: str) -> int | None:
    """What `pointerdown`, `touchEnd`, `ACTION_UP` and the like do to the pen. None for any other word."""
    verb = re.sub(r"^(on|action|pointer|mouse|touch|pen|stroke)+", "", re.sub(r"[\W_]", "", name.casefold()))
    return next((event for event, words in _EVENTS.items() if re.fullmatch(words, verb)), None)


def _pressure_in_air(pressure: Floats) -> float:
    """The most that the sensor reads with nothing on it: 0, unless it rests a little above that or is noisy.

    Light writing drifts. A sensor at rest returns to one narrow band, and next to nothing lies below it.
    """
    if len(pressure) < _RESTING_SAMPLES or not np.isfinite(pressure).all():
        return 0.0
    firm = np.percentile(pressure, 95)
    windows = sliding_window_view(pressure, _RESTING_SAMPLES)[:: _RESTING_SAMPLES // 2]
    resting = windows[(np.ptp(windows, axis=1) < _STEADY * firm) & (windows.max(axis=1) < _LIGHT * firm)]
    if len(resting) < max(2, 0.03 * len(windows)):
        return 0.0
    level, noise = np.median(resting), 1.5 * np.median(np.ptp(resting, axis=1))
    one_band = (np.abs(resting - level) <= noise).mean() > 0.9 and (pressure < level - noise).mean() < 0.03
    # Noise turns back at every few samples, and a slow press or release does not.
    drifts = np.median(np.abs(resting[:, -1] - resting[:, 0])) > 0.5 * noise
    return max(0.0, float(level + noise)) if one_band and not drifts else 0.0


def _between_events(events: Floats) -> NDArray[np.bool_]:
    marks = np.flatnonzero(events)
    if LANDS not in events:
        return np.asarray(events != LIFTS)
    latest = np.searchsorted(marks, np.arange(len(events)), side="right") - 1
    # A file may begin in the middle of a stroke.
    return np.asarray(np.where(latest < 0, events[marks[0]] == LIFTS, events[marks[latest]] == LANDS))


def _by_pointer(pointers: Floats) -> list[NDArray[np.int_]]:
    order = np.argsort(pointers, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(pointers[order])) + 1)


def _down(values: dict[str, Floats], pointers: list[NDArray[np.int_]]) -> tuple[NDArray[np.bool_], bool]:
    """By the pen's state, else by its events, else by its pressure, else always. Also whether it was by pressure."""
    events, pressure = values.get("event", np.zeros(0)), values.get("pressure")
    if "state" in values and (values["state"].any() or not events.any()):
        return values["state"] > 0, False
    if pressure is not None and pressure.any() and not (LANDS in events and LIFTS in events):
        return pressure > _pressure_in_air(pressure), True
    down = np.ones(len(values["x"]), bool)
    if events.any():
        for rows in pointers:
            # A pointer that never lands, beside one that does, only hovers.
            hovers = LANDS in events and not events[rows].any()
            down[rows] = False if hovers else _between_events(events[rows])
    return down, False


def _extent(points: Points) -> float:
    return float(np.hypot(np.ptp(points.real), np.ptp(points.imag)))


def _one_pointer(
    points: Points, touches: list[NDArray[np.int_]], down: NDArray[np.bool_]
) -> tuple[NDArray[np.int_], tuple[Doubt, ...]]:
    """The rows that are left, touch by touch, when of two touches at once only the one that goes further draws."""
    reach = np.array([_extent(points[rows]) for rows in touches])
    first, last = (np.array([rows[end] for rows in touches]) for end in (0, -1))
    drawn, covered = np.zeros(len(touches), bool), np.zeros(len(points), bool)
    place, furthest_dropped = np.where(down, -1, np.arange(len(points))), 0.0
    for touch in np.argsort(-reach, kind="stable"):
        shared = np.minimum(last, last[touch]) - np.maximum(first, first[touch]) + 1
        rivals = drawn & (2 * shared > np.minimum(last - first, last[touch] - first[touch]))
        if rivals.any():
            furthest_dropped = max(furthest_dropped, reach[touch])
        else:
            drawn[touch] = covered[first[touch] : last[touch] + 1] = True
            place[touches[touch]] = first[touch]
    kept = np.flatnonzero((place >= 0) & (down | ~covered))
    unsure = furthest_dropped > _SHIFTING * _extent(points[down])
    doubt = Doubt(
        "two-touches",
        "two touches moved at once, and only the one that went further was read. Check the drawing",
    )
    return kept[np.argsort(place[kept], kind="stable")], (doubt,) if unsure else ()


def recorded(values: dict[str, Floats]) -> Recording:
    """From `x` and `y`, and any of `time`, `pressure`, `state`, `stroke`, `event`, `pointer` and `eraser`."""
    points = values["x"] + 1j * values["y"]
    pointers = _by_pointer(np.nan_to_num(values.get("pointer", np.zeros(len(points)))))
    down, by_pressure = _down(values, pointers)
    # Made before any row is dropped, so that a bad value is named by its place in the file.
    whole = Recording(points, values.get("time"), down, values.get("pressure"))
    stroke, rows = values.get("stroke"), np.arange(len(points))
    doubts: tuple[Doubt, ...] = ()
    if "event" in values or len(pointers) > 1:
        stroke, touches = _numbered(values, pointers, down)
        if len(pointers) > 1 and touches:
            rows, doubts = _one_pointer(points, touches, down)
    eraser = np.where(down, values["eraser"], 0)[rows] if "eraser" in values else np.zeros(len(rows))
    return Recording(
        points[rows],
        None if whole.time is None else whole.time[rows],
        down[rows] & (eraser == 0),
        None if whole.pressure is None else whole.pressure[rows],
        None if stroke is None else stroke[rows],
        down_by_pressure=by_pressure,
        eraser_radius=eraser if eraser.any() else None,
        doubts=doubts,
    )


def _numbered(
    values: dict[str, Floats], pointers: list[NDArray[np.int_]], down: NDArray[np.bool_]
) -> tuple[Floats, list[NDArray[np.int_]]]:
    """Each sample's stroke, and the rows of each unbroken touch."""
    stroke, touches = np.zeros(len(down)), []
    lands, listed = values.get("event", stroke) == LANDS, values.get("stroke", stroke.copy())
    for rows in filter(len, pointers):
        begins = (np.diff(lands[rows].astype(int)) > 0) | (np.diff(listed[rows]) != 0)
        for part in np.split(rows, np.flatnonzero(begins) + 1):
            stroke[part] = part[0]
            runs = np.split(part, np.flatnonzero(np.diff(down[part])) + 1)
            touches += [run for run in runs if down[run[0]]]
    return stroke, touches
