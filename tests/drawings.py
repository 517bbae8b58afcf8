"""Simulated drawings for the tests."""

import numpy as np
from PIL import Image

from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.plan import Plan
from cogdraw.simulation import paper
from cogdraw.simulation.digits import Digits

DIGITS = Digits()


def clock(seed=0, **changes):
    """A tidy clock at 11:10 as a grey array, with these changes to its plan."""
    return paper.cropped(draw_clock(np.random.default_rng(seed), Plan(**changes), DIGITS).strokes)


def save(array, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(array).save(path, **options)
    return path
