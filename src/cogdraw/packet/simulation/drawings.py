"""The tests' printed models and people's attempts, from the perfect to the unrecognisable."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.people import random_plan
from cogdraw.clock.simulation.plan import dial
from cogdraw.core.geometry import Pixels, Points, heading
from cogdraw.cube.simulation import copies
from cogdraw.cube.wireframe import LINES, corners_of
from cogdraw.packet.simulation.lettering import any_font
from cogdraw.packet.simulation.sketch import Sketch, Stamp
from cogdraw.page.regions.vocabulary import Kind
from cogdraw.pentagons.simulation import shapes
from cogdraw.pentagons.simulation.drawing import Manner, draw_figure
from cogdraw.pentagons.simulation.examples import any_attempt
from cogdraw.simulation import clutter, pen
from cogdraw.simulation.digits import Digits
from cogdraw.simulation.handwriting import Writer
from cogdraw.trail.simulation.form import stamp
from cogdraw.trail.simulation.sheet import Sheet, random_sheet

RING = heading(np.linspace(0, 360, 91))
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")


def _askew(rng: Generator, strokes: Sequence[Points], spread_deg: float) -> list[Points]:
    tilt, stretch = pen.turn(rng.normal(0, spread_deg)), np.exp(rng.normal(0, 0.07))
    return [(stroke.real * stretch + 1j * stroke.imag) * tilt for stroke in strokes]


def _ticks(rng: Generator, count: int) -> list[Points]:
    length = rng.uniform(0.03, 0.09)
    places = heading(np.arange(count) * 360 / max(count, 1))
    return [place * np.array([1, 1 - length * (1.6 if n % 5 == 0 else 1)]) for n, place in enumerate(places)]


def printed_circle(rng: Generator) -> Sketch:
    dot = [0.012 * RING] if rng.random() < 0.3 else []
    return Sketch("circle", printed=[RING, *dot, *_ticks(rng, pen.pick(rng, {0: 8, 12: 1, 4: 0.4}))])


def _printed_clock(rng: Generator, hands: bool = True) -> Sketch:
    numerals: Pixels = np.zeros((360, 360), np.uint8)
    font, height, roman = any_font(rng), rng.uniform(0.08, 0.22), rng.random() < 0.1
    reach, every = rng.uniform(0.86, 0.96) - 0.8 * height, pen.pick(rng, {1: 12, 3: 1})
    for value in range(every, 13, every):
        text = _ROMAN[value - 1] if roman else str(value)
        stamp(numerals, font, text, 180 * (1 + 1j + reach * heading(30 * value)), 180 * height)
    lines = [RING, *_ticks(rng, pen.pick(rng, {0: 5, 12: 2, 60: 2})), rng.uniform(0.002, 0.03) * RING]
    lines += [RING * rng.uniform(1.02, 1.12)] if rng.random() < 0.2 else []
    bearings = (335, 60) if rng.random() < 0.6 else rng.uniform(0, 360, 2)
    style = pen.pick(rng, {"plain": 4, "arrow": 3, "thick": 3, "none": 0.5}) if hands else "none"
    for bearing, length in zip(bearings, (rng.uniform(0.35, 0.55), rng.uniform(0.6, 0.8)), strict=True):
        tip = heading(bearing) * length
        if style != "none":
            lines.append(np.array([0, tip]))
        if style == "arrow":
            lines.append(tip - heading(bearing + np.array([25, 0, -25])) * np.array([0.09, 0, 0.09]))
        if style == "thick":
            blunt = rng.integers(2)
            lines += [
                np.array([0, tip]) + 1j * tip * w * np.array([1, blunt]) for w in np.linspace(-0.03, 0.03, 7)
            ]
    return Sketch("clock", printed=lines, stamps=[Stamp(numerals, 0, 2)])


def _hands_on_a_printed_dial(rng: Generator) -> Sketch:
    hands = []
    for length in (rng.uniform(0.3, 0.6), rng.uniform(0.5, 0.85)):
        tip = length * heading(rng.uniform(0, 360))
        hands.append(pen.line(rng, pen.scatter(rng, 0.04), tip, rng.uniform(0.02, 0.06)))
        barbs = tip * (1 - rng.uniform(0.1, 0.3, 3) * np.array([pen.turn(30), 0, pen.turn(-30)]))
        hands += [barbs] if rng.random() < 0.6 else []
    return replace(_printed_clock(rng, hands=False), drawn=pen.warped(rng, hands, 0.015, 4))


def _gone_over(rng: Generator, strokes: Sequence[Points]) -> list[Points]:
    """Some people go over their lines again and again."""
    share = pen.pick(rng, {0.0: 17, 0.3: 2, 0.8: 1})
    again = [stroke for stroke in strokes for _ in range(2) if len(stroke) > 3 and rng.random() < share]
    return [*strokes, *(pen.retraced(rng, stroke, rng.uniform(0.01, 0.04)) for stroke in again)]


def _clock(rng: Generator, digits: Digits) -> Sketch:
    if rng.random() < 0.025:
        return _hands_on_a_printed_dial(rng)
    plan = random_plan(rng)
    impaired = rng.random() < 0.35
    if impaired:
        kept = rng.random(len(plan.numerals)) < pen.pick(rng, {0.0: 1, 0.3: 2, 0.6: 2, 1.0: 3})
        plan = replace(
            plan, mess=1.0, numerals=tuple(n for n, k in zip(plan.numerals, kept, strict=True) if k)
        )
    elif rng.random() < 0.3:
        plan = replace(plan, mess=rng.uniform(0, 0.3), numerals=dial(list(range(1, 13))))
    if rng.random() < 0.16 or (plan.face == "none" and len(plan.numerals) < 5):
        plan = replace(plan, face="printed" if rng.random() < 0.8 else "drawn")
    drawing = draw_clock(rng, plan, digits)
    inside = drawing.strokes[len(drawing.rim) :]
    if impaired:
        writer = Writer.random(rng, digits, 1.0)
        for _ in range(pen.pick(rng, {0: 3, 2: 3, 6: 3, 14: 2, 30: 1})):
            mark = [clutter.scrawl(rng)] if rng.random() < 0.6 else writer.write(rng, str(rng.integers(13)))
            place, size = rng.uniform(0.2, 1) * pen.turn(rng.uniform(0, 360)), rng.uniform(0.05, 0.4)
            inside += [place + size * stroke for stroke in mark]
    if plan.face == "printed":
        face = printed_circle(rng)
        return Sketch("clock", inside, face.printed) if len(inside) > 2 else face
    strokes = _gone_over(rng, [*drawing.rim, *inside])
    strokes = pen.warped(rng, strokes, rng.uniform(0, 0.09), 2.2) if impaired else strokes
    return Sketch("clock", _askew(rng, strokes, 4))


def _neat_pentagons(rng: Generator) -> Sketch:
    """Nearly as straight as print, from which they differ in little but that the two are not alike."""
    outlines = []
    for shape in any_attempt(rng, rng.uniform(0, 0.6)):
        corners = shape.vertices + [pen.scatter(rng, 0.04) for _ in shape.vertices]
        outline = pen.resample(np.append(corners, corners[0]), int(rng.integers(40, 200)))
        outlines += pen.warped(rng, [outline], rng.uniform(0.004, 0.02), rng.uniform(2, 5))
    return Sketch("pentagons", _askew(rng, outlines, pen.pick(rng, {10: 3, 90: 1})))


def _pentagons(rng: Generator) -> Sketch:
    if rng.random() < 0.3:
        return _neat_pentagons(rng)
    mess = float(rng.beta(1.3, 1.4))
    manner = Manner.random(rng, mess)
    figures = shapes.model(rng.random() < 0.5) if rng.random() < 0.12 else any_attempt(rng, mess)
    strokes = [stroke for shape in figures for stroke in draw_figure(rng, shape, manner).strokes]
    if rng.random() < 0.15:
        strokes = pen.warped(rng, strokes, rng.uniform(0.02, 0.1), 2)
    return Sketch("pentagons", _askew(rng, strokes, pen.pick(rng, {10: 3, 90: 1})))


def in_print(pair: Sequence[shapes.Shape]) -> Sketch:
    return Sketch("pentagons", printed=[np.append(shape.vertices, shape.vertices[0]) for shape in pair])


def _printed_pentagons(rng: Generator) -> Sketch:
    pair = shapes.model(rng.random() < 0.5)
    if rng.random() < 0.4:  # Forms differ in how the two are turned, and many a model is not regular.
        pentagon = shapes.irregular(rng, 5, rng.uniform(0, 0.3)) if rng.random() < 0.5 else shapes.regular(5)
        pair = shapes.pair(rng, pentagon, pentagon, "tips" if rng.random() < 0.7 else "tip-in-side", 0)
    return in_print(pair)


def _trail(rng: Generator, on_form: bool) -> Sketch:
    sheet = random_sheet(rng)
    if not on_form and sheet.strokes:
        return Sketch("trail", _askew(rng, sheet.strokes, 4))
    return on_its_form(sheet, 320)


def on_its_form(sheet: Sheet, side_px: int = 900) -> Sketch:
    form = cv2.bitwise_not(sheet.printed(side_px))
    left, top, width, height = cv2.boundingRect(form)
    centre = complex(left + width / 2, top + height / 2) / side_px
    cut = Stamp(form[top : top + height, left : left + width], centre, height / side_px)
    return Sketch("trail", sheet.strokes, stamps=[cut])


def scrawl(rng: Generator) -> Sketch:
    """An attempt that nobody could name."""
    way = pen.pick(rng, {"tangle": 4, "pieces": 3, "coil": 1.5, "shading": 1})
    if way == "tangle":
        strokes = [clutter.scrawl(rng) + pen.scatter(rng, 0.2) for _ in range(rng.integers(1, 5))]
    elif way == "pieces":
        sizes = rng.uniform(0.15, 0.7, rng.integers(3, 10))
        strokes = [size * clutter.scrawl(rng) + pen.scatter(rng, 0.35) for size in sizes]
    elif way == "coil":
        coil = pen.rounded(pen.loop(rng, 0, 1, rng.uniform(2.5, 7)))
        strokes = [coil * np.linspace(rng.uniform(0.1, 1), 1, len(coil)) + 0.3 * pen.drift(rng, len(coil), 2)]
    else:
        strokes = [pen.scribble(rng, pen.scatter(rng, 0.3), 1, int(rng.integers(6, 24))) for _ in range(2)]
    if rng.random() < 0.4:
        strokes = [pen.trembling(rng, stroke, rng.uniform(0.004, 0.02), 0.2) for stroke in strokes]
    return Sketch("scrawl", strokes)


def stray_numerals(rng: Generator, writer: Writer) -> Sketch:
    """All that is left of a clock: some numerals, in an arc, a column or no order."""
    count = int(rng.integers(3, 10))
    steps = np.arange(count)
    arc = rng.uniform(3, 6) * heading(rng.uniform(0, 360) + steps * rng.uniform(20, 35))
    layouts = arc, 1.6j * steps, np.array([pen.scatter(rng, 2.5) for _ in steps])
    places = layouts[rng.integers(3)] + [pen.scatter(rng, 0.3) for _ in steps]
    return Sketch("scrawl", [at + s for n, at in enumerate(places, 1) for s in writer.write(rng, str(n))])


def model(rng: Generator, kind: Kind) -> Sketch:
    """The printed figure to be copied."""
    if kind == "cube":
        back = rng.uniform(0.25, 0.7) * pen.turn(-rng.uniform(22, 60))
        other = list(corners_of(rng.uniform(0.9, 1.25), -1j, back)[LINES])
        return Sketch("cube", printed=copies.model(rng) if rng.random() < 0.6 else other)
    return _printed_clock(rng) if kind == "clock" else _printed_pentagons(rng)


def attempt(rng: Generator, kind: Kind, digits: Digits, on_form: bool = True) -> Sketch:
    if kind == "clock":
        return _clock(rng, digits)
    if kind == "pentagons":
        return _pentagons(rng)
    if kind == "trail":
        return _trail(rng, on_form)
    copy = copies.any_copy(rng)
    # Some people draw it standing on an edge.
    lean = rng.uniform(0.1, 0.5) if rng.random() < 0.15 else 0
    strokes = [stroke + 1j * lean * stroke.real for stroke in copy.strokes]
    return Sketch("scrawl" if copy.kind == "scrawl" else "cube", _askew(rng, strokes, 5))


def closing_in(rng: Generator, printed: Sketch, drawn: Sketch) -> Sketch:
    """A copy that is drawn on its model."""
    place = printed.box.grown(rng.uniform(-0.1, 0.1) * printed.box.side)
    shift = pen.turn(rng.uniform(0, 360)) * rng.uniform(0.15, 0.6) * min(place.width, place.height)
    return replace(printed, drawn=drawn.fitted(place).moved(1, shift).drawn)


def crossed_out(rng: Generator, sketch: Sketch) -> Sketch:
    way = pen.pick(rng, {"cross": 5, "strike": 1.2, "strikes": 1.5, "scribble": 3})
    if way == "scribble":
        strokes = [pen.scribble(rng, 0, rng.uniform(0.8, 1.2), int(rng.integers(6, 22)))]
        strokes = [pen.rounded(strokes[0])] if rng.random() < 0.4 else strokes
    else:
        slant = rng.choice([-1, 1]) * rng.uniform(30, 60)
        count = {"cross": 2, "strike": 1, "strikes": int(rng.integers(2, 5))}[way]
        strokes = []
        for index in range(count):
            along = pen.turn((-slant if way == "cross" and index else slant) + rng.normal(0, 5))
            aside = 0.3j * along * (index - (count - 1) / 2) if way == "strikes" else pen.scatter(rng, 0.08)
            start, end = rng.uniform(1.08, 1.6, 2)
            strokes.append(pen.line(rng, aside - start * along, aside + end * along, rng.uniform(0, 0.025)))
    box = sketch.box
    return replace(
        sketch, crossing=[box.centre + (s.real * box.width + 1j * s.imag * box.height) / 2 for s in strokes]
    )
