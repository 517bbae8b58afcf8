"""Simulated pages of forms, with chosen things in chosen places."""

import numpy as np

from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.plan import Plan
from cogdraw.core.geometry import Box
from cogdraw.core.page import Page
from cogdraw.packet.simulation import drawings
from cogdraw.packet.simulation.forms import Form
from cogdraw.packet.simulation.sheet import Sheet
from cogdraw.packet.simulation.sketch import Sketch
from cogdraw.pentagons.simulation import shapes
from cogdraw.pentagons.simulation.drawing import Manner, draw_figure
from cogdraw.simulation.handwriting import Writer
from tests.drawings import DIGITS

TOP, TOP_LEFT, TOP_RIGHT = Box(330, 150, 730, 550), Box(90, 150, 490, 550), Box(570, 150, 970, 550)
LOW_LEFT, LOW_RIGHT = Box(90, 950, 490, 1350), Box(570, 950, 970, 1350)
LOWER_HALF = Box(60, 750, 1000, 1420)


def rng(seed=0):
    return np.random.default_rng(seed)


def clock(seed=0, **changes):
    return Sketch("clock", draw_clock(rng(seed), Plan(**{"mess": 0.3} | changes), DIGITS).strokes)


def pentagons(seed=0):
    manner, chance = Manner(bow=0.025, rounding=0.05, overshoot=0.05, gap=0.02), rng(seed)
    return Sketch(
        "pentagons", [s for shape in shapes.model() for s in draw_figure(chance, shape, manner).strokes]
    )


def model(kind, seed=0):
    return drawings.model(rng(seed), kind)


def page(*placed, seed=0):
    """A4 with a heading. Each of `placed` is a sketch or a kind of cell, with its box."""
    chance = rng(seed)
    sheet = Sheet(chance, 1060, 1500, 2.6)
    sheet.pen_level = sheet.print_level = 255
    form = Form(sheet, Writer.random(chance, DIGITS, 0.4), 22)
    form.text(Box(60, 50, 1000, 90))
    for thing, box in placed:
        if isinstance(thing, Sketch):
            form.sheet.add(thing.fitted(box))
        else:
            form.cell(thing, box)
    return Page(form.sheet.grey)
