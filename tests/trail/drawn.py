"""Trails for the tests, on one layout. Places are in radii of a circle."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from cogdraw.simulation import pen
from cogdraw.trail.order import LABELS
from cogdraw.trail.simulation.form import Form, bundled_fonts
from cogdraw.trail.simulation.sheet import Sheet

ACROSS = 24
PLACES = [
    10 + 10j,
    4 + 4j,
    13 + 3.5j,
    20 + 5j,
    15.5 + 10j,
    20.5 + 14j,
    17 + 20j,
    11 + 15.5j,
    5 + 20j,
    4 + 11j,
]
AT = dict(zip(LABELS, PLACES, strict=True))
FORM = Form(np.array(PLACES) / ACROSS, 1 / ACROSS, bundled_fonts()[0])


def trail(*strokes, side_px=600, **form):
    """Each stroke goes through some places, which may be given by their labels."""
    rng = np.random.default_rng(0)
    corners = [np.array([AT.get(place, place) for place in stroke]) for stroke in strokes]
    lines = [pen.line(rng, a, b, 0.01) / ACROSS for each in corners for a, b in pairwise(each)]
    return Sheet(replace(FORM, **form), "right", [], lines).picture(side_px, side_px / 200)


def short_of(label, towards, radii):
    """The place that far from a circle's edge, on the way to another."""
    step = AT[towards] - AT[label]
    return AT[label] + step / abs(step) * (1 + radii)
