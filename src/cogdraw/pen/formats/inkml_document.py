"""Which traces of an InkML document are drawn, and the context that each is written in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from xml.etree.ElementTree import Element

from cogdraw.core.errors import InputError

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_INK = ("trace", "traceGroup", "traceView")


@dataclass(frozen=True)
class Context:
    trace_format: Element | None = None
    source: Element | None = None
    timestamp: Element | None = None


@dataclass(frozen=True)
class Drawn:
    trace: Element
    context: Context
    #: The points that a view shows of it.
    part: slice


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


class Document:
    def __init__(self, root: Element) -> None:
        self.root = root
        self._named = {name: each for each in root.iter() if (name := each.get(_XML_ID) or each.get("id"))}
        self._parent = {child: parent for parent in root.iter() for child in parent}
        # Many programs define one format and never refer to it.
        formats = [f for f in root.iterfind(".//{*}traceFormat") if _tag(self._parent[f]) != "canvas"]
        alike = len({tuple(c.get("name") for c in f.iterfind(".//{*}channel")) for f in formats}) == 1
        self._default = Context(formats[0], self._source_of(formats[0])) if alike else Context()
        # A context or a format between the traces holds for those that follow it.
        self._current: dict[Element, Context] = {}
        context = self._default
        for child in root:
            if _tag(child) == "context":
                context = self._context(child, context)
            elif _tag(child) == "traceFormat":
                context = replace(context, trace_format=child)
            self._current[child] = context

    def referred(self, element: Element, attribute: str) -> Element | None:
        """None where there is no reference, or it is to one of the standard's defaults."""
        name = element.get(attribute, "").removeprefix("#")
        if name and name not in self._named and not name.startswith("Default"):
            raise InputError(
                f"its {attribute} names {name[:40]!r}, which is not in the file. Export it again"
            )
        return self._named.get(name)

    def _source_of(self, trace_format: Element) -> Element | None:
        parent = self._parent[trace_format]
        return parent if _tag(parent) == "inkSource" else None

    def _part(self, context: Element, name: str) -> Element | None:
        inside = context.find("{*}" + name)
        return self.referred(context, name + "Ref") if inside is None else inside

    def _context(self, element: Element, context: Context) -> Context:
        if element.get("contextRef"):
            base = self.referred(element, "contextRef")
            context = self._default if base is None else self._context(base, self._default)
        if (source := self._part(element, "inkSource")) is not None:
            context = replace(context, source=source)
            if (trace_format := source.find("{*}traceFormat")) is not None:
                context = replace(context, trace_format=trace_format)
        if (trace_format := self._part(element, "traceFormat")) is not None:
            context = replace(context, trace_format=trace_format)
            if (source := self._source_of(trace_format)) is not None:
                context = replace(context, source=source)
        if (timestamp := self._part(element, "timestamp")) is not None:
            context = replace(context, timestamp=timestamp)
        return context

    def _context_of(self, element: Element) -> Context:
        if element.get("contextRef"):
            named = self.referred(element, "contextRef")
            if named is None:
                return self._default
            return self._current.get(named) or self._context(named, self._default)
        return self._current.get(element) or self._context_of(self._parent[element])

    def milliseconds(self, timestamp: Element | None) -> float:
        if timestamp is None:
            return 0.0
        if "time" in timestamp.attrib:
            base = float(timestamp.attrib["time"])
        elif "timeString" in timestamp.attrib:
            moment = datetime.fromisoformat(timestamp.attrib["timeString"])
            base = 1000 * moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        else:
            base = self.milliseconds(self.referred(timestamp, "timestampRef"))
        return base + float(timestamp.get("timeOffset", 0))

    def drawn(self) -> list[Drawn]:
        """Each trace once. One among the definitions is drawn only where a view shows it."""
        own = list(self._inside(self.root))
        seen = {element for element in own if _tag(element) == "trace"}
        shown = []
        for element in own:
            if _tag(element) == "trace":
                shown.append(Drawn(element, self._context_of(element), slice(None)))
            else:
                shown += self._viewed(element, seen)
        return shown

    def _inside(self, group: Element) -> Iterator[Element]:
        for child in group:
            if _tag(child) in _INK:
                if _tag(child) == "trace" or child.get("traceDataRef"):
                    yield child
                yield from self._inside(child)

    def _viewed(self, element: Element, seen: set[Element]) -> Iterator[Drawn]:
        if element in seen:
            return
        seen.add(element)
        if _tag(element) == "trace":
            yield Drawn(element, self._context_of(element), slice(None))
            return
        children = [child for child in element if _tag(child) in _INK]
        # Views that only label the drawing's own traces add nothing to it, whatever they name.
        target = self._named.get(element.get("traceDataRef", "").removeprefix("#"))
        if target is not None and target not in seen and self._is_defined(target):
            first, last = element.get("from", "1"), element.get("to")
            if ":" in first + (last or "") or (_tag(target) == "traceView" and (last or first != "1")):
                raise InputError("a traceView selects part of a part. Export the traces themselves")
            part = slice(int(first) - 1, int(last) if last else None)
            if _tag(target) == "trace" and (last or first != "1"):
                yield Drawn(target, self._context_of(target), part)
            elif _tag(target) == "traceGroup":
                children += [child for child in target if _tag(child) in _INK][part]
            else:
                children.append(target)
        for child in children:
            yield from self._viewed(child, seen)

    def _is_defined(self, element: Element) -> bool:
        parent = self._parent.get(element)
        return parent is not None and (_tag(parent) == "definitions" or self._is_defined(parent))
