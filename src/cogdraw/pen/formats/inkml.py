"""W3C InkML: what its channels say of position, contact and time."""

from dataclasses import dataclass, replace
from itertools import pairwise
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from cogdraw.core.doubt import Doubt
from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Floats
from cogdraw.core.recording import TIME_UNITS_S, Recording, check_length
from cogdraw.pen.formats import contact
from cogdraw.pen.formats.inkml_document import Context, Document
from cogdraw.pen.formats.inkml_trace import Channel, values_of

_MM = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "himetric": 0.01, "pt": 25.4 / 72, "pc": 25.4 / 6}
_MS = {unit: 1000 * seconds for unit, seconds in TIME_UNITS_S.items()} | {"ns": 1e-6}


@dataclass(frozen=True)
class _Trace:
    element: Element
    context: Context
    channels: dict[str, Element]
    values: dict[str, Floats]
    #: Shared by the traces that continue one another.
    stroke: int

    def __len__(self) -> int:
        return len(self.values["X"])


def _channels(context: Context) -> dict[str, Element]:
    if context.trace_format is None:
        return {name: Element("channel", name=name) for name in "XY"}
    channels = {each.get("name", ""): each for each in context.trace_format.iterfind(".//{*}channel")}
    if not {"X", "Y"} <= channels.keys():
        raise InputError("its traces have no X and Y channels. Export it again")
    return channels


def _traces(document: Document) -> list[_Trace]:
    traces: list[_Trace] = []
    ends: dict[Element | None, tuple[int, list[Channel]]] = {}
    points = 0
    for number, drawn in enumerate(document.drawn()):
        channels = _channels(drawn.context)
        defaults = (channel.get("default", "0") for channel in channels.values())
        fresh = [Channel(float({"T": "1", "F": "0"}.get(default, default))) for default in defaults]
        stroke, state = ends.get(document.referred(drawn.trace, "priorRef"), (number, fresh))
        ends[drawn.trace] = stroke, state
        table = values_of(drawn.trace.text or "", state)
        check_length(points := points + len(table))
        if len(table := table[drawn.part]):
            values = dict(zip(channels, table.T, strict=True))
            traces.append(_Trace(drawn.trace, drawn.context, channels, values, stroke))
    if not traces:
        raise InputError("the recording has no points. Record or export it again")
    return traces


def _unit(trace: _Trace, name: str, units: dict[str, float]) -> float | None:
    """The size of one of the channel's steps, by its resolution or else by its units."""
    source = trace.context.source
    for said in () if source is None else source.iterfind(".//{*}channelProperty[@name='resolution']"):
        if said.get("channel") == name and float(said.get("value", 0)) > 0:
            size = units.get(said.get("units", "").removeprefix("1/"))
            return size and size / float(said.get("value", 0))
    return units.get(trace.channels[name].get("units", ""))


def _own_time(trace: _Trace) -> tuple[Floats, float | None] | None:
    """The trace's times, and the milliseconds in one of their units if the file says."""
    if "T" in trace.values:
        return trace.values["T"], _unit(trace, "T", _MS)
    rate = None if trace.context.source is None else trace.context.source.find("{*}sampleRate")
    if rate is not None and rate.get("uniform", "true") == "true" and float(rate.get("value", 0)) > 0:
        return np.arange(len(trace), dtype=float), 1000 / float(rate.attrib["value"])
    return None


def _overlaps(times: list[Floats]) -> int:
    """How many traces begin before another has ended, which on one clock none does."""
    spans = sorted((time[0], time[-1]) for time in times)
    return sum(start < end or start == before for (before, end), (start, _) in pairwise(spans))


def _start_ms(document: Document, trace: _Trace) -> float:
    """Time counts from the timestamp that its channel names, or else from the start of its own trace."""
    named = document.referred(trace.channels["T"], "respectTo") if "T" in trace.channels else None
    if named is not None:
        return document.milliseconds(named)
    return document.milliseconds(trace.context.timestamp) + float(trace.element.get("timeOffset", 0))


def _times(document: Document, traces: list[_Trace]) -> tuple[list[Floats], float | None]:
    """Each trace's times on one clock, and that clock's unit in seconds. No times unless every trace has them."""
    own = [time for trace in traces if (time := _own_time(trace)) is not None]
    if len(own) < len(traces) or not any(np.ptp(time) for time, _ in own):
        return [], None
    times = [time * (unit_ms or 1) for time, unit_ms in own]
    unit_s = TIME_UNITS_S["ms"] if all(unit_ms for _, unit_ms in own) else None
    starts = np.array([_start_ms(document, trace) for trace in traces])
    # Some programs give each trace its offset and yet let the channel run on, so that it must not be added.
    runs_on = not _overlaps(times) and not any(
        t.channels.get("T", t.element).get("respectTo") for t in traces
    )
    if runs_on or not np.ptp(starts):
        return times, unit_s
    return [time + start for time, start in zip(times, starts - starts.min(), strict=True)], TIME_UNITS_S[
        "ms"
    ]


def _contact(traces: list[_Trace]) -> dict[str, Floats]:
    """The tip switch decides, and without it the force. A channel that is 0 throughout was not measured."""
    measured = [name for name in "SF" if any(name in t.values and t.values[name].any() for t in traces)]
    pressed = all("F" in trace.values for trace in traces)
    values = {"pressure": np.concatenate([trace.values["F"] for trace in traces])} if pressed else {}
    if pressed and measured == ["F"]:
        return values
    states = [
        next((trace.values[name] for name in measured if name in trace.values), np.ones(len(trace)))
        for trace in traces
    ]
    return values | {"state": np.concatenate(states)}


def _positions(traces: list[_Trace]) -> tuple[dict[str, Floats], bool]:
    """In millimetres if the file gives the unit, and whether it does."""
    units = [[_unit(trace, name, _MM) for name in "XY"] for trace in traces]
    known = {all(pair) for pair in units}
    ways = {tuple(trace.channels[name].get("orientation", "+ve") for name in "XY") for trace in traces}
    if len(known) > 1 or len(ways) > 1:
        raise InputError("its traces are in different coordinates. Export one device's ink")
    scales = np.array(units, float) if True in known else np.ones((len(traces), 2))
    return {
        name.lower(): np.concatenate(
            [t.values[name] * scale for t, scale in zip(traces, column, strict=True)]
        )
        for name, column in zip("XY", scales.T, strict=True)
    }, True in known


def _axes(document: Document, trace: _Trace) -> str | None:
    """None where a transform may turn or mirror the ink, so that the drawing itself has to show."""
    mappings = document.root.iterfind(".//{*}canvasTransform/{*}mapping")
    if any(mapping.get("type", "unknown") not in ("identity", "unknown") for mapping in mappings):
        return None
    left, up = (trace.channels[name].get("orientation") == "-ve" for name in "XY")
    return f"{'-x' if left else 'x'},{'y' if up else '-y'}"


def _read(document: Document) -> Recording:
    traces = _traces(document)
    times, unit_s = _times(document, traces)
    doubts = []
    if times and not _overlaps(times):
        # Programs that group the traces into words store them in the order of reading.
        order = np.argsort([time[0] for time in times])
        traces, times = [traces[index] for index in order], [times[index] for index in order]
    elif len(times) > 1 and not np.ptp([time[0] for time in times]):
        doubts.append(
            Doubt(
                "time-restarts",
                "its time starts afresh in every trace, with no timeOffset, so the pauses are unknown",
            )
        )
    lengths = [len(trace) for trace in traces]
    values, in_mm = _positions(traces)
    values |= _contact(traces) | {"stroke": np.repeat([float(trace.stroke) for trace in traces], lengths)}
    if times:
        values["time"] = np.concatenate(times)
    recording = contact.recorded(values)
    in_air = np.repeat([trace.element.get("type") == "penUp" for trace in traces], lengths)
    return replace(
        recording,
        down=recording.down & ~in_air,
        time_unit_s=unit_s,
        axes=_axes(document, traces[0]),
        units_per_mm=1.0 if in_mm else None,
        doubts=tuple(doubts),
    )


def read(content: bytes) -> Recording:
    try:
        return _read(Document(ElementTree.fromstring(content)))
    except InputError:
        raise
    except (ElementTree.ParseError, ValueError, LookupError, OverflowError, RecursionError) as error:
        raise InputError(f"the InkML is truncated or damaged ({error}). Export it again") from None
