"""Print that runs along the sheet or across it: rules, the sides of boxes, lines of text and their margin."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from cogdraw.core.geometry import Floats, Pixels, Points, xy
from cogdraw.page.ink.separate import darkness_of

_WORKING_PX = 1000
#: As shares of the picture: the shortest rule and line of text, the largest letter and the gap between words.
_SHORTEST_RULE, _SHORTEST_TEXT, _LARGEST_LETTER, _WORD_GAP = 0.2, 0.12, 0.05, 0.022
#: How far a rule may waver, in pixels and as a share of its length. A hand's short lines are straight too.
_STRAIGHT_PX, _STRAIGHT = 0.45, 0.0014
_FEWEST_LETTERS = 20


@dataclass(frozen=True)
class Guides:
    """Lines that on the sheet are all parallel or square to each other."""

    ends: Points
    #: How far off the direction of each may be.
    error_rad: Floats

    def __add__(self, other: "Guides") -> "Guides":
        return Guides(
            np.concatenate((self.ends, other.ends)), np.concatenate((self.error_rad, other.error_rad))
        )

    @classmethod
    def of(cls, ends: Points | list[Points], error_px: float | Floats) -> "Guides":
        lines = np.array(ends, complex).reshape(-1, 2)
        return cls(lines, np.hypot(error_px / np.abs(lines[:, 1] - lines[:, 0]), np.radians(0.15)))


def _fitted(points: Points) -> tuple[Points, Floats]:
    """The ends of the line through the points, and how far to its side each point lies."""
    middle = points.mean()
    way = np.exp(0.5j * np.angle(((points - middle) ** 2).sum()))
    seen = (points - middle) / way
    return middle + way * np.array([seen.real.min(), seen.real.max()]), seen.imag


def _points(edge: Pixels) -> Points:
    return np.asarray(edge.reshape(-1, 2) @ np.array([1, 1j]))


def _rules(marked: Pixels, edges: Sequence[Pixels]) -> list[Points]:
    shortest = _SHORTEST_RULE * max(marked.shape)
    polygons = [_points(cv2.approxPolyDP(edge, 2, True)) for edge in edges if len(edge) > 2 * shortest]
    sides = np.concatenate([np.empty((0, 2)), *(np.stack((p, np.roll(p, 1)), 1) for p in polygons)])
    lengths = np.abs(sides[:, 1] - sides[:, 0])
    rough = sides[np.argsort(-lengths)[: min(60, (lengths > shortest).sum())]]
    if not len(rough):
        return []
    ink, lines = _points(cv2.findNonZero(marked)), list[Points]()
    for start, end in rough:
        length = abs(end - start)
        if any(
            np.abs(((np.array([start, end]) - a) / (b - a)).imag).max() * abs(b - a) < 7 for a, b in lines
        ):
            continue
        seen = (ink - start) / (end - start) * length
        near = (np.abs(seen.imag) < 5.5) & (seen.real >= 0) & (seen.real < length)
        stretch = (seen.real[near] / length * 16).astype(int)
        counts = np.bincount(stretch, minlength=16)
        middles = np.bincount(stretch, seen.imag[near], 16) / np.maximum(counts, 1)
        plain = np.flatnonzero(np.abs(counts - np.median(counts)) <= 0.35 * np.median(counts))
        if len(plain) >= 8:
            ends, aside = _fitted(start + (end - start) * ((plain + 0.5) / 16 + 1j * middles[plain] / length))
            if np.quantile(np.abs(aside), 0.8) < min(_STRAIGHT_PX, _STRAIGHT * length):
                lines.append(ends)
    return lines


def _text(marked: Pixels, edges: Sequence[Pixels]) -> tuple[list[Points], float]:
    """The middle lines of its rows, lying or standing, and their height."""
    side = max(marked.shape)
    small = [edge for edge in edges if 2 < max(cv2.boundingRect(edge)[2:]) < 2 * _LARGEST_LETTER * side]
    if len(small) < _FEWEST_LETTERS:
        return [], 0
    letters = cv2.drawContours(np.zeros_like(marked), small, -1, 1)
    found = []
    for shape in ((1, int(_WORD_GAP * side) | 1), (int(_WORD_GAP * side) | 1, 1)):
        joined, rows, heights = cv2.dilate(letters, np.ones(shape, np.uint8)), [], []
        for edge in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            height, length = sorted(cv2.minAreaRect(edge)[1])
            if length < max(_SHORTEST_TEXT * side, 8 * height) or height < 4:
                continue
            x, y, across, down = cv2.boundingRect(edge)
            row = cv2.fillPoly(np.zeros((down, across), np.uint8), [edge - (x, y)], 1)
            rows.append(
                _fitted(_points(cv2.findNonZero(row * letters[y : y + down, x : x + across])))[0]
                + complex(x, y)
            )
            heights.append(height)
        found.append((rows, float(np.median(heights)) if rows else 0))
    return max(found, key=lambda text: len(text[0]))


def _margins(rows: list[Points], side_px: int) -> list[Points]:
    """Where most rows start or end in line."""
    if len(rows) < 3:
        return []
    ordered = np.array(
        [row if ((row[1] - row[0]) / (rows[0][1] - rows[0][0])).real > 0 else row[::-1] for row in rows]
    )
    margins = []
    for ends in ordered[:40].T:
        pairs = ends[np.transpose(np.triu_indices(len(ends), 1))]
        steps = pairs[:, 1:] - pairs[:, :1]
        in_line = np.abs(((ends - pairs[:, :1]) * steps.conj()).imag) < 1.5 * np.abs(steps)
        best = ends[in_line[in_line.sum(1).argmax()]]
        if len(best) >= max(3, 0.6 * len(ends)):
            margin = _fitted(best)[0]
            across = abs(np.sin(np.angle((margin[1] - margin[0]) / (rows[0][1] - rows[0][0])))) > 0.7
            if across and abs(margin[1] - margin[0]) > _SHORTEST_TEXT * side_px:
                margins.append(margin)
    return margins


def printed_guides(grey: Pixels, within: Points | None) -> Guides:
    """`within` is the outline of the paper, if a desk is in view."""
    step = -(-max(grey.shape) // _WORKING_PX)
    small = cv2.resize(grey, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    darkness = darkness_of(small)
    marked = (darkness > max(18, 0.2 * darkness.max())).astype(np.uint8)
    if within is not None:
        paper = cv2.fillConvexPoly(np.zeros_like(marked), xy(within / step).astype(np.int32), 1)
        marked[cv2.erode(paper, np.ones((15, 15), np.uint8)) == 0] = 0
    edges = cv2.findContours(marked, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    rows, height = _text(marked, edges)
    guides = Guides.of(_rules(marked, edges), 0.7) + Guides.of(rows, 0.15 * height)
    guides += Guides.of(_margins(rows, max(small.shape)), 1.5)
    return Guides((guides.ends + 0.5 + 0.5j) * step, guides.error_rad)
