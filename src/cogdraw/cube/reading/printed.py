"""The printed model, of which only the place and the facing matter."""

import cv2
import numpy as np

from cogdraw.core.geometry import Box, Pixels, sixteenths
from cogdraw.cube.reading.parts import Model
from cogdraw.cube.wireframe import LINES, corners_of, receding_last
from cogdraw.page.ink.separate import MARK_LEVEL

#: As shares of the model's width: the room left around it, how far its outline may stray from six straight
#: sides, and how far two opposite sides may differ.
_ROOM, _STRAIGHT, _ALIKE = 0.06, 0.025, 0.03


def model_by_outline(ink: Pixels, box: Box) -> Model | None:
    """A true cube's outline is a hexagon whose opposite sides are its three steps. None if the mark's is not."""
    box = box.grown(_ROOM * box.side)
    left, top = max(0, int(box.left)), max(0, int(box.top))
    marked = (ink[top : int(box.bottom) + 1, left : int(box.right) + 1] > 2 * MARK_LEVEL).astype(np.uint8)
    edges = cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not edges:
        return None
    outline = cv2.approxPolyDP(cv2.convexHull(max(edges, key=cv2.contourArea)), _STRAIGHT * box.side, True)
    if len(outline) != 6:
        return None
    points = outline.astype(float).view(complex).ravel() + complex(left + 0.5, top + 0.5)
    sides = np.roll(points, -1) - points
    if np.abs(sides[:3] + sides[3:]).max() > _ALIKE * box.side + 1:
        return None
    steps = (sides[:3] - sides[3:]) / 2
    pen_px = cv2.countNonZero(marked) / (4 * float(np.abs(steps).sum()))
    # The outline runs along the outer edge of the lines.
    steps *= 1 - (pen_px - 1) / box.side
    return Model(receding_last(corners_of(*steps) + points.mean()), pen_px)


def without_model(ink: Pixels, model: Model) -> Pixels:
    paths = [sixteenths(ends) for ends in model.corners[LINES]]
    return cv2.polylines(ink.copy(), paths, False, 0, int(model.pen_px + 3), cv2.LINE_8, 4)
