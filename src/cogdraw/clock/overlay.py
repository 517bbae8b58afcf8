"""The marks that show what was read on a clock."""

from collections.abc import Iterator

import numpy as np

from cogdraw.clock.faults import ClockFaults
from cogdraw.clock.reading.face import before_gaps
from cogdraw.clock.reading.measures import Measures, place_of
from cogdraw.clock.reading.parts import Face
from cogdraw.clock.reading.reader import Reading
from cogdraw.clock.rubrics.error_types import error_types
from cogdraw.core.geometry import bearing, heading, signed
from cogdraw.core.picture import Dot, Label, Line, Mark, Role, moved

LEGEND = {
    "outline": "face",
    "right": "numeral in sequence",
    "part": "hand",
    "wrong": "fault",
    "doubt": "uncertain",
}
_CIRCLE = heading(np.linspace(0, 360, 25))
_GAP_DEG = 9


def _face(face: Face, role: Role) -> Iterator[Mark]:
    closed = np.append(face.outline, face.outline[0])
    gaps = before_gaps(face, _GAP_DEG)
    yield from (Line(arc, role) for arc in np.split(closed, gaps + 1) if len(arc) > 1)
    yield from (Line(closed[gap : gap + 2], role, dashed=True) for gap in gaps)


def _eighths(measures: Measures) -> Iterator[Mark]:
    """The lines that Manos and Wu lay over the face, starting from the person's 12."""
    twelves = [bearing(numeral.centre) for numeral in measures.parts.numerals if numeral.value == 12]
    start = min(twelves, key=lambda at: abs(signed(at)), default=0)
    yield from (
        Line(heading(start + turn) * np.array([-1, 1]), "outline", dashed=True) for turn in (0, 45, 90, 135)
    )


def _on_dial(reading: Reading, measures: Measures, faults: ClockFaults, eighths: bool) -> Iterator[Mark]:
    parts = reading.parts
    if parts.face is not None:
        yield from _face(parts.face, "wrong" if faults.face.flawed else "outline")
    wrong_hands = faults.hands.miscounted + faults.hands.time_wrong + faults.hands.lengths_reversed
    for hand in parts.hands:
        role: Role = "wrong" if wrong_hands else "part"
        yield from (Line(np.array([hand.tail, hand.tip]), role), Dot(np.array([hand.tip]), role))
    if eighths:
        yield from _eighths(measures)
    for numeral in parts.numerals:
        role = "right" if numeral.in_sequence and not parts.anticlockwise else "wrong"
        radius = 0.62 * numeral.height + 0.02
        yield Line(numeral.centre + radius * _CIRCLE, role, dashed=numeral.legibility < 0.5)
        # Outward, where it hides the rim and not the hands.
        outward = numeral.centre / max(abs(numeral.centre), 1e-6)
        yield Label(numeral.centre + outward * (radius + 0.05), str(numeral.value), role)
    for value in measures.numerals.unfilled if not faults.numerals.no_ordered_ring else ():
        if (place := place_of(value, parts)) is None:
            continue
        taken = any(abs(place - numeral.centre) < numeral.height + 0.08 for numeral in parts.numerals)
        yield Label(place * (0.68 if taken else 1), f"no {value}", "wrong")
    # One under another inside the ring of numerals, where there is room.
    for index, error in enumerate(error_types(faults)):
        yield Label(0.3j + 0.16j * index, error.code, "wrong")
    if parts.written_time is not None:
        yield Label(parts.written_time - 0.25j, "time written out", "doubt" if parts.hands else "wrong")


def marks(reading: Reading, measures: Measures, faults: ClockFaults, eighths: bool) -> tuple[Mark, ...]:
    """In the page's pixels."""
    centre, unit = reading.placement.centre, reading.placement.unit
    return tuple(moved(mark, centre, unit) for mark in _on_dial(reading, measures, faults, eighths))
