"""Measures of a copy, passed or failed. Lengths are in percent of a side, so they do not depend on its size."""

from functools import lru_cache

import cv2
import numpy as np
import shapely

from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Box, Floats, Pixels, Points, sixteenths, xy
from cogdraw.pentagons.reading.parts import Attempt, Figure
from cogdraw.pentagons.reading.trace import POINTS, normals, quantile, smoothed

_VIEW_PX = 192


def gap_pct(figure: Figure) -> float:
    return 0.0 if figure.gap is None else 100 * abs(figure.gap[1] - figure.gap[0]) / figure.side_px


def _sides(figure: Figure) -> list[Points]:
    """The points of each side, without the ends that a rounded corner or an overshoot disturbs."""
    at = np.sort(np.abs(figure.corners[:, None] - figure.outline).argmin(1))
    twice = np.concatenate((figure.outline, figure.outline))
    ends = zip(at, np.append(at[1:], at[:1] + POINTS), strict=True)
    return [twice[a + (b - a) // 7 + 1 : b - (b - a) // 7] for a, b in ends if b - a > 8]


@lru_cache(maxsize=16)
def _misses(figure: Figure) -> list[Floats]:
    """For each side, how far its points lie from a straight line, in pixels."""
    centred = (side - side.mean() for side in _sides(figure))
    return [np.abs((side * np.exp(-0.5j * np.angle((side**2).sum()))).imag) for side in centred]


def waver_pct(figure: Figure) -> float:
    """How far the sides are from straight lines. The upper quartile, so that a crossing line does not count."""
    misses = _misses(figure)
    return 100 * quantile(np.concatenate(misses), 0.75) / figure.side_px if misses else np.inf


def side_wavers_pct(figure: Figure) -> list[float]:
    """For each side, the root mean square of its distance from a straight line."""
    return [100 * float(np.sqrt(miss @ miss / len(miss))) / figure.side_px for miss in _misses(figure)]


def irregularity_pct(figure: Figure) -> float:
    """How far the corners are from a regular pentagon's, seen at any slant."""
    if len(figure.corners) != 5:
        return np.inf
    # A slanted regular pentagon has only the first and last terms of its corners' Fourier series.
    terms = np.abs(np.fft.fft(figure.corners))
    return 100 * float(np.hypot(terms[2], terms[3]) / terms[1])


def tremor_pct(attempt: Attempt) -> float:
    """Root-mean-square shake about the line's own course, away from the corners."""
    shakes = []
    for figure in attempt.figures:
        once = smoothed(figure.outline, 4)
        # Smoothing what is left puts back the bow of a side, which is not tremor.
        shake = (
            (figure.outline - once - smoothed(figure.outline - once, 4)) / normals(figure.outline, 2.5)
        ).real
        clear = (np.abs(figure.outline[:, None] - figure.corners) > 0.22 * figure.side_px).all(1)
        shakes.append((shake[clear] if clear.any() else shake) / figure.side_px)
    return 100 * float(np.sqrt(np.mean(np.concatenate(shakes) ** 2)))


def side_length_ratio(attempt: Attempt) -> float | None:
    """Shortest over longest side, in the figure where they differ most."""
    lengths = [
        np.abs(f.corners - np.roll(f.corners, 1))
        for f in attempt.figures
        if len(f.corners) >= max(3, f.sides)
    ]
    return min((float(sides.min() / sides.max()) for sides in lengths), default=None)


def rotation_deg(copy: Attempt, model: Attempt | None) -> float | None:
    """How far the line between the two centres is turned clockwise from the model's, or from level."""
    if len(copy.figures) != 2:
        return None
    return float((np.angle(copy.axis / (1 if model is None else model.axis), deg=True) + 90) % 180 - 90)


def counted_overlap_sides(attempt: Attempt) -> int:
    """By geometry: the overlap has a corner for each corner inside the other figure and for each crossing."""
    if attempt.shared.is_empty:
        return 0
    one, other = attempt.figures[:2]
    inside = sum(
        int(shapely.contains_xy(b.region, xy(a.corners)).sum()) for a, b in ((one, other), (other, one))
    )
    within = shapely.contains_xy(other.region, xy(one.outline[::2]))
    return inside + int((within != np.roll(within, 1)).sum())


def beside_the_lines(ink: Pixels, attempt: Attempt, ignored: Attempt | None) -> tuple[float, float]:
    """The longest overshoot, and the share of the ink joined to the figures that is not on their outlines."""
    box = Box.around(attempt.points)
    side = box.side + 0.8 * attempt.side_px
    frame = Frame(box.centre, side, side, _VIEW_PX)
    marks = (full_strength(frame.view(ink)) > 0.35).astype(np.uint8)

    def lines(of: Attempt) -> Pixels:
        paths = [sixteenths(frame.to_view(figure.outline)) for figure in of.figures]
        return cv2.polylines(np.zeros_like(marks), paths, True, 1, 1, cv2.LINE_8, 4)

    outlines = lines(attempt)
    if ignored is not None:
        marks[cv2.dilate(lines(ignored), np.ones((5, 5), np.uint8)) > 0] = 0
    labels = cv2.connectedComponents(marks | outlines)[1]
    joined = (marks > 0) & np.isin(labels, np.unique(labels[outlines > 0]), kind="table")
    distances = cv2.distanceTransform(1 - outlines, cv2.DIST_L2, 5)[joined]
    if not len(distances):
        return 0.0, 0.0
    side_in_view = attempt.side_px * _VIEW_PX / side
    half_pen = len(distances) / outlines.sum() / 2 + 0.5
    stray = distances > half_pen + 0.08 * side_in_view
    return 100 * max(0.0, float(distances.max()) - half_pen) / side_in_view, 100 * float(stray.mean())
