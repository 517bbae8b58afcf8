"""A plan drawn out as strokes, with the truth about each part."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from cogdraw.clock.simulation import face
from cogdraw.clock.simulation.hands import DrawnHand, draw_hands, struck_out_hand
from cogdraw.clock.simulation.numerals import DrawnNumeral, numeral, struck_out, time_in_figures, writer_for
from cogdraw.clock.simulation.plan import Plan
from cogdraw.core.geometry import Points, heading
from cogdraw.simulation import clutter, pen
from cogdraw.simulation.digits import Digits
from cogdraw.simulation.handwriting import Writer


@dataclass(frozen=True)
class Drawing:
    """A clock around the origin, with a radius of about 1. The face's strokes come first, and then the spokes."""

    strokes: list[Points]
    rim: list[Points] = field(default_factory=list)
    spokes: list[Points] = field(default_factory=list)
    ticks: list[Points] = field(default_factory=list)
    numerals: list[DrawnNumeral] = field(default_factory=list)
    hands: list[DrawnHand] = field(default_factory=list)
    #: The ink of the hands, with their heads and their hub.
    hand_strokes: list[Points] = field(default_factory=list)
    written_times: list[complex] = field(default_factory=list)
    #: Numerals and hands that were struck out, and a face that was given up.
    withdrawn: list[Points] = field(default_factory=list)
    struck_numerals: list[complex] = field(default_factory=list)


def _strays(rng: Generator, mess: float) -> list[Points]:
    """Dots and dashes where the pen rested or slipped."""
    strokes = []
    while rng.random() < 0.55 * mess:
        place = complex(*rng.uniform(-0.9, 0.9, 2))
        reach = pen.pick(rng, {0.008: 5, 0.03: 4, 0.1: 1})
        strokes.append(
            place + reach * clutter.scrawl(rng)[:6]
            if reach < 0.1
            else pen.line(rng, place, place + rng.uniform(0.05, 0.3) * pen.turn(rng.normal(0, 25)), 0.12, 8)
        )
    return strokes


def _scrawls(rng: Generator) -> list[Points]:
    """The marks of a severely disorganised clock, which are neither numerals nor hands."""
    places = rng.uniform(0.4, 1.1, 20) * np.exp(1j * rng.uniform(0, 7, 20))
    return [p + rng.uniform(0.04, 0.2) * clutter.scrawl(rng) for p in places[: int(rng.integers(2, 20))]]


def _size_and_reach(rng: Generator, plan: Plan) -> tuple[float, float]:
    """The numerals' height, and the radius of their ring."""
    mess = plan.mess
    height = rng.uniform(0.16, 0.24 + 0.13 * mess) if rng.random() > 0.2 * mess else rng.uniform(0.08, 0.15)
    height = plan.numeral_height or height
    if plan.roman or len(plan.numerals) > 14:
        height = min(height, 0.19)
    reach = 1 - height * rng.uniform(0.7 - 0.45 * mess, 1.1) - rng.uniform(0, 0.03 + 0.08 * mess)
    if plan.outside:
        reach = 1 + height * rng.uniform(0.75, 1.2)
    elif "far outside" in plan.quirks:
        reach = 1 + height + rng.uniform(0.05, 0.35)
    elif "on the rim" in plan.quirks:
        reach = 1 + height * rng.uniform(-0.4, 0.4)
    elif "far inside" in plan.quirks or (plan.ticks and "long ticks" in plan.quirks):
        reach, height = min(reach, rng.uniform(0.52, 0.72)), min(height, 0.22)
    return height, reach


def _write_ring(
    rng: Generator, plan: Plan, writer: Writer, places: list[complex], height: float, drawing: Drawing
) -> None:
    if (
        "squeezed" in plan.quirks and len(places) > 2
    ):  # A numeral or two pushed up against a neighbour or the rim.
        for index in rng.integers(1, len(places), size=rng.integers(1, 5)):
            apart = places[index] - places[index - 1]
            if rng.random() < 0.35:
                places[index] *= 1 + height * rng.uniform(0.3, 0.8)
            elif abs(apart) > height:
                places[index] = places[index - 1] + apart / abs(apart) * height * rng.uniform(0.8, 1.1)
    for planned, centre in zip(plan.numerals, places, strict=True):
        # Side by side, numerals can stand closer than one above the other.
        steps = (centre - other.centre for other in drawing.numerals)
        if any(abs(s) < 0.13 or abs(complex(1.25 * s.real, s.imag)) < 0.8 * height for s in steps):
            continue
        if rng.random() < (0.2 if "struck out" in plan.quirks else 0.02 * plan.mess**2):
            aside = centre * (1 - height * rng.uniform(1.1, 1.5)) + pen.scatter(rng, 0.04)
            aside, centre = (aside, centre) if rng.random() < 0.5 else (centre, aside)
            struck = struck_out(rng, writer, aside, height)
            drawing.strokes.extend(struck)
            drawing.withdrawn.extend(struck)
            drawing.struck_numerals.append(aside)
        written, drawn = numeral(rng, plan, planned, writer, centre, height)
        drawing.strokes.extend(written)
        drawing.numerals.append(drawn)


def _write_time(rng: Generator, plan: Plan, writer: Writer, height: float, drawing: Drawing) -> None:
    place, height = complex(rng.normal(0, 0.08), 0.3 if plan.hands else rng.normal(0, 0.2)), min(height, 0.22)
    freely = "time anywhere" in plan.quirks
    if freely:
        height = rng.uniform(0.12, 0.45 if len(plan.numerals) < 4 else 0.28)
        place += pen.scatter(rng, 0.1)
        if rng.random() < 0.15:
            place = heading(rng.uniform(0, 360)) * (1.25 + height)
    drawing.written_times.append(place)
    drawing.strokes.extend(place + height * stroke for stroke in time_in_figures(rng, writer, freely))


def draw_clock(rng: Generator, plan: Plan, digits: Digits) -> Drawing:
    mess = plan.mess
    writer = writer_for(rng, plan, digits)
    rim, track = face.outlines(rng, plan.face, mess)
    height, reach = _size_and_reach(rng, plan)
    shift = pen.scatter(rng, 0.035 * mess)
    rim_strokes, spokes = face.rim_strokes(rng, rim, plan), face.spokes(rng, rim, plan)
    strokes = [*rim_strokes, *spokes, *_strays(rng, mess)]
    drawing = Drawing(strokes, rim_strokes, spokes)

    places = [complex(track.at(n.bearing_deg) * reach * n.reach + shift) for n in plan.numerals]
    _write_ring(rng, plan, writer, places, height, drawing)
    if plan.ticks:
        beside = plan.ticks == 12 and len(plan.numerals) >= 10
        along = [n.bearing_deg for n in plan.numerals] if beside else np.linspace(0, 360, plan.ticks + 1)[1:]
        drawing.ticks.extend(face.ticks(rng, rim, np.array(along), plan))
        strokes += drawing.ticks

    hub = shift + pen.scatter(rng, 0.02 + 0.08 * mess)
    if "hands off centre" in plan.quirks:
        hub += (pen.scatter(rng, 0.14) - 0.2j) * min(reach, 0.9)
    tips = [hub + (track.at(h.bearing_deg) * min(reach, 0.9) + shift - hub) * h.length for h in plan.hands]
    hand_strokes, hands = draw_hands(rng, hub, tips, plan)
    drawing.hands.extend(hands)
    drawing.hand_strokes.extend(hand_strokes)
    strokes += hand_strokes

    withdrawn = struck_out_hand(rng, hub, mess) if "struck-out hand" in plan.quirks else []
    if "abandoned circle" in plan.quirks and rim_strokes:
        withdrawn.append(face.abandoned_circle(rng))
    drawing.withdrawn.extend(withdrawn)
    strokes += withdrawn
    if "scrawled" in plan.quirks:
        strokes += _scrawls(rng)
    if plan.time_written:
        _write_time(rng, plan, writer, height, drawing)
    if rng.random() < 0.2 * (mess - 0.15):
        amplitude, wavelength = rng.uniform(0.003, 0.011), rng.uniform(0.05, 0.15)
        steady = len(rim_strokes) if plan.face == "printed" else 0
        strokes[steady:] = [pen.trembling(rng, s, amplitude, wavelength) for s in strokes[steady:]]
    return drawing
