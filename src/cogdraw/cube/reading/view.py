"""One figure's ink at a set size, with the direction in which the pen ran at each point."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Box, Floats, Indices, Pixels, Points

SIDE_PX = 136
#: The view is this much wider than the figure, so that a form's line is seen to run on past it.
_ROOM = 1.16
#: Of the figure's own full strength. One line of a drawing is often much fainter than the rest.
_FAINTEST = 0.16
_APART_PX, _SPECK_PX = 7, 30
#: Distances to the ink are kept for cells of two pixels each way, which is close enough and quicker.
_CELLS = SIDE_PX // 2
_DIRECTIONS = 12
#: Ink counts for a line that runs within this angle of it.
_ALONG_DEG = 27


@dataclass(frozen=True)
class View:
    frame: Frame
    #: From 0 to 1.
    strength: Floats
    #: How wide a stroke looks, and how wide a black one with as much ink would be.
    pen_px: float
    ink_width_px: float
    #: The middle of every stroke, pixel by pixel, and the stroke's direction there as a unit step.
    points: Points
    directions: Points
    #: At each point, how sharply the stroke turns, branches or ends.
    bends: Floats
    #: For each of `_DIRECTIONS`, how far every cell is from a stroke that runs that way.
    _distances: Pixels

    def evenly(self, count: int) -> Indices:
        """Which points to take for an even sample of the ink. They are stored row by row, so a set stride could miss a line."""
        return np.resize(np.argsort((self.points.real * 0.7549 + self.points.imag * 0.5698) % 1), count)

    def has_ink_at(self, points: Points) -> NDArray[np.bool_]:
        """Whether there is ink at each point, or a pixel from it."""
        return np.asarray(cv2.dilate(self.strength, np.ones((3, 3), np.uint8))[pixels_of(points)] > _FAINTEST)

    def cells_away(self, points: Points, steps: Points) -> Pixels:
        """How many cells each point is from a stroke that runs along its step. The two arrays are broadcast."""
        rows, columns = pixels_of(points)
        cells = (_sector(steps) * _CELLS + (rows >> 1)) * _CELLS + (columns >> 1)
        return np.asarray(self._distances.take(cells))


def pixels_of(points: Points) -> tuple[Indices, Indices]:
    rows, columns = (np.clip(axis.astype(np.intp), 0, SIDE_PX - 1) for axis in (points.imag, points.real))
    return rows, columns


def _sector(steps: Points) -> Indices:
    return np.asarray(np.rint(np.angle(steps) * (_DIRECTIONS / np.pi)), np.intp) % _DIRECTIONS


def _without_specks(strength: Floats) -> Floats:
    """Dots, letters and ticks that stand apart are no part of a cube."""
    joined = cv2.dilate((strength > _FAINTEST).astype(np.uint8), np.ones((_APART_PX, _APART_PX), np.uint8))
    for edge in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if max(cv2.boundingRect(edge)[2:]) < _SPECK_PX:
            cv2.drawContours(strength, [edge], 0, 0, cv2.FILLED)
    return strength


def _stroke_middles(strength: Floats) -> tuple[Indices, Indices, Points]:
    """The rows and columns where the ink is at least as strong as on both sides, and the exact middles there."""
    smooth = cv2.GaussianBlur(strength, (5, 5), 0.9)
    across, down = (cv2.dilate(smooth, np.ones(shape, np.uint8)) for shape in ((1, 3), (3, 1)))
    at = rows, columns = np.nonzero((smooth >= np.minimum(across, down)) & (strength > _FAINTEST))
    uphill = cv2.Sobel(smooth, -1, 1, 0, ksize=1)[at] + 1j * cv2.Sobel(smooth, -1, 0, 1, ksize=1)[at]
    middles = columns + 0.5 + 1j * (rows + 0.5) + 0.9 * uphill / np.maximum(smooth[at], np.abs(uphill))
    return rows, columns, middles.astype(np.complex64)


def _angles_and_bends(strength: Floats, rows: Indices, columns: Indices) -> tuple[Floats, Floats]:
    """The structure tensor's direction, in radians, and its lesser eigenvalue, which is 0 on a straight stroke."""
    even = cv2.GaussianBlur(np.minimum(strength, 3 * _FAINTEST), (3, 3), 0.8)
    right, down = cv2.Scharr(even, -1, 1, 0), cv2.Scharr(even, -1, 0, 1)
    flat, steep, mixed = (
        cv2.GaussianBlur(part, (9, 9), 2)[rows, columns]
        for part in (down * down, right * right, right * down)
    )
    doubled = flat - steep - 2j * mixed
    return np.angle(doubled) / 2, flat + steep - np.abs(doubled)


def view_of(ink: Pixels, box: Box) -> View:
    side = max(box.side, 1) * _ROOM
    frame = Frame(box.centre, side, side, SIDE_PX)
    seen = frame.view(ink)
    strength = _without_specks(full_strength(seen))
    rows, columns, points = _stroke_middles(strength)
    angles, bends = _angles_and_bends(strength, rows, columns)
    sectors = np.arange(_DIRECTIONS, dtype=np.float32)[:, None] * np.pi / _DIRECTIONS
    sector, point = np.nonzero(np.abs(np.cos(angles - sectors)) > np.cos(np.radians(_ALONG_DEG)))
    bare = np.ones((_DIRECTIONS, _CELLS, _CELLS), np.uint8)
    bare[sector, rows[point] // 2, columns[point] // 2] = 0
    distances = np.stack([cv2.distanceTransform(layer, cv2.DIST_L1, 3, dstType=cv2.CV_8U) for layer in bare])
    marked, length_px = seen[strength > _FAINTEST], max(len(points), 1)
    widths = len(marked) / length_px, float(marked.sum()) / 255 / length_px
    return View(frame, strength, *widths, points, np.exp(1j * angles).astype(np.complex64), bends, distances)
