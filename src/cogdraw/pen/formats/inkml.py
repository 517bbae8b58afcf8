"""W3C InkML, with its first and second differences."""

import re
from xml.etree import ElementTree

import numpy as np

from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Floats
from cogdraw.core.recording import TIME_UNITS_S, Recording

_VALUE = re.compile(r"""([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[*?TF])""")
_MM = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "himetric": 0.01, "pt": 25.4 / 72}
_ORDERS = {"!": 0, "'": 1, '"': 2}


def _trace(text: str, channels: int) -> Floats:
    """A prefix makes that channel's values differences, from there on."""
    rows: list[list[float]] = []
    order, value, change = [0] * channels, [0.0] * channels, [0.0] * channels
    given = [0.0] * channels
    for point in filter(str.strip, text.split(",")):
        found = _VALUE.findall(point)
        if len(found) < min(channels, 2):
            raise ValueError(f"a point reads {point.strip()[:30]!r}")
        for channel, (prefix, word) in enumerate(found[:channels]):
            order[channel] = _ORDERS.get(prefix, order[channel])
            if word not in "*?":
                given[channel] = float(word == "T") if word in "TF" else float(word)
            change[channel] = (
                given[channel] - value[channel],
                given[channel],
                change[channel] + given[channel],
            )[order[channel]]
            value[channel] += change[channel]
        rows.append(value.copy())
    return np.array(rows).reshape(-1, channels)


def _mm_per_unit(root: ElementTree.Element, channel: ElementTree.Element | None) -> float | None:
    if channel is None:
        return None
    for said in root.iterfind(".//{*}channelProperty[@name='resolution']"):
        if said.get("channel") == channel.get("name") and float(said.get("value", 0)) > 0:
            length = _MM.get(said.get("units", "").removeprefix("1/"))
            return length and length / float(said.get("value", 0))
    return _MM.get(channel.get("units", ""))


def _read(root: ElementTree.Element) -> Recording:
    formats = {
        tuple(c.get("name", "") for c in f.iterfind(".//{*}channel")): f
        for f in root.iterfind(".//{*}traceFormat")
    }
    if len(formats) > 1:
        raise InputError("its traces have different channels. Export one device's ink")
    names = next(iter(formats), ("X", "Y"))
    channels = {
        channel.get("name"): channel for f in formats.values() for channel in f.iterfind(".//{*}channel")
    }
    elements = root.findall(".//{*}trace")
    traces = [_trace(element.text or "", len(names)) for element in elements]
    table = dict(zip(names, np.concatenate([np.empty((0, len(names))), *traces]).T, strict=True))
    stroke = np.repeat(np.arange(len(traces)), [len(trace) for trace in traces])
    unit_s = TIME_UNITS_S.get(channels["T"].get("units", "")) if "T" in channels else None
    time = table.get("T")
    # Time may start afresh in each trace, from that trace's offset in milliseconds.
    if (
        time is not None
        and len(traces) > 1
        and all(trace[0, names.index("T")] == 0 for trace in traces if len(trace))
    ):
        time = time + np.array([float(e.get("timeOffset", 0)) for e in elements])[stroke] * 1e-3 / (
            unit_s or 1e-3
        )
    across, down = (_mm_per_unit(root, channels.get(name)) for name in "XY")
    signs = ["-" if name in channels and channels[name].get("orientation") == "-ve" else "" for name in "XY"]
    return Recording(
        points=table["X"] * across + 1j * table["Y"] * down
        if across and down
        else table["X"] + 1j * table["Y"],
        time=time,
        down=np.array([element.get("type") != "penUp" for element in elements], bool)[stroke],
        pressure=table.get("F"),
        stroke=stroke.astype(float),
        time_unit_s=unit_s,
        axes=f"{signs[0]}x,{'' if signs[1] else '-'}y",
        units_per_mm=1.0 if across and down else None,
    )


def read(content: bytes) -> Recording:
    try:
        return _read(ElementTree.fromstring(content))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"the InkML is truncated or damaged ({error}). Export it again") from None
