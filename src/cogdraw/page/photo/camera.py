"""The geometry of a tilted view: from a sheet's four corners, or from lines that are square on the sheet."""

from dataclasses import dataclass

import cv2
import numpy as np

from cogdraw.core.geometry import Box, Floats, Points, xy
from cogdraw.core.page import Page
from cogdraw.page.photo.printed import Guides

#: A phone's focal length as a multiple of the picture's longer side, and the spread of its logarithm.
_FOCAL_LENGTH, _FOCAL_SPREAD = 0.85, 0.25
#: A lens that focuses close, or a picture that was cropped, makes the stated length a little short.
_STATED_SPREAD = 0.06
#: Height to width, and how common each is: the A series, Letter and Legal. The rest may have any shape.
_PAPERS = ((2**0.5, 0.55), (11 / 8.5, 0.3), (14 / 8.5, 0.02))
_OTHER_PAPER = 0.13
#: How well a sheet's shape and the squareness of its corners are measured.
_SHAPE_ERROR, _SQUARE_ERROR = 0.012, 0.012
_TILT_SPREAD_RAD = np.radians(24)
#: Rival views lie this many standard deviations away.
_RIVAL_AT = 1.5


@dataclass(frozen=True)
class Camera:
    centre: complex
    focal_px: float
    #: Of the focal length's logarithm.
    spread: float

    @classmethod
    def of(cls, page: Page) -> "Camera":
        height, width = page.grey.shape
        centre = complex(width, height) / 2
        if page.focal_length_px is None:
            return cls(centre, _FOCAL_LENGTH * max(width, height), _FOCAL_SPREAD)
        return cls(centre, page.focal_length_px, _STATED_SPREAD)


def warped(warp: Floats, points: Points) -> Points:
    x, y, depth = warp @ np.array([points.real, points.imag, np.ones(len(points))])
    return np.asarray((x + 1j * y) / depth)


def _likelihood(error: Floats, spread: float) -> Floats:
    """With long tails, since a sheet may be curled and a photo cropped."""
    return np.asarray(0.37 / spread / (1 + (error / spread) ** 2 / 3) ** 2)


def sheet_shapes(corners: Points, camera: Camera) -> list[tuple[float, float]]:
    """Each ratio of height to width that the sheet may have, with its probability, the likeliest first.

    The view fixes the ratio only once the focal length is known, and that only if no edge is level.
    """
    unit = xy(Box(0, 0, 1, 1).corners)
    plane = cv2.getPerspectiveTransform(unit, xy((corners - camera.centre) / camera.focal_px))
    logs = np.linspace(-3.5, 3.5, 141)
    focal = np.exp(camera.spread * logs)
    across, down = (np.stack(np.broadcast_arrays(x, y, focal * z)) for x, y, z in plane.T[:2])
    width, height = np.linalg.norm(across, axis=0), np.linalg.norm(down, axis=0)
    weights = np.exp(-(logs**2) / 2) * _likelihood((across * down).sum(0) / (width * height), _SQUARE_ERROR)
    ratios = np.log(height / width)
    shapes = [(float(np.exp(np.average(ratios, weights=weights))), _OTHER_PAPER * float(weights.sum()))]
    for ratio, share in _PAPERS:
        for way in (ratio, 1 / ratio):
            shapes.append((way, share / 2 * float(weights @ _likelihood(ratios - np.log(way), _SHAPE_ERROR))))
    total = sum(weight for _, weight in shapes)
    return sorted(((ratio, weight / total) for ratio, weight in shapes), key=lambda shape: -shape[1])


def _unwarp(view: Floats, camera: Camera) -> Floats:
    """A view is the tilt about x and y, the turn of the lines, and the focal length's logarithm."""
    focal = camera.focal_px * np.exp(view[3])
    rays = np.array([[1, 0, -camera.centre.real], [0, 1, -camera.centre.imag], [0, 0, focal]])
    return np.asarray(np.diag([focal, focal, 1]) @ cv2.Rodrigues(np.array([view[0], view[1], 0.0]))[0] @ rays)


def _askew(view: Floats, guides: Guides, camera: Camera) -> Floats:
    ends = warped(_unwarp(view, camera), guides.ends.ravel())
    return np.asarray(np.angle((ends[1::2] - ends[::2]) ** 4 * np.exp(-4j * view[2])) / 4)


@dataclass(frozen=True)
class Tilt:
    """Homographies from the picture to the sheet."""

    likeliest: Floats
    rivals: tuple[Floats, ...]
    degrees: float
    #: How many guides are square once it is undone, and how many without undoing it.
    square_after: int
    square_before: int


def tilt_from(guides: Guides, camera: Camera) -> Tilt:
    """The least tilt that makes the guides square. Where they leave it open, the rivals are far apart."""
    prior = np.diag(np.array([_TILT_SPREAD_RAD, _TILT_SPREAD_RAD, 10, camera.spread]) ** -2.0)
    view, certainty = np.zeros(4), prior
    steps = guides.ends[:, 1] - guides.ends[:, 0]
    ways = (steps / np.abs(steps)) ** 4
    view[2] = np.angle((ways / guides.error_rad).sum()) / 4
    square_before = (np.abs(np.angle(ways / ways[:, None])) / 4 < 3 * guides.error_rad).sum(1).max(initial=0)
    # The errors allowed shrink by stages, so that a line that is no guide drops out.
    for allowed_deg in np.geomspace(6, 0.05, 12) if len(steps) else ():
        askew = _askew(view, guides, camera)
        slopes = np.array([_askew(view + nudge, guides, camera) - askew for nudge in 1e-5 * np.eye(4)]) / 1e-5
        variance = guides.error_rad**2 + np.radians(allowed_deg) ** 2
        weighted = slopes / variance / (1 + askew**2 / (6 * variance)) ** 2
        certainty = weighted @ slopes.T + prior
        view -= np.linalg.solve(certainty, weighted @ askew + prior @ view).clip(-0.3, 0.3)
    spread = np.linalg.inv(certainty)
    variances, axes = np.linalg.eigh(spread[:2, :2])
    moves = _RIVAL_AT * (spread[:, :2] @ axes / np.sqrt(variances)).T
    turn = np.eye(3)
    turn[:2] = cv2.getRotationMatrix2D((0, 0), np.degrees(view[2]), 1)
    return Tilt(
        turn @ _unwarp(view, camera),
        tuple(turn @ _unwarp(view + sign * move, camera) for move in moves for sign in (1, -1)),
        float(np.degrees(np.hypot(*view[:2]))),
        int((np.abs(_askew(view, guides, camera)) < 3 * guides.error_rad).sum()),
        int(square_before),
    )
