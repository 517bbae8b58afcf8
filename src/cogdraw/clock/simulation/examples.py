"""Training examples for the clock detector."""

import numpy as np
from numpy.random import Generator

from cogdraw.clock.reading.vocabulary import CLOCK, VALUES
from cogdraw.clock.simulation.drawing import Drawing, draw_clock
from cogdraw.clock.simulation.plan import random_plan
from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Box, Points
from cogdraw.page.detector.example import Answer, Example
from cogdraw.simulation import clutter, pen, render
from cogdraw.simulation.digits import Digits
from cogdraw.simulation.handwriting import Writer


def _surroundings(rng: Generator, writer: Writer) -> list[Points]:
    """What reaches into the corners of a clock's frame on a full page."""
    strokes = []
    if rng.random() < 0.1:
        corner = complex(*rng.choice([-1, 1], 2)) * rng.uniform(1.25, 1.5)
        strokes += [corner + 0.6 * stroke for stroke in clutter.anything(rng, writer)]
    while rng.random() < 0.06:
        edge = pen.turn(90 * rng.integers(4) + rng.normal(0, 2))
        strokes.append((np.array([-2, 2]) + 1j * rng.uniform(0.92, 1.15)) * edge)
    return strokes


def _scrawled_over(rng: Generator) -> list[Points]:
    """The marks of a severely disorganised clock, which are neither numerals nor hands."""
    places = rng.uniform(0.5, 1.1, 20) * np.exp(1j * rng.uniform(0, 7, 20))
    return [p + rng.uniform(0.04, 0.2) * clutter.scrawl(rng) for p in places[: int(rng.integers(2, 20))]]


def clock_example(rng: Generator, digits: Digits) -> Example:
    writer = Writer.random(rng, digits, rng.random())
    plan = random_plan(rng)
    is_clock = rng.random() > 0.05
    if is_clock:
        drawing = draw_clock(rng, plan, digits)
        is_clock = bool(drawing.rim) or len(drawing.numerals) >= 4
    if not is_clock:
        drawing = Drawing(clutter.anything(rng, writer), [], [], [], [], [])
    strokes = drawing.strokes + (_scrawled_over(rng) if rng.random() < 0.025 else [])

    quarter_turns = int(rng.integers(1, 4)) if rng.random() < (0.2 if plan.mostly_in_order else 0.05) else 0
    tilt = pen.turn(90 * quarter_turns + np.clip(rng.normal(0, 4 if rng.random() < 0.8 else 16), -40, 40))
    box = Box.around(np.concatenate(strokes) * tilt)
    fitted = Frame.around(box, CLOCK.side_px)
    zoom = pen.pick(rng, {rng.uniform(0.95, 1.05): 84, rng.uniform(0.7, 0.95): 11, rng.uniform(1.05, 1.3): 5})
    stretch = np.exp(rng.normal(0, 0.025))
    centre = box.centre + pen.scatter(rng, 0.012 * box.side)
    frame = Frame(centre, fitted.width * stretch / zoom, fitted.height / stretch / zoom, CLOCK.side_px)

    def seen(point: complex) -> complex:
        return complex(frame.to_view(point * tilt))

    def lines(paths: list[Points]) -> list[Points]:
        return [frame.to_view(path * tilt) for path in paths]

    pen_px = pen.pick(rng, {rng.uniform(1.2, 2.3): 60, rng.uniform(0.5, 1.2): 30, rng.uniform(2.3, 3.8): 10})
    if drawing.numerals:  # Nobody writes smaller than their pen allows.
        pen_px = min(pen_px, abs(drawing.numerals[0].upward) * CLOCK.side_px / frame.height / 5)
    ink = render.as_separated_ink(rng, lines(strokes + _surroundings(rng, writer)), CLOCK.side_px, pen_px)
    side = CLOCK.side_px
    if not is_clock and rng.random() < 0.35:
        text = render.printed_text(rng, side, rng.uniform(-20, 0.4 * side), side)
        ink = np.maximum(ink * (rng.random() < 0.4), np.rot90(text, quarter_turns))
    elif rng.random() < (0.4 if zoom < 0.9 else 0.03):
        text = render.printed_text(rng, side, -20, side * max(0.06, (1.1 - zoom) / 2))
        ink = np.maximum(ink, np.rot90(text, pen.pick(rng, {0: 5, 1: 1, 2: 3, 3: 1})))
    example = Example(CLOCK, full_strength(ink), whole={"is_clock": int(is_clock)})
    if len(drawing.numerals) >= 3:
        example.whole["quarter_turns"] = quarter_turns
    example.add_lines("rim", lines(drawing.rim))
    example.add_lines("spoke", lines(drawing.spokes))
    for numeral in drawing.numerals:
        place = seen(numeral.centre)
        upward = seen(numeral.centre + numeral.upward) - place
        traits: dict[str, Answer] = {"roman": int(numeral.roman), "upward": upward}
        # On an orderly ring the value could be guessed, and then a wrong numeral would go unnoticed.
        if not plan.mostly_in_order:
            traits["value"] = VALUES.index(numeral.value)
        # A view that lies askew is turned and read again, so its numerals need only be found.
        example.add_point("numeral", place, 4.0, **({} if quarter_turns else traits))
    for hand in drawing.hands:
        back = seen(hand.tail) - seen(hand.tip)
        example.add_point("tip", seen(hand.tip), 3.6, to_tail=back, arrow=int(hand.arrow))
        example.add_point("tail", seen(hand.tail))
    for point in drawing.written_times:
        example.add_point("written_time", seen(point), 6.0)
    return example
