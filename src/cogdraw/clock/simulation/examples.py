"""Training examples for the clock detector and for the close reader of marks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.clock.reading import vocabulary
from cogdraw.clock.reading.vocabulary import CLOCK, MANY_HANDS, MARK_SIDE_PX, MARK_SPAN, VALUES
from cogdraw.clock.simulation.drawing import Drawing, draw_clock
from cogdraw.clock.simulation.people import random_plan
from cogdraw.clock.simulation.plan import Plan
from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Box, Floats, Pixels, Points, bearing, signed
from cogdraw.page.detector.example import Answer, Example
from cogdraw.simulation import clutter, pen, render
from cogdraw.simulation.digits import Digits
from cogdraw.simulation.handwriting import Writer

#: Most rings are shuffled. On an orderly one a value could be guessed, and a wrong numeral would go unnoticed.
_SHUFFLED = 0.62
_SMALLEST_NUMERAL_PX = 4.5


@dataclass(frozen=True)
class Scene:
    """A drawing as separated ink, in a square picture that its frame just fills."""

    plan: Plan
    drawing: Drawing
    ink: Pixels
    #: From the drawing's points to the picture's, in units of the picture's side.
    seen: Callable[[Points], Points]
    quarter_turns: int

    @property
    def frame(self) -> Frame:
        side = len(self.ink)
        return Frame(side * (0.5 + 0.5j), side, side, CLOCK.side_px)

    def in_picture(self, points: list[complex]) -> Points:
        return self.seen(np.array(points, complex)) * len(self.ink)

    @property
    def is_clock(self) -> bool:
        return bool(self.drawing.rim) or len(self.drawing.numerals) >= 4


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


def _ink(rng: Generator, drawing: Drawing, around: list[Points], frame: Frame, tilt: complex) -> Pixels:
    side = frame.side_px
    strokes = drawing.strokes + around
    points = frame.to_view(np.concatenate(strokes) * tilt)
    ends = np.cumsum([len(stroke) for stroke in strokes]).tolist()
    lines = [points[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    widths = {rng.uniform(1.2, 2.3): 52, rng.uniform(0.5, 1.2): 33, rng.uniform(2.3, 4.2): 15}
    pen_px = pen.pick(rng, widths) * side / CLOCK.side_px
    if drawing.numerals:  # Nobody writes smaller than their pen allows.
        pen_px = min(pen_px, abs(drawing.numerals[0].upward) * side / frame.height / rng.uniform(5, 9))
    face, guides = len(drawing.rim), len(drawing.rim) + len(drawing.spokes)
    firm, lighter = lines[:face], []
    if rng.random() < 0.06:  # What was rubbed out, or shows through from the other side.
        middle, turn = side * (0.5 + 0.5j), pen.turn(rng.uniform(20, 340))
        ghosts = [(line - middle) * turn + middle for line in lines[guides:] if rng.random() < 0.3]
        lighter.append((ghosts, rng.uniform(0.04, 0.14)))
    for group, chance in ((lines[face:guides], 0.4), (lines[guides:], 0.15 if firm else 0)):
        if rng.random() < chance:
            lighter.append((group, rng.uniform(0.35, 0.8)))
        else:
            firm = firm + group
    return render.as_separated_ink(rng, firm, side, pen_px, lighter)


def clock_scene(rng: Generator, digits: Digits, plan: Plan | None = None) -> Scene:
    writer = Writer.random(rng, digits, rng.random())
    plan = plan or random_plan(rng, shuffled=rng.random() < _SHUFFLED)
    drawing = draw_clock(rng, plan, digits)
    is_clock = rng.random() > 0.05 and (bool(drawing.rim) or len(drawing.numerals) >= 4)
    if not is_clock:
        drawing = Drawing(clutter.anything(rng, writer))
    quarter_turns = int(rng.integers(1, 4)) if rng.random() < (0.15 if plan.mostly_in_order else 0.04) else 0
    tilt = pen.turn(90 * quarter_turns + np.clip(rng.normal(0, 4 if rng.random() < 0.8 else 16), -40, 40))
    box = Box.around(np.concatenate(drawing.strokes) * tilt)
    side = int(rng.integers(200, 360))
    fitted = Frame.around(box, side)
    zoom = pen.pick(
        rng, {rng.uniform(0.95, 1.05): 78, rng.uniform(0.7, 0.95): 13, rng.uniform(1.05, 1.35): 9}
    )
    stretch = np.exp(rng.normal(0, 0.03 if rng.random() < 0.8 else 0.12))
    centre = box.centre + pen.scatter(rng, 0.012 * box.side)
    frame = Frame(centre, fitted.width * stretch / zoom, fitted.height / stretch / zoom, side)

    ink = _ink(rng, drawing, _surroundings(rng, writer), frame, tilt)
    if not is_clock and rng.random() < 0.35:
        text = render.printed_text(rng, side, rng.uniform(-20, 0.4 * side), side)
        ink = np.maximum(ink * (rng.random() < 0.4), np.rot90(text, quarter_turns))
    elif rng.random() < (0.3 if zoom < 0.9 else 0.03):
        text = render.printed_text(rng, side, -20, side * max(0.06, (1.1 - zoom) / 2))
        ink = np.maximum(ink, np.rot90(text, pen.pick(rng, {0: 5, 1: 1, 2: 3, 3: 1})))
    if rng.random() < 0.26:
        small = rng.uniform(56, 76) if rng.random() < 0.55 else rng.uniform(76, 170)
        legible = _SMALLEST_NUMERAL_PX * frame.height / (plan.numeral_height or 1)
        ink = render.shrunk(rng, ink, int(max(small, min(legible, 170))))
    return Scene(plan, drawing, ink, lambda points: frame.to_view(points * tilt) / side, quarter_turns)


def whole_view(scene: Scene) -> Example:
    drawing, view = scene.drawing, scene.frame.view(scene.ink)
    example = Example(CLOCK, full_strength(view), whole={"is_clock": int(scene.is_clock)})
    known = scene.plan.script != "unknown"

    def seen(*points: complex) -> list[complex]:
        return list(scene.seen(np.array(points)) * CLOCK.side_px)

    if scene.is_clock:
        example.whole["hands"] = min(len(drawing.hands), MANY_HANDS)
        example.whole["unknown_script"] = int(not known and bool(drawing.numerals))
    if len(drawing.numerals) >= 3 and known:
        example.whole["quarter_turns"] = scene.quarter_turns
    lines = {"rim": drawing.rim, "spoke": drawing.spokes, "tick": drawing.ticks}
    for kind, strokes in (lines | {"hand": drawing.hand_strokes, "withdrawn": drawing.withdrawn}).items():
        example.add_lines(kind, [scene.seen(stroke) * CLOCK.side_px for stroke in strokes])
    for hand in drawing.hands:
        tip, tail = seen(hand.tip, hand.tail)
        example.add_point("tip", tip, 3.6, to_tail=tail - tip, arrow=int(hand.arrow))
        example.add_point("tail", tail)
    for numeral in drawing.numerals:
        place, top = seen(numeral.centre, numeral.centre + numeral.upward)
        traits: dict[str, Answer] = {"roman": int(numeral.roman), "upward": top - place}
        if known and not scene.plan.mostly_in_order:
            traits["value"] = VALUES.index(numeral.value)
        # A view that lies askew is turned and read again, so its numerals need only be found.
        example.add_point("numeral", place, 4.0, **({} if scene.quarter_turns else traits))
    for place in seen(*drawing.written_times):
        example.add_point("written_time", place, 7.0)
    return example


def clock_example(rng: Generator, digits: Digits) -> Example:
    return whole_view(clock_scene(rng, digits))


def _decoys(rng: Generator, drawing: Drawing, height: float) -> Points:
    """Places that may be taken for a numeral: other ink, a digit of a longer number, or between two numerals."""
    centres = np.array([numeral.centre for numeral in drawing.numerals])
    strokes = [drawing.strokes[index] for index in rng.integers(len(drawing.strokes), size=3)]
    places = [stroke.mean() if rng.random() < 0.5 else stroke[-1] for stroke in strokes]
    places += [stroke.mean() for stroke in drawing.ticks[:12] if rng.random() < 0.2]
    places += [hand.tip - 0.05 * (hand.tip - hand.tail) for hand in drawing.hands if rng.random() < 0.4]
    places += [place + rng.uniform(-1.5, 1.5) * height for place in drawing.written_times]
    for numeral in drawing.numerals:
        if rng.random() < (0.2 if numeral.value > 9 else 0.04):
            places.append(numeral.centre + 1j * numeral.upward * rng.choice([-1, 1]) * rng.uniform(0.42, 0.7))
    steps = np.diff(centres)
    between = (np.abs(steps) < 1.5 * height) & (rng.random(len(steps)) < 0.35)
    decoys = np.concatenate((places, (centres[:-1] + steps / 2)[between]))
    others = np.concatenate((centres, drawing.struck_numerals))
    return np.asarray(decoys[(np.abs(decoys[:, None] - others) > 0.4 * height).all(1)])


def close_views(rng: Generator, scene: Scene) -> list[tuple[Floats, int]]:
    """Marks as the close reader is shown them, a little off in place, size and turn, each with its class."""
    drawing, known = scene.drawing, scene.plan.script != "unknown"
    if not drawing.numerals or scene.quarter_turns or (known and scene.plan.mostly_in_order):
        return []
    height = float(np.median([abs(numeral.upward) for numeral in drawing.numerals]))
    marks = [(place, -1j * height, vocabulary.NO_NUMERAL) for place in _decoys(rng, drawing, height)]
    marks += [(place, -1j * height, vocabulary.STRUCK_OUT) for place in drawing.struck_numerals]
    marks += [
        (n.centre, n.upward, VALUES.index(n.value) if known else vocabulary.UNKNOWN_SCRIPT)
        for n in drawing.numerals
    ]
    views = []
    for place, upward, kind in marks:
        centre, top = scene.in_picture([place, place + upward])
        if not (0 < centre.real < len(scene.ink) and 0 < centre.imag < len(scene.ink)):
            continue
        size = abs(top - centre) * np.sqrt(height / abs(upward))
        turn_deg = float(signed(bearing(top - centre)))
        turn_deg = rng.normal(0, 6) - (
            turn_deg + rng.normal(0, 12) if abs(turn_deg) > rng.uniform(30, 70) else 0
        )
        span = MARK_SPAN * size * np.exp(rng.normal(0, 0.13))
        frame = Frame(centre + pen.scatter(rng, 0.085 * size), span, span, MARK_SIDE_PX, turn_deg)
        views.append((full_strength(frame.view(scene.ink)), kind))
    return views
