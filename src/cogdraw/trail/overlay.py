"""The marks that show what was read in a trail."""

from collections.abc import Iterator

import numpy as np

from cogdraw.core.fault import Faults
from cogdraw.core.geometry import Pixels, Points, heading
from cogdraw.core.picture import Dot, Label, Line, Mark, Panel, Picture
from cogdraw.trail.order import LABELS, RIGHT_LINKS
from cogdraw.trail.reading.parts import Parts, Reading

LEGEND = {
    "outline": "circle, with its label as read",
    "right": "right link",
    "wrong": "fault; a dashed link is missing",
    "doubt": "stray line, or a place to check",
}
_RING = heading(np.linspace(0, 360, 33))
_FAULT_LABELS = {
    "wrong-link": "{}",
    "missing-link": "no {}",
    "closed": "E to 1",
    "crossing": "crossing",
    "miss": "misses {}",
    "gap": "gap",
}


def _line_marks(reading: Reading) -> Iterator[Mark]:
    for join in reading.joins:
        yield Line(join.points, "right" if join.circles in RIGHT_LINKS else "wrong")
    drawn = {join.circles for join in reading.joins}
    for link in RIGHT_LINKS:
        if drawn and link not in drawn:
            start, end = reading.centres[list(link)]
            step = (end - start) / abs(end - start) * reading.radius_px
            yield Line(np.array([start + step, end - step]), "wrong", dashed=True)
    yield Dot(reading.stray, "doubt", 2)


def picture(grey: Pixels, parts: Parts, faults: Faults = ()) -> Picture:
    radius = parts.radius_px
    shown: list[Points] = [centre + radius * _RING for centre in parts.centres]
    marks: list[Mark] = [Line(ring, "outline") for ring in shown]
    if parts.reading is not None:
        marks += _line_marks(parts.reading)
        shown += [join.points for join in parts.reading.joins]
    beside = 1.3 * radius * heading(45 - parts.turn_deg)
    for centre, label in zip(parts.centres, parts.labels, strict=True):
        marks.append(Label(centre + beside, LABELS[label], "outline"))
    places: list[complex] = []
    for fault in faults:
        if fault.place is not None:
            # A wrong link often crosses another, and then their labels go on opposite sides.
            crowded = any(abs(fault.place - other) < 3 * radius for other in places)
            at = fault.place + 0.8 * radius * heading((0 if crowded else 180) - parts.turn_deg)
            marks.append(Dot(np.array([fault.place]), "wrong"))
            marks.append(Label(at, _FAULT_LABELS[fault.code].format(fault.what), "wrong"))
            places.append(fault.place)
    return Picture(grey, [np.concatenate(shown)], [Panel(marks=tuple(marks))], parts.turn_deg)
