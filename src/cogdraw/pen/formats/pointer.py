"""A browser's pointer events as JSON: a list of events, a list of strokes, or a list for each property."""

import json
from typing import Any

import numpy as np

from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Floats
from cogdraw.core.recording import Recording, touching

_KEYS = {
    "x": ("x", "clientX", "pageX", "offsetX"),
    "y": ("y", "clientY", "pageY", "offsetY"),
    "time": ("timeStamp", "timestamp", "time", "t"),
    "pressure": ("pressure", "p", "force"),
    "buttons": ("buttons",),
}
_LISTS = ("events", "points", "samples", "strokes")


def _events(content: Any) -> list[dict[str, Any]]:
    if isinstance(content, dict):
        return next((_events(content[key]) for key in _LISTS if key in content), [content])
    if all(isinstance(item, dict) and not any(key in item for key in _LISTS) for item in content):
        return list(content)
    return [event | {"stroke": number} for number, stroke in enumerate(content) for event in _events(stroke)]


def _columns(content: Any) -> dict[str, Any]:
    if isinstance(content, dict) and any(isinstance(content.get(key), list) for key in _KEYS["x"]):
        return content
    events = _events(content)
    # A resting palm is a touch beside the pen.
    events = [event for event in events if event.get("pointerType") == "pen"] or events
    return {key: [event.get(key) for event in events] for key in (events[0] if events else ())}


def read(text: str) -> Recording:
    try:
        content = json.loads(text)
        columns = _columns(content)
        printed = [np.array(line, float).reshape(-1, 2) @ [1, 1j] for line in columns.get("printed", ())]
        values: dict[str, Floats] = {
            role: np.array(columns[key], float)
            for role, keys in {**_KEYS, "stroke": ("stroke",)}.items()
            for key in keys[::-1]
            if key in columns
        }
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(
            f"the JSON is truncated or is not pointer events ({error}). Export it again"
        ) from None
    if not {"x", "y"} <= values.keys() or {array.shape for array in values.values()} != {(values["x"].size,)}:
        raise InputError("the JSON must give every event an x, a y and a time. Export it again")
    # Only the first button is the pen's tip.
    state = np.nan_to_num(values["buttons"]) % 2 if "buttons" in values else None
    down = touching(len(values["x"]), state, values.get("pressure"))
    return Recording(
        values["x"] + 1j * values["y"],
        values.get("time"),
        down,
        values.get("pressure"),
        values.get("stroke"),
        axes="x,-y",
        printed=tuple(line for line in printed if len(line) and np.isfinite(line).all()),
    )
