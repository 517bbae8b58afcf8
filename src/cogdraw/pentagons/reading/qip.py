"""The QIP algorithm of Kim et al. (2024): line segments, two clusters of their ends, two convex hulls.

It differs from the paper in four ways. The search is bounded. Overshoots are dropped by the same image
error that picks the clustering, not by hand. The hulls are moved in by half the pen's width, since
Canny finds the pen's edges. Areas are exact, not Monte Carlo.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Box, Floats, Pixels, Points, xy

_SIDE_PX = 420
#: Votes, least length and widest gap. Strict segments give the nodes, and lenient ones connect them.
_STRICT, _LENIENT = (10, 10, 4), (1, 2, 4)
_MAX_NODES = 320
#: Nodes this close are connected, as around a corner.
_GAP_PX = 9
_MAX_ORDER = 5
#: The paper leaves open where inner nodes end. These shares of the farthest node's distance are all tried.
_INNER_CUTOFFS = (0.38, 0.5, 0.62)
#: The search takes two to this power reconstructions for each cut-off.
_MAX_INNER_CLUSTERS = 8
_ERROR_SHRINK = 3

Members = NDArray[np.bool_]


@dataclass(frozen=True)
class Stages:
    """What each stage produced, in the page's pixels."""

    frame: Frame
    edges: Pixels
    segments: Points
    #: The nodes given to each figure.
    clusters: list[Points]
    hulls: list[Points]


def _segments(edges: Pixels, thresholds: tuple[int, int, int]) -> Pixels:
    votes, length, gap = thresholds
    found = cv2.HoughLinesP(edges, 1, np.pi / 180, votes, minLineLength=length, maxLineGap=gap)
    return np.empty((0, 2, 2), np.int32) if found is None else found.reshape(-1, 2, 2)


def first_order_connectivity(nodes: Floats, lines: Pixels) -> Floats:
    """Equation 1: nodes are connected if they are close, or if segments lie all along the line between them."""
    one, other = np.triu_indices(len(nodes), 1)
    joined = np.ones(len(one), bool)
    for share in np.linspace(0.05, 0.95, 13):
        open_ = np.flatnonzero(joined)
        x, y = (nodes[one[open_]] * share + nodes[other[open_]] * (1 - share)).round().astype(int).T
        joined[open_] = lines[y, x] > 0
    return np.asarray(squareform((joined | (pdist(nodes) < _GAP_PX)).astype(float)))


def distances(first_order: Floats, order: int) -> Floats:
    """Equations 2 to 4: exp(-C), where C sums the powers of the first-order connectivity."""
    total = sum(np.linalg.matrix_power(first_order, power) for power in range(1, order + 1))
    return np.asarray(squareform(np.exp(-np.asarray(total)), checks=False))


def _ward(pairwise: Floats, clusters: int) -> NDArray[np.int_]:
    return np.asarray(fcluster(linkage(pairwise, "ward"), clusters, "maxclust") - 1)


def _clusterings(nodes: Floats, connected: Floats) -> Iterator[Members]:
    """Outer nodes in two clusters, with every way of sharing the inner clusters between them."""
    reach = np.linalg.norm(nodes - nodes.mean(0), axis=1)
    for cutoff in _INNER_CUTOFFS:
        inner = reach < cutoff * reach.max()
        if (~inner).sum() < 6:
            continue
        members = np.zeros(len(nodes), bool)
        members[~inner] = _ward(distances(connected[~inner][:, ~inner], _MAX_ORDER), 2) == 1
        if inner.sum() < 2:
            yield members
            continue
        # Inner nodes are nearly all connected, so nearness breaks the ties.
        apart = distances(connected[inner][:, inner], 1) + pdist(nodes[inner]) / (4 * _GAP_PX)
        clusters = _ward(apart, _MAX_INNER_CLUSTERS)
        for choice in product((False, True), repeat=int(clusters.max()) + 1):
            members[inner] = np.array(choice)[clusters]
            yield members.copy()


class _ImageError:
    """Equation 5: the squared difference between the drawing and the outlines of two hulls."""

    def __init__(self, drawing: Pixels, nodes: Floats) -> None:
        small = cv2.resize(
            drawing, None, fx=1 / _ERROR_SHRINK, fy=1 / _ERROR_SHRINK, interpolation=cv2.INTER_AREA
        )
        # Both are thickened, so that a near miss counts for less than a far one.
        self._original = cv2.blur(cv2.threshold(small, 40, 255, cv2.THRESH_BINARY)[1], (5, 5))
        self._nodes = ((nodes + 0.5) / _ERROR_SHRINK * 16 - 8).astype(np.int32)

    def __call__(self, groups: list[Members]) -> float:
        if any(group.sum() < 3 for group in groups):
            return np.inf
        hulls = [cv2.convexHull(self._nodes[group]) for group in groups]
        rebuilt = cv2.polylines(np.zeros_like(self._original), hulls, True, 255, 1, cv2.LINE_4, 4)
        return cv2.norm(self._original, cv2.blur(rebuilt, (5, 5)), cv2.NORM_L2SQR)


def _without_overshoots(groups: list[Members], nodes: Floats, error: _ImageError) -> list[Members]:
    least = error(groups)
    for _, index in product(range(4), range(len(groups))):
        for vertex in cv2.convexHull(nodes[groups[index]].astype(np.float32))[:, 0]:
            trial = groups.copy()
            trial[index] = groups[index] & (np.linalg.norm(nodes - vertex, axis=1) > _GAP_PX / 2)
            if (tried := error(trial)) < 0.985 * least:
                groups, least = trial, tried
    return groups


def reconstruct(ink: Pixels, around: Points, figures: int) -> Stages | None:
    """Separate one or two figures that lie within the hull of `around`. None if they hold too few lines."""
    box = Box.around(around)
    frame = Frame(box.centre, 1.16 * box.side, 1.16 * box.side, _SIDE_PX)
    hull = cv2.convexHull(xy(frame.to_view(around)).astype(np.int32))
    within = cv2.polylines(
        cv2.fillConvexPoly(np.zeros((_SIDE_PX,) * 2, np.uint8), hull, 1), [hull], True, 1, 40
    )
    drawing = (full_strength(frame.view(ink)) > 0.45).astype(np.uint8) * within * 255

    edges = cv2.Canny(drawing, 100, 200)
    segments = _segments(edges, _STRICT)
    if len(segments) < 3 * figures:
        return None
    longest = np.argsort(-np.linalg.norm(segments[:, 0] - segments[:, 1], axis=1), kind="stable")
    segments = segments[longest[: _MAX_NODES // 2]]
    nodes = segments.reshape(-1, 2).astype(float)

    error = _ImageError(drawing, nodes)
    groups: list[Members] = [np.ones(len(nodes), bool)]
    if figures > 1:
        lines = cv2.polylines(np.zeros_like(edges), list(_segments(edges, _LENIENT)), False, 255, 5)
        splits = (
            [members, ~members] for members in _clusterings(nodes, first_order_connectivity(nodes, lines))
        )
        groups = min(splits, key=error, default=[])
    if not groups or np.isinf(error(groups)):
        return None
    groups = _without_overshoots(groups, nodes, error)

    def on_page(points: Floats) -> Points:
        return np.asarray(frame.to_page(points[..., 0] + 1j * points[..., 1] + 0.5 + 0.5j))

    outlines = [shapely.MultiPoint(nodes[group]).convex_hull for group in groups]
    half_pen = np.count_nonzero(drawing) / sum(outline.length for outline in outlines) / 2
    centred = [outline.buffer(-half_pen, join_style="mitre") for outline in outlines]
    if any(outline.is_empty for outline in centred):
        return None
    hulls = [on_page(shapely.get_coordinates(outline)[:-1]) for outline in centred]
    return Stages(
        frame, edges, on_page(segments.astype(float)), [on_page(nodes[group]) for group in groups], hulls
    )
