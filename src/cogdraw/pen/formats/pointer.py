"""A browser's pointer events as JSON: a list of events, a list of strokes, or a list for each property."""

import json
import re
from dataclasses import replace
from typing import Any

import numpy as np

from cogdraw.core.doubt import Doubt
from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Floats, Points
from cogdraw.core.recording import TIME_UNITS_S, Recording, check_length
from cogdraw.pen.formats import contact

_KEYS = {
    "x": ("x", "clientX", "pageX", "offsetX"),
    "y": ("y", "clientY", "pageY", "offsetY"),
    "time": ("timeStamp", "timestamp", "time", "t"),
    "pressure": ("pressure", "p", "force"),
    "buttons": ("buttons", "penDown", "pen_down", "isDown", "down"),
    "stroke": ("stroke",),
}
_LISTS = ("events", "points", "samples", "strokes")
_EVENT_KEYS = ("type", "event", "eventType", "action", "phase")
_POINTER_KEYS = ("pointerId", "identifier", "touchId")
#: The ways in which drawing programs say that a stroke rubs out: a property, and its value in lower case.
_ERASING = {
    ("compositeOperation", "globalCompositeOperation"): r"destination-out",
    ("tool", "mode", "brush", "type", "pointerType"): r"eras(e|er|ing)|rubber",
    ("eraser", "erase", "isEraser", "erasing"): r"true|1",
}
_COLOUR_KEYS = ("penColor", "color", "strokeColor", "strokeStyle")
_WHITE = r"white|#f{3,4}|#f{6}(ff)?|rgba?\(255, ?255, ?255(, ?1)?\)"
#: What share of each measure of a tool is its radius. The two of signature_pad are radii, despite their names.
_RADII = {"maxWidth": 1.0, "radius": 1.0, "lineWidth": 0.5, "strokeWidth": 0.5, "size": 0.5}
_TOOLS = {"pen": "pen", "touch": "finger", "mouse": "mouse"}
_TIP_BUTTON, _ERASER_BUTTON = 1, 32

_INTERRUPTED = Doubt(
    "time-interrupted",
    "the drawing page was closed or hidden in the middle of the drawing, so its times are not the person's",
)

_Columns = dict[str, Any]


def _events(content: Any) -> list[dict[str, Any]]:
    if isinstance(content, dict):
        return next((_events(content[key]) for key in _LISTS if key in content), [content])
    if all(isinstance(item, dict) and not any(key in item for key in _LISTS) for item in content):
        return list(content)
    events = []
    for number, stroke in enumerate(content):
        tool = _tool(stroke) if isinstance(stroke, dict) else {}
        events += [tool | event | {"stroke": number} for event in _events(stroke)]
    return events


def _tool(stroke: dict[str, Any]) -> dict[str, Any]:
    """What a stroke says for all its points. Its `width` is its line's, but an event's is the fingertip's."""
    keys = (*(key for keys in _ERASING for key in keys), *_COLOUR_KEYS, *_POINTER_KEYS, *_RADII)
    width = {"lineWidth": stroke["width"]} if "width" in stroke else {}
    return width | {key: stroke[key] for key in keys if key in stroke}


def _columns(content: Any) -> _Columns:
    if isinstance(content, dict) and any(isinstance(content.get(key), list) for key in _KEYS["x"]):
        return content
    events = _events(content)
    known = {key for keys in (*_KEYS.values(), *_ERASING) for key in keys}
    known |= {*_EVENT_KEYS, *_POINTER_KEYS, *_COLOUR_KEYS, *_RADII}
    return {key: [event.get(key) for event in events] for key in known & set().union(*events)}


def _words(columns: _Columns, keys: tuple[str, ...], count: int) -> list[list[str]]:
    """Those of the properties that every event has a place for, as text."""
    listed = (columns[key] for key in keys if isinstance(columns.get(key), list))
    return [[str(value).casefold() for value in column] for column in listed if len(column) == count]


def _saying(columns: _Columns, keys: tuple[str, ...], pattern: str, count: int) -> Any:
    says = np.zeros(count, bool)
    for words in _words(columns, keys, count):
        says |= np.isin(words, [word for word in set(words) if re.fullmatch(pattern, word)])
    return says


def _eraser_radius(columns: _Columns, buttons: Any) -> Floats:
    """0 for the pen, and NaN for an eraser of unknown size."""
    count = len(buttons)
    erases = buttons & _ERASER_BUTTON > 0
    for keys, pattern in _ERASING.items():
        erases |= _saying(columns, keys, pattern, count)
    white = _saying(columns, _COLOUR_KEYS, _WHITE, count)
    if not (white | erases).all():  # Otherwise it is white ink on a dark sheet.
        erases |= white
    radius = np.where(erases, np.nan, 0.0)
    for key, share in _RADII.items():
        if erases.any() and key in columns:
            given = share * np.broadcast_to(np.array(columns[key], float), count)
            radius = np.where(np.isnan(radius) & (given > 0) & np.isfinite(given), given, radius)
    return radius


def _fill_lifts(values: dict[str, Floats]) -> None:
    """The event that ends a touch often has no position or pressure of its own."""
    lifts = np.flatnonzero(values["event"][1:] == contact.LIFTS) + 1
    for role in values.keys() & {"x", "y", "pressure"}:
        for row in lifts[np.isnan(values[role][lifts])]:
            values[role][row] = 0 if role == "pressure" else values[role][row - 1]


def _values(columns: _Columns) -> dict[str, Floats]:
    values: dict[str, Floats] = {
        role: np.array(columns[key], float)
        for role, keys in _KEYS.items()
        for key in keys[::-1]
        if key in columns
    }
    if not {"x", "y"} <= values.keys() or {array.shape for array in values.values()} != {(values["x"].size,)}:
        raise InputError("the JSON must give every event an x, a y and a time. Export it again")
    count = len(values["x"])
    for names in _words(columns, _EVENT_KEYS, count):
        meanings = {name: contact.event_of(name) or contact.MOVES for name in set(names)}
        if any(meanings.values()):
            values["event"] = np.array([meanings[name] for name in names], float)
            _fill_lifts(values)
    for names in _words(columns, _POINTER_KEYS, count):
        values["pointer"] = np.unique(names, return_inverse=True)[1].astype(float)
    buttons = (np.nan_to_num(values.get("buttons", np.zeros(count))) % 64).astype(int)
    values["eraser"] = _eraser_radius(columns, buttons)
    if values.pop("buttons", None) is not None:
        values["state"] = (buttons & (_TIP_BUTTON | _ERASER_BUTTON)).astype(float)
    # A resting palm is a touch beside the pen, unless the pen only hovers.
    pen = _saying(columns, ("pointerType",), "pen|stylus|eraser", count)
    if values.get("state", pen)[pen].any():
        return {role: column[pen] for role, column in values.items()}
    return values


def _moment(columns: _Columns, key: str) -> float | None:
    moment = columns.get(key)
    return float(moment) if isinstance(moment, int | float) and abs(moment) < 1e19 else None


def _size(columns: _Columns, key: str) -> float | None:
    size = _moment(columns, key)
    return size if size is not None and size > 0 else None


def _attempt(columns: _Columns) -> Recording:
    return replace(
        contact.recorded(_values(columns)), axes="x,-y", abandoned_at=_moment(columns, "abandoned")
    )


def _inked_at(attempt: Recording) -> Floats:
    return np.zeros(0) if attempt.time is None else attempt.time[attempt.down]


def _from_instruction(attempts: list[Recording], sheet: _Columns) -> list[Recording]:
    """The attempts on the drawing page's clock. While that page is away, the person is not being timed."""
    instructed_at = _moment(sheet, "instructed")
    if instructed_at is None:
        return attempts
    returns = np.array(sheet.get("away", ()), float).reshape(-1, 2)[:, 1]
    first = np.concatenate(list(map(_inked_at, attempts))).min(initial=np.inf)
    # If nothing had been drawn yet, the instruction was given afresh.
    instructed_at = float(returns[returns <= first].max(initial=instructed_at))
    *earlier, last = (
        replace(one, instructed_at=instructed_at, time_unit_s=TIME_UNITS_S["ms"], from_drawing_page=True)
        for one in attempts
    )
    inked = _inked_at(last)
    if len(inked) and ((returns > inked.min()) & (returns < inked.max())).any():
        last = replace(last, doubts=(*last.doubts, _INTERRUPTED))
    return [*earlier, last]


def _usable(lines: list[Points]) -> tuple[Points, ...]:
    return tuple(line for line in lines if len(line) and np.isfinite(line).all())


def _read(content: Any) -> Recording:
    columns = _columns(content)
    sheet = content if isinstance(content, dict) else {}
    printed = [np.array(line, float).reshape(-1, 2) @ [1, 1j] for line in sheet.get("printed", ())]
    aside = [
        np.array([dict(one).get(axis) for axis in "xy"], float).T.reshape(-1, 2) @ [1, 1j]
        for one in sheet.get("setAside", ())
    ]
    tools = sheet["pointerType"].split() if isinstance(sheet.get("pointerType"), str) else []
    attempts = [_attempt(one) for one in (*map(_columns, sheet.get("earlier", ())), columns)]
    check_length(sum(len(attempt.points) for attempt in attempts))
    *earlier, last = _from_instruction(attempts, sheet)
    return replace(
        last,
        printed=_usable(printed),
        set_aside=_usable(aside),
        drawn_with=tuple(_TOOLS[word] for word in _TOOLS if word in tools),
        earlier=tuple(earlier) if "earlier" in sheet else None,
        condition=sheet["condition"] if isinstance(sheet.get("condition"), str) else None,
        sheet_side=_size(sheet, "side"),
        units_per_mm=_size(sheet, "unitsPerMm"),
    )


def read(text: str) -> Recording:
    try:
        return _read(json.loads(text))
    except InputError:
        raise
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise InputError(
            f"the JSON is truncated or is not pointer events ({error}). Export it again"
        ) from None
