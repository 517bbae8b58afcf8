"""Whole sheets with a simulated drawing, and how far cleaning them falls short."""

from functools import cache

import cv2
import numpy as np

from cogdraw.page.cleaning.clean import clean
from cogdraw.page.formats.raster import page_of_array
from cogdraw.pentagons.simulation import gallery
from cogdraw.simulation import paper
from tests.drawings import clock
from validation.spoiling import sheet_of


def pentagons(seed=0):
    rng = np.random.default_rng(seed)
    return paper.cropped(gallery.strokes_of(rng, gallery.pair(rng)), pen_px=4)


@cache
def clock_sheet(seed=0):
    return sheet_of(np.random.default_rng(seed), clock(seed), pentagons(seed))


@cache
def pentagons_sheet(seed=0):
    return sheet_of(np.random.default_rng(seed), pentagons(seed), pentagons(seed + 1))


def cleaned(array):
    return clean(page_of_array(array))


def stray_and_lost(spoilt, original):
    """The ink that is left though it is not the drawing's, and the drawing's that is gone, as shares of that."""
    drawn = 255 - (original if original.ndim == 2 else original.min(2))
    ink = cv2.resize(cleaned(spoilt).ink.strength, drawn.shape[::-1])
    near = np.ones((5, 5), np.uint8)
    stray = (ink > 25) & (cv2.dilate(drawn, near) < 25)
    lost = (drawn > 0.5 * drawn.max()) & (cv2.dilate(ink, near[:3, :3]) < 40)
    return np.array([stray.sum(), lost.sum()]) / (drawn > 0.25 * drawn.max()).sum()
