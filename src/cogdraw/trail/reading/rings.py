"""Find rings of one size, whatever is drawn over them.

Each point on the edge of a mark votes for the centres that lie one radius away, square to the edge. A ring's
votes all fall together, and those of a line or a word do not.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box, Floats, Pixels, Points
from cogdraw.trail.order import COUNT

_SMALLEST_PX, _RADIUS_STEP = 6.5, 1.2
#: No ten circles with room between them are larger than this share of the area searched.
_LARGEST = 1 / 12
_CELLS_PER_RADIUS = 4.5
_MOST_VOTERS, _MOST_RINGS = 2000, COUNT + 4
_WEAKEST = 0.7
_SECTORS = 24
#: The share of its round that a ring must show. It is low because the label has the last word.
_LEAST_WHOLE = 0.45


@dataclass(frozen=True)
class Rings:
    centres: Points
    radii: Floats
    #: The share of each ring's round that is there.
    whole: Floats


def _edges(view: Pixels) -> tuple[Points, Points]:
    """Points on the middle of the marks, and the unit step across the mark at each."""
    smooth = cv2.GaussianBlur(view, (5, 5), 0.9)
    across, down = cv2.spatialGradient(smooth)
    found = cv2.findNonZero(cv2.Canny(across, down, 16, 32, L2gradient=True))
    x, y = np.empty((2, 0), int) if found is None else found.reshape(-1, 2).T.astype(int)
    normals = (across[y, x] + 1j * down[y, x]).astype(np.complex64)
    normals /= np.abs(normals)
    return (x + 0.5 + 1j * (y + 0.5) + normals).astype(np.complex64), normals


def _peaks(points: Points, normals: Points, radius: float, side_px: int) -> tuple[Points, Floats]:
    """The likeliest centres, and their votes for each pixel of radius."""
    cell = radius / _CELLS_PER_RADIUS
    width = int((side_px + 2 * radius) / cell) + 4
    cast = np.concatenate((points + radius * normals, points - radius * normals))
    cells = (cast.view(np.float32) * (1 / cell) + (_CELLS_PER_RADIUS + 1)).astype(np.int32)
    counts = np.bincount(cells[1::2] * width + cells[::2], minlength=width**2).astype(np.float32)
    votes = cv2.GaussianBlur(counts.reshape(width, width), (3, 3), 1.0)
    tops = np.flatnonzero(
        (votes == cv2.dilate(votes, np.ones((9, 9), np.uint8))) & (votes > 0.2 * votes.max())
    )
    tops = tops[np.argsort(-votes.ravel()[tops])[:_MOST_RINGS]]
    centres = (tops % width + 1j * (tops // width) - (_CELLS_PER_RADIUS + 0.5) * (1 + 1j)) * cell
    return centres, np.asarray(votes.ravel()[tops] / radius)


def _fitted(points: Points, normals: Points, centres: Points, radius: float) -> Rings:
    """Move and size each ring to suit the edges that run along it."""
    ring, point = np.nonzero(np.abs(points - centres[:, None].astype(np.complex64)) < 1.45 * radius)
    points, normals, count = points[point], normals[point], len(centres)
    radii = np.full(count, radius)
    for slack in (0.3, 0.25, 0.18, 0.14, 0.12):
        outward = points - centres[ring]
        distance = np.abs(outward) + 1e-6
        outward, off = outward / distance, distance - radii[ring]
        along = (np.abs((outward * normals.conj()).imag) < 0.2 + slack) & (np.abs(off) < slack * radius + 0.5)
        weights = along / np.maximum(np.bincount(ring, along, count), 1)[ring]
        pull = off * weights * outward
        centres = centres + 1.6 * (
            np.bincount(ring, pull.real, count) + 1j * np.bincount(ring, pull.imag, count)
        )
        radii = radii + np.bincount(ring, off * weights, count)
    seen = np.zeros((count, _SECTORS))
    seen[ring[along], np.floor(np.angle(outward[along]) * _SECTORS / (2 * np.pi)).astype(int)] = 1
    return Rings(centres, radii, seen.mean(1))


def find_rings(ink: Pixels, box: Box, side_px: int) -> Rings:
    """In the page's pixels, the most complete first. The box is searched at `side_px` across."""
    frame = Frame(box.centre, box.side, box.side, side_px)
    points, normals = _edges(frame.view(ink))
    if not len(points):
        return Rings(points, np.empty(0), np.empty(0))
    every = 1 + len(points) * 320 // (_MOST_VOTERS * side_px)
    radii = np.exp(np.arange(np.log(_SMALLEST_PX), np.log(_LARGEST * side_px), np.log(_RADIUS_STEP))).tolist()
    peaks = [_peaks(points[::every], normals[::every], radius, side_px) for radius in radii]
    # The first few do not count, since a clock's face or a ringed answer may outvote any circle of a trail.
    best = int(np.argmax([votes[2:COUNT].sum() for _, votes in peaks]))
    centres, votes = peaks[best]
    # Once ten stand out, the weaker ones are not worth fitting.
    rings = _fitted(points, normals, centres[votes >= _WEAKEST * votes[:COUNT].min()], radii[best])
    kept: list[int] = []
    for index in np.argsort(-rings.whole, kind="stable"):
        apart = np.abs(rings.centres[kept] - rings.centres[index]) > 1.8 * radii[best]
        if rings.whole[index] >= _LEAST_WHOLE and apart.all():
            kept.append(index)
    return Rings(
        frame.to_page(rings.centres[kept]), rings.radii[kept] * frame.width / side_px, rings.whole[kept]
    )
