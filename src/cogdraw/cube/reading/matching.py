"""Where the cube's eight corners may be. A beam search joins the ink's corners, one at a time, into a box.

It assumes no direction or facing, and a corner that was never drawn is put where the others imply.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from cogdraw.core.geometry import Floats, Indices, Points, xy
from cogdraw.cube.reading.view import SIDE_PX, View, pixels_of
from cogdraw.cube.wireframe import LINES

Bits = NDArray[np.uint64]

_CANDIDATES = 24
#: Of the sharpest bend. Fainter ones are mere wobbles, which would crowd the beam.
_BLUNTEST = 0.12
#: A narrow beam finds most cubes. The wide one is for a figure in which that leaves this much unexplained.
_NARROW_BEAM, _WIDE_BEAM, _UNEXPLAINED = 32, 160, 0.19
_FINALISTS = 32
#: At most this many boxes are handed on: those that gain nearly as much as the best, and differ from it.
_READINGS, _RIVAL_WITHIN_PX, _ALIKE_PX = 3, 40, 7
#: A line is tried straight and bowed either way, at these places along it.
_ALONG = np.linspace(0.06, 0.94, 14)
_CHORDS = (_ALONG + 1j * np.array([[0], [0.05], [-0.05]]) * np.sin(np.pi * _ALONG)).astype(np.complex64)
#: How well ink supports a line that passes it at each distance, in the view's cells.
_SUPPORT = np.exp(-0.5 * (np.arange(256, dtype=np.float32) / 1.5) ** 2)
#: The ink is sampled at this many points, each of which stands for about this length of a cube's line.
_SAMPLE, _POINT_PX = 192, 4
#: The bare length charged for a line to an undrawn corner.
_UNDRAWN_PX = 0.45 * SIDE_PX
#: What a line loses for each pixel of its length that has no ink.
_BARE_COST = 0.7
#: What a corner loses for each pixel that it lies from where a parallelogram would have it.
_SKEW_COST = 1.0
_SHORTEST_PX = 0.06 * SIDE_PX
#: The sine of the least angle between two sets of lines.
_FLATTEST = 0.25
#: After the first line, each corner in turn with the corners already placed to which it is joined.
_ORDER = ((2, [0]), (3, [1, 2]), (4, [0]), (5, [1, 4]), (6, [2, 4]), (7, [3, 5, 6]))


def _candidates(view: View) -> Points:
    """The corners of the outline, however blunt, and the sharpest bends, junctions and ends of strokes."""
    rows, columns = pixels_of(view.points)
    bends = np.zeros_like(view.strength)
    np.maximum.at(bends, (rows, columns), view.bends)
    peaks = np.flatnonzero(view.bends >= cv2.dilate(bends, np.ones((7, 7), np.uint8))[rows, columns])
    peaks = peaks[view.bends[peaks] > _BLUNTEST * view.bends.max()]
    sharpest = view.points[peaks[np.argsort(-view.bends[peaks])[:_CANDIDATES]]]
    outline = cv2.approxPolyDP(cv2.convexHull(xy(view.points)), 2, True).view(np.complex64).ravel()
    points = np.append(sharpest, outline)
    return np.asarray(points[~np.tril(np.abs(points[:, None] - points) < 3.5, -1).any(1)])


def _bare_lengths(view: View, starts: Points, steps: Points) -> Floats:
    starts, steps = starts[:, None, None], steps[:, None, None]
    inked = _SUPPORT.take(view.cells_away(starts + steps * _CHORDS, steps)).mean(2).max(1)
    return np.asarray(np.abs(steps.ravel()) * (1 - inked))


def _explained(view: View, starts: Points, steps: Points) -> Bits:
    """Which of a sample of the ink's points each line runs along, as a bit for each point."""
    sample = view.evenly(_SAMPLE)
    lengths = np.abs(steps)[:, None]
    backward = steps.conj()[:, None] / lengths
    offsets = (view.points[sample] - (starts + steps / 2)[:, None]) * backward
    near = (np.abs(offsets.real) < lengths / 2 + 1) & (np.abs(offsets.imag) < 2 + 0.035 * lengths)
    parallel = np.abs(xy(backward.conj()) @ xy(view.directions[sample]).T) > 0.85
    return np.packbits(near & parallel, axis=1).view(np.uint64)


def _possible_lines(view: View, points: Points) -> tuple[Floats, Bits]:
    """For each two candidates, the length of bare paper between them and the ink that a line there explains.

    The last row and column stand for a corner that was not drawn.
    """
    first, second = np.triu_indices(len(points), 1)
    starts, steps = points[first], points[second] - points[first]
    bare = np.full((len(points) + 1,) * 2, _UNDRAWN_PX, np.float32)
    bare[first, second] = bare[second, first] = lengths = _bare_lengths(view, starts, steps)
    inked = lengths < 0.75 * np.abs(steps)
    first, second = first[inked], second[inked]
    explained = np.zeros((*bare.shape, _SAMPLE // 64), np.uint64)
    explained[first, second] = explained[second, first] = _explained(view, starts[inked], steps[inked])
    return bare, explained


def _best_distinct(gains: Floats, keys: Indices, count: int) -> Indices:
    """A box can be numbered in 48 ways, which would crowd every other box out of the beam."""
    top = np.argpartition(-gains, min(4 * count, gains.size - 1))[: 4 * count]
    top = top[np.argsort(-gains[top])]
    return np.asarray(top[np.sort(np.unique(keys[top], return_index=True)[1])[:count]])


def _implied(corners: Points, corner: int, joined: list[int]) -> Points:
    """Where the corner would complete a parallelogram on each of its faces, on average."""
    faces = [(a, b) for a in joined for b in joined if a < b]
    return np.asarray(
        sum(corners[:, a] + corners[:, b] - corners[:, a ^ b ^ corner] for a, b in faces) / len(faces)
    )


def _opens_a_new_direction(corners: Points, corner: int, points: Points) -> NDArray[np.bool_]:
    steps = points - corners[:, :1]
    lengths = np.abs(steps)
    allowed = lengths > _SHORTEST_PX
    for earlier in range(1, corner // 2 + 1):
        other = corners[:, earlier, None] - corners[:, :1]
        allowed &= np.abs((steps * other.conj()).imag) > _FLATTEST * lengths * np.abs(other)
    return allowed


def _count(bits: Bits) -> Floats:
    return np.bitwise_count(bits) @ np.ones(bits.shape[-1], np.float32)


@cache
def _line_keys(count: int) -> Indices:
    """The sum of its lines' keys names a box, in whichever order they were placed."""
    keys = np.random.default_rng(0).integers(2**40, size=(count, count))
    return np.asarray(keys + keys.T)


def _search(points: Points, bare: Floats, explains: Bits, beam: int) -> tuple[Points, float]:
    """A box gains by the ink that it explains, counted once, and loses by bare paper and by skew.

    Gives the best boxes, and the gain of the first as a share of all the ink.
    """
    count = len(points)
    line_keys = _line_keys(count + 1)
    alone = _POINT_PX * _count(explains) - _BARE_COST * bare
    starts, ends = np.divmod(np.argsort(-alone[:count, :count], axis=None)[:beam], count)
    chosen = np.zeros((len(starts), 8), int)
    chosen[:, 0], chosen[:, 1] = starts, ends
    corners, keys = points[chosen], line_keys[starts, ends]
    explained, costs = explains[starts, ends], _BARE_COST * bare[starts, ends]
    for corner, joined in _ORDER:
        places = np.empty((len(corners), count + 1), np.complex64)
        places[:, :-1] = points
        costs, explained, keys = costs[:, None], explained[:, None], keys[:, None]
        for other in chosen[:, joined].T:
            costs, explained = costs + _BARE_COST * bare[other], explained | explains[other]
            keys = keys + line_keys[other]
        if len(joined) == 1:
            places[:, -1] = corners[:, 0]
            costs[~_opens_a_new_direction(corners, corner, places)] = np.inf
        else:
            places[:, -1] = _implied(corners, corner, joined)
            costs += _SKEW_COST * np.abs(places - places[:, -1:])
        gains = _POINT_PX * _count(explained) - costs
        best = _best_distinct(gains.ravel(), keys.ravel(), _FINALISTS if corner == 7 else beam)
        kept = parent, pick = np.divmod(best, count + 1)
        chosen, corners = chosen[parent], corners[parent]
        chosen[:, corner], corners[:, corner] = pick, places[kept]
        costs, explained, keys = costs[kept], explained[kept], keys[kept]
    return corners[gains[kept] > gains.max() - _RIVAL_WITHIN_PX], float(gains.max()) / (_POINT_PX * _SAMPLE)


def _unlike_ones(boxes: Points) -> Points:
    """Without those that would be traced to the same lines as a better one."""
    middles = boxes[:, LINES].mean(2)
    kept: list[int] = []
    left = np.arange(len(boxes))
    while len(left) and len(kept) < _READINGS:
        kept.append(left[0])
        apart = np.abs(middles[left, :, None] - middles[left[0]]).min(2).max(1)
        left = left[apart > _ALIKE_PX]
    return boxes[kept]


def likely_corners(view: View) -> Points:
    """Rows of eight corners in the view's pixels, likeliest first. There are none for a dot or a single line."""
    if len(view.points) < SIDE_PX:
        return np.zeros((0, 8), np.complex64)
    points = _candidates(view)
    bare, explains = _possible_lines(view, points)
    boxes, gain = _search(points, bare, explains, _NARROW_BEAM)
    if gain < 1 - _UNEXPLAINED:
        boxes, _ = _search(points, bare, explains, _WIDE_BEAM)
    return _unlike_ones(boxes)
