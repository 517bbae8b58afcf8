"""Faults of the picture that could pass for faults of the drawing."""

from collections.abc import Iterator

import numpy as np
import shapely

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Box, Points, xy
from cogdraw.page.ink.separate import Ink

#: Of 255. Faint pencil is twice as dark.
_SHOW_THROUGH = 42
CUT_OFF = Doubt("cut-off", "the picture's edge may cut off part of the drawing")


def too_faint(ink: Ink, drawing: Box) -> Iterator[Doubt]:
    left, top, right, bottom = (
        max(0, int(edge)) for edge in (drawing.left, drawing.top, drawing.right, drawing.bottom)
    )
    darkest = ink.strength[top : bottom + 1, left : right + 1].max(initial=0) / ink.gain
    if darkest < _SHOW_THROUGH:
        yield Doubt("faint", "the drawing is so faint that it may be showing through from another page")


def at_the_edge(ink: Ink, points: Points, within_px: float) -> bool:
    if ink.outline is not None:
        inside = shapely.Polygon(xy(ink.outline)).buffer(-within_px)
        return not shapely.contains_xy(inside, xy(points)).all()
    height, width = ink.strength.shape
    margins = np.array([points.real, points.imag, width - points.real, height - points.imag])
    return bool((margins < within_px).any())
