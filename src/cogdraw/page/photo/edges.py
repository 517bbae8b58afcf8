"""The edges of a sheet that lies on a darker desk. Some may be out of view."""

from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from cogdraw.core.geometry import Box, Floats, Pixels, Points, xy

_THUMBNAIL_PX = 240
_MOST_LINES = 12
_SAMPLES = 120
#: The least step from desk to paper, as a share of the paper's light.
_STEP = 0.05
#: As shares of the picture: the shortest edge that counts, and the smallest sheet.
_SHORTEST, _SMALLEST = 0.12, 0.08
#: A hand or a clip may hide some of an edge.
_LEAST_SEEN = 0.6
_FEW_MARKS_PX = 12


@dataclass(frozen=True)
class Edges:
    #: Two points on each, with the paper on the right of the way from one to the other.
    sides: Points
    #: Of the paper in view, clockwise.
    outline: Points
    #: Whether the rest of the picture is desk. It may instead be another sheet, or this one in a hard shadow.
    alone: bool

    @property
    def corners(self) -> Points | None:
        """Clockwise from the top left, in view or not, if all four edges were found."""
        if len(self.sides) < 4:
            return None
        steps = self.sides[:, 1] - self.sides[:, 0]
        top = np.abs(np.angle(steps)).argmin()
        sides = self.sides[np.argsort(np.angle(steps / steps[top]) % (2 * np.pi) * (np.arange(4) != top))]
        return np.array([_crossing(sides[index - 1], sides[index]) for index in range(4)])


def _crossing(one: Points, other: Points) -> complex:
    step = one[1] - one[0]
    seen = (other - one[0]) / step
    return complex(
        one[0] + step * (seen[0] - seen[0].imag * (seen[1] - seen[0]) / (seen[1] - seen[0]).imag).real
    )


def _at(picture: Pixels, points: Points) -> Floats:
    places = xy(points.ravel()).reshape(-1, points.shape[-1], 2)
    seen = cv2.remap(picture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(seen, np.float32).reshape(points.shape)


def _straight_steps(light: Pixels) -> tuple[Points, Points, Pixels]:
    """Lines across a thumbnail: points along each, the way to its lighter side, and where it is a sharp step."""
    paper = float(np.quantile(light[::4, ::4], 0.95))
    outlines = cv2.Canny(light, 0.1 * paper, 0.17 * paper)
    outlines[cv2.dilate(light, np.ones((5, 5), np.uint8)) <= 0.5 * paper] = 0
    found = cv2.HoughLines(outlines, 1, np.pi / 240, int(0.8 * _SHORTEST * max(light.shape)))
    if found is None or not len(found):
        return np.empty((0, _SAMPLES), complex), np.empty(0, complex), np.empty((0, _SAMPLES), bool)
    distances, angles = found.reshape(-1, 2)[:150].T
    normals = np.exp(1j * angles)
    height, width = light.shape
    middle = complex(width, height) / 2
    feet = middle + (distances - (middle / normals).real) * normals
    points = feet[:, None] + 1j * normals[:, None] * np.linspace(-1, 1, _SAMPLES) * abs(middle)
    near_side, far_side, near_other, far_other = (
        _at(light, points + offset * normals[:, None]) for offset in (2, 6, -2, -6)
    )
    step, lighter = near_side - near_other, np.maximum(near_side, near_other)
    # A shadow's edge is soft.
    sharp = (np.abs(step) > np.maximum(_STEP * lighter, 0.6 * np.abs(far_side - far_other))) & (
        lighter > 0.5 * paper
    )
    sharp &= (np.abs((points - middle).real) < width / 2) & (np.abs((points - middle).imag) < height / 2)
    signs = np.where((step * sharp).sum(1) < 0, -1, 1)
    sharp &= step * signs[:, None] > 0
    normals, kept = normals * signs, list[int]()
    for index in np.argsort(-(sharp * np.sqrt(np.abs(step))).sum(1)).tolist():
        own = points[index][sharp[index]]
        if len(own) * 2 * abs(middle) / _SAMPLES < _SHORTEST * max(light.shape) or len(kept) == _MOST_LINES:
            continue
        if not kept or (np.abs(((own[:, None] - feet[kept]) / normals[kept]).real) < 4).mean(0).max() < 0.6:
            kept.append(index)
    return points[kept], normals[kept], sharp[kept]


def _best_sides(
    points: Points, normals: Points, sharp: Pixels, shape: tuple[int, ...]
) -> list[tuple[int, Points]]:
    """The lines that enclose paper with the most edge seen, each with the points at which it is seen."""
    count = len(points)
    choices = [choice for size in range(1, 5) for choice in combinations(range(count), size)]
    chosen = np.array([[line in choice for choice in choices] for line in range(count)])
    beyond = ((points[:, :, None] - points[:, 0]) / normals).real < -0.01
    in_view = (np.abs(points.real - shape[1] / 2) < shape[1] / 2 - 2) & (
        np.abs(points.imag - shape[0] / 2) < shape[0] / 2 - 2
    )
    bounding = (
        (beyond.astype(np.float32) @ chosen.astype(np.float32) == 0) & in_view[..., None] & chosen[:, None]
    )
    length, seen = bounding.sum(1), (bounding & sharp[..., None]).sum(1)
    # No two edges of a sheet face the same way.
    alike = (np.abs(np.angle(normals[:, None] / normals)) < np.radians(40)) & ~np.eye(count, dtype=bool)
    sound = (seen >= _LEAST_SEEN * length) & (seen >= 0.6 * _SHORTEST * _SAMPLES) & ~(alike @ chosen)
    merit = np.where((sound | ~chosen).all(0), (2 * seen - length).sum(0), 0)
    best = int(merit.argmax())
    return (
        [(line, points[line][bounding[line, :, best] & sharp[line]]) for line in choices[best]]
        if merit[best]
        else []
    )


def _exact(grey: Pixels, points: Points, inward: complex, reach_px: float) -> Points:
    """An edge's ends, from where the full picture brightens most steeply near each of its rough points."""
    offsets = np.arange(-int(reach_px), int(reach_px) + 1)
    profiles = cv2.blur(_at(grey, points[:, None] + inward * offsets), (3, 1))
    on_edge = points + inward * offsets[1:-1][(profiles[:, 2:] - profiles[:, :-2]).argmax(1)]
    dx, dy, x, y = cv2.fitLine(xy(on_edge), cv2.DIST_HUBER, 0, 0.01, 0.001).ravel().tolist()
    way = complex(dx, dy) if (inward / complex(dx, dy)).imag > 0 else -complex(dx, dy)
    along = ((on_edge - complex(x, y)) / way).real
    return np.asarray(complex(x + 0.5, y + 0.5) + way * np.array([along.min(), along.max()]))


def _cut(outline: Points, side: Points) -> Points:
    """What lies on the paper's side of an edge."""
    inside = ((outline - side[0]) / (side[1] - side[0])).imag > 0
    kept = []
    for index in range(len(outline)):
        if inside[index] != inside[index - 1]:
            kept.append(_crossing(side, outline[[index - 1, index]]))
        if inside[index]:
            kept.append(outline[index])
    return np.array(kept)


def sheet_edges(grey: Pixels) -> Edges | None:
    step = -(-max(grey.shape) // _THUMBNAIL_PX)
    if min(grey.shape) < 40 * step:
        return None
    thumbnail = cv2.GaussianBlur(cv2.resize(grey, None, fx=1 / step, fy=1 / step), (3, 3), 0.5)
    light = cv2.morphologyEx(
        thumbnail, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8), borderType=cv2.BORDER_REPLICATE
    )
    points, normals, sharp = _straight_steps(light)
    rough = _best_sides(points, normals, sharp, light.shape) if len(points) else []
    if not rough:
        return None
    middle_of_cell = (step - 1) * (0.5 + 0.5j)
    sides = np.array(
        [_exact(grey, on * step + middle_of_cell, normals[line], 3 * step) for line, on in rough]
    )
    outline = Box(0, 0, grey.shape[1], grey.shape[0]).corners
    for side in sides:
        outline = _cut(outline, side)
    if len(outline) < 3 or cv2.contourArea(xy(outline)) < _SMALLEST * grey.size:
        return None
    paper = cv2.fillConvexPoly(np.zeros_like(light), xy(outline / step).astype(np.int32), 1)
    elsewhere, level = cv2.dilate(paper, np.ones((7, 7), np.uint8)) == 0, np.quantile(light[paper > 0], 0.3)
    as_light = np.count_nonzero(light[elsewhere] > 0.85 * level) > 0.1 * cv2.countNonZero(paper)
    marked = np.count_nonzero(cv2.subtract(light, thumbnail)[elsewhere] > 0.12 * level) > _FEW_MARKS_PX
    return Edges(sides, outline, not as_light and (len(sides) >= 3 or not marked))
