"""Read the cube in a box of a page's ink."""

from collections.abc import Iterator
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from cogdraw.core.geometry import Box, Floats, Pixels, Points, xy
from cogdraw.cube.reading.matching import likely_corners
from cogdraw.cube.reading.parts import Attempt, Cube, Gap, Line, Mark
from cogdraw.cube.reading.tracing import ALONG, PLACES, Tracing, trace
from cogdraw.cube.reading.view import SIDE_PX, View, pixels_of, view_of
from cogdraw.cube.wireframe import LINES, SETS, receding_last, steps_of

#: Ink this near a line is part of it, whichever way it runs.
_ON_LINE_PX = 3
#: As shares of the side: how far beside a line a second go over it may run, and how far past its corner.
_RETRACE, _OVERSHOOT = 0.09, 0.15
#: A stroke is cut where it crosses a line, and pieces this far apart are joined again.
_CUT_PX = 9
_SHORTEST_MARK, _FEET_APART = 0.12, 0.4
#: Ink beside the cube is writing, and no line, if its strokes are this many times as long as the whole mark and
#: have this many points to each pixel of its area. A face stuck on to the cube is as long, but far emptier.
_WRITING, _DENSE = 1.5, 0.11
#: For each receding line, the two lines across that it joins; and then the two upright lines.
_AT_ENDS = np.array(
    [[four[np.isin(LINES[four], ends).any(1)] for ends in LINES[SETS[2]]] for four in SETS[:2]]
)
#: Less ink than this share of the side between a gap and a corner is only the blur of the other two lines.
_STUB = 0.05


def _slant_shares(tracing: Tracing) -> Floats:
    # The middle of a line is taken, since its ends are drawn towards the corners.
    receding = tracing.courses[SETS[2], -PLACES // 8] - tracing.courses[SETS[2], PLACES // 8 - 1]
    at_ends = steps_of(tracing.corners).ravel()[_AT_ENDS].sum(2)
    angles = np.arcsin(np.sin(np.angle(receding * at_ends.conj())))
    usual = np.sort(angles)[:, 1:3].mean(1, keepdims=True)
    return np.append(np.ones(8), (angles * usual / np.maximum(usual**2, 1e-6)).min(0))


def _lines(tracing: Tracing, view: View, side_px: float) -> Iterator[Line]:
    ends = tracing.corners[LINES]
    paths = view.frame.to_page(np.hstack((ends[:, :1], tracing.courses, ends[:, 1:])))
    lengths = np.abs(np.diff(ends)).ravel() / side_px
    each = zip(paths, lengths, tracing.inked, tracing.bare, _slant_shares(tracing), strict=True)
    for path, length, inked, bare, slant_share in each:
        if not bare.any():
            yield Line(path, float(inked.any()), (), float(slant_share))
            continue
        gaps, empty = [], np.flatnonzero(bare)
        # A line that merely crosses a gap does not divide it.
        inked_before = inked.cumsum()
        for count in set(inked_before[empty].tolist()):
            first, last = empty[inked_before[empty] == count][[0, -1]]
            at_corner = bool(min(count, inked_before[-1] - count) * length / PLACES < _STUB)
            # Ink spreads past the end of a stroke, which makes a gap look narrower.
            width = length * (last - first + 1) / PLACES + (view.pen_px + 1) / side_px
            gaps.append(Gap(path[first : last + 3], float(width), at_corner))
        drawn_share = inked_before[-1] / max(inked_before[-1] + len(empty), 1)
        yield Line(path, float(drawn_share), tuple(gaps), float(slant_share))


def _marks(
    points: Points, slight: NDArray[np.bool_], tracing: Tracing, view: View, side_px: float
) -> Iterator[Mark]:
    """The points that no line explains, gathered into marks. Those that keep clear of the cube are left out."""
    if len(points) < _SHORTEST_MARK * side_px:
        return
    at = pixels_of(points)
    spots, inside = np.zeros((2, SIDE_PX, SIDE_PX), np.uint8)
    spots[at] = 1
    joining = np.ones((_CUT_PX, _CUT_PX), np.uint8)
    labels = cv2.connectedComponents(cv2.dilate(spots, joining))[1][at]
    cv2.fillConvexPoly(inside, cv2.convexHull(xy(tracing.courses).astype(np.int32)), 1)
    touching = cv2.dilate(inside, joining)[at] > 0
    for label in np.intersect1d(labels[touching], labels[~slight]):
        mark = points[labels == label]
        extent_px = 2 * cv2.minEnclosingCircle(xy(mark))[1]
        outside = inside[at][labels == label].mean() < 0.2
        area_px = np.prod(cv2.minAreaRect(xy(mark))[1])
        if outside and len(mark) > max(_WRITING * extent_px, _DENSE * area_px):
            continue
        # A tick touches the cube once and a rule grazes it, but a face that was stuck on leaves it and returns.
        feet = mark[touching[labels == label]]
        outside &= len(feet) > 0.35 * len(mark) or Box.around(feet).side < _FEET_APART * side_px
        runs_past = np.abs(xy(mark - SIDE_PX * (0.5 + 0.5j))).max() > SIDE_PX / 2 - 2
        if (length := min(extent_px, 1.5 * len(mark)) / side_px) >= _SHORTEST_MARK:
            yield Mark(view.frame.to_page(mark), length, bool(outside), bool(runs_past))


def _wavers_px(tracing: Tracing) -> Floats:
    """Measured on each long line, away from the corners, where the blur of two lines together bends them."""
    middles = tracing.offsets[:8, PLACES // 8 : -PLACES // 8]
    along = np.linspace(-1, 1, middles.shape[1])
    slopes = middles @ along / (along @ along)
    return np.asarray((middles - slopes[:, None] * along).std(1))


def _cube(view: View, rough_corners: Points) -> Cube:
    tracing = trace(view, receding_last(rough_corners))
    steps, ink = steps_of(tracing.corners), tracing.placement
    side_px = max(float(np.abs(steps[:2]).mean()), 1)
    on_line = (ink.distance < _ON_LINE_PX).any(0)
    beside = (ink.crosswise < ALONG) & (np.abs(ink.off_course) < _RETRACE * side_px)
    explained = on_line | (beside & (ink.beyond_end < _ON_LINE_PX)).any(0)
    slight = np.any(beside & (ink.beyond_end < _OVERSHOOT * side_px), axis=0)
    marks = tuple(_marks(view.points[~explained], slight[~explained], tracing, view, side_px))
    unexplained = sum(len(mark.points) for mark in marks)
    bare = tracing.bare.mean(1) @ np.abs(steps).ravel()
    skew = np.abs(steps - steps.mean(1, keepdims=True)).sum()
    wavers = _wavers_px(tracing) / side_px
    return Cube(
        corners=view.frame.to_page(tracing.corners),
        lines=tuple(_lines(tracing, view, side_px)),
        marks=marks,
        side_px=side_px * view.frame.width / SIDE_PX,
        explained_share=float(explained.sum() / max(explained.sum() + unexplained, 1)),
        waver=float(np.sqrt(wavers @ wavers / len(wavers))),
        usual_waver=median(wavers.tolist()),
        ink_width_px=view.ink_width_px * view.frame.width / SIDE_PX,
        squareness=float(abs((view.directions**4).mean())),
        misfit=float((~on_line).sum() + 0.5 * bare + 0.5 * skew) / side_px,
    )


def read_cube(ink: Pixels, box: Box) -> Attempt | None:
    """The figure in a box of a page's ink, read as a cube. None for a dot or a single line."""
    view = view_of(ink, box)
    readings = sorted(
        (_cube(view, corners) for corners in likely_corners(view)), key=lambda cube: cube.misfit
    )
    return Attempt(tuple(readings)) if readings else None
