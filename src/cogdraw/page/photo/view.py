"""Decide from what a picture shows how to see it from straight above, and how else it might be seen."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from cogdraw.core.geometry import Box, Floats, Pixels, Points, xy
from cogdraw.core.page import WORKING_SIDE_PX, Page
from cogdraw.page.formats.scale import has_sensor_shape
from cogdraw.page.ink.separate import sampled
from cogdraw.page.photo.camera import Camera, sheet_shapes, tilt_from, warped
from cogdraw.page.photo.edges import Edges, sheet_edges
from cogdraw.page.photo.printed import Guides, printed_guides

#: Views that differ by less than this share of a drawing's size give the same scores and measures.
_SAME_SHAPE = 0.015
_SLIGHT_DEG, _STEEPEST_DEG = 10, 62
_UNLIKELY = 0.2
#: Of a rival view, when nothing in the picture speaks for it or against it.
_OPEN = 0.4
#: Trimmed from the sheet's edge, as a share of its size, so that no desk is left.
_TRIM = 0.004
SCANNED_WHITE = 235
#: Smaller pictures are crops, with too little print to go by.
_SMALLEST_PHOTO_PX = 600


@dataclass(frozen=True)
class View:
    #: The homography from the picture to the sheet, and the outline in the picture of what is kept.
    warp: Floats
    kept: Points
    #: Other homographies that may be the true one, each with its probability.
    rivals: tuple[tuple[Floats, float], ...] = ()


def _reshaping(warp: Floats, other: Floats, kept: Points) -> float:
    """How far a large circle in the middle differs between two views, beyond its size and turn."""
    box = Box.around(kept)
    ring = box.centre + min(box.width, box.height) / 3 * np.exp(2j * np.pi * np.arange(12) / 12)
    one, two = (points - points.mean() for points in (warped(warp, ring), warped(other, ring)))
    return float(np.linalg.norm(two - one * np.vdot(one, two) / np.vdot(one, one)) / np.linalg.norm(two))


def _of_whole_sheet(corners: Points, kept: Points, camera: Camera) -> View:
    def onto(ratio: float) -> Floats:
        sheet = Box(0, 0, 1000, 1000 * ratio)
        return np.asarray(cv2.getPerspectiveTransform(xy(corners), xy(sheet.corners)), float)

    (likeliest, _), *others = ((onto(ratio), chance) for ratio, chance in sheet_shapes(corners, camera))
    return View(likeliest, kept, tuple(other for other in others if other[1] > _UNLIKELY))


def _of_guides(page: Page, edges: Edges | None, kept: Points, camera: Camera, photo: bool) -> View:
    of_edges = Guides.of([] if edges is None else edges.sides, 1.0)
    of_print = printed_guides(page.grey, None if edges is None else edges.outline)
    # One or two straight lines may be the person's, or a shadow's.
    guides = of_edges + of_print if len(of_edges.ends) + len(of_print.ends) >= 3 else of_edges
    if not photo and len(guides.ends) < 3:
        return View(np.eye(3), kept)
    tilt = tilt_from(guides, camera)
    if tilt.square_after < 0.7 * len(guides.ends) or tilt.degrees > _STEEPEST_DEG:
        tilt = tilt_from(Guides.of([], 1.0), camera)
    tilted = tilt.degrees > _SLIGHT_DEG and (photo or tilt.square_after >= max(4, tilt.square_before + 2))
    rivals = tuple((rival, _OPEN) for rival in tilt.rivals if photo or tilted)
    return View(tilt.likeliest if tilted else np.eye(3), kept, rivals)


def view_of(page: Page) -> View | None:
    """None for a scan, a tablet's picture or a cropped drawing."""
    if page.mm_per_px is not None:
        return None
    light = cv2.dilate(sampled(page.grey, 48), np.ones((3, 3), np.uint8))
    white = np.count_nonzero(light < SCANNED_WHITE) < 0.02 * light.size
    if white and not page.photo:
        return None
    picture = Box(0, 0, page.grey.shape[1], page.grey.shape[0])
    edges = sheet_edges(page.grey)
    dim = np.count_nonzero(light < SCANNED_WHITE) > 0.3 * light.size
    photo = page.photo or bool(dim and has_sensor_shape((picture.width, picture.height)))
    photo |= edges is not None and len(edges.sides) >= (2 if edges.alone else 3)
    kept = edges.outline if photo and edges is not None and edges.alone else picture.corners
    if edges is not None and (corners := edges.corners) is not None:
        view = _of_whole_sheet(corners, kept, Camera.of(page))
    else:
        if not photo and picture.side < _SMALLEST_PHOTO_PX:
            return None
        view = _of_guides(page, edges, kept, Camera.of(page), photo)
    rivals = (rival for rival in view.rivals if _reshaping(view.warp, rival[0], kept) > _SAME_SHAPE)
    return replace(view, rivals=tuple(rivals))


def _in_range(warp: Floats, kept: Points) -> Points:
    """The outline, less what is so far off that it is too blurred to read."""
    middle = kept.mean()
    here, depths = (warp[2] @ np.array([at.real, at.imag, np.ones_like(at.real)]) for at in (middle, kept))
    return np.asarray(middle + (kept - middle) * 0.55 / np.maximum(1 - depths / here, 0.55))


def from_above(page: Page, warp: Floats, kept: Points) -> tuple[Page, Floats, Points]:
    """The page, the homography to it, and the outline on it of what the picture shows."""
    picture = Box(0, 0, page.grey.shape[1], page.grey.shape[0])
    flat = _reshaping(np.eye(3), warp, kept) < _SAME_SHAPE
    if flat and np.array_equal(kept, picture.corners):
        return page, np.eye(3), kept
    kept = _in_range(warp, kept)
    outline = warped(warp, kept)
    outline += 2 * _TRIM * (outline.mean() - outline)
    box = Box.around(outline)
    as_fine = (cv2.contourArea(xy(kept)) / cv2.contourArea(xy(warped(warp, kept)))) ** 0.5
    # The near side has more detail than the average, and resampling must not lose it.
    scale = min(1.25 * as_fine, WORKING_SIDE_PX / box.side)
    placed = np.array([[scale, 0, -scale * box.left], [0, scale, -scale * box.top], [0, 0, 1]]) @ warp
    outline = scale * (outline - complex(box.left, box.top))
    size = max(1, int(scale * box.width)), max(1, int(scale * box.height))
    unseen = cv2.fillConvexPoly(np.full(size[::-1], 255, np.uint8), xy(outline).round().astype(np.int32), 0)
    centres = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # OpenCV counts from the middle of a pixel.

    def seen(pixels: Pixels) -> Pixels:
        above = cv2.warpPerspective(
            pixels, np.linalg.inv(centres) @ placed @ centres, size, borderMode=cv2.BORDER_REPLICATE
        )
        above[unseen > 0] = np.quantile(above[::16, ::16][unseen[::16, ::16] == 0], 0.3, axis=0)
        return above

    # Under a tilt, a pixel covers more paper in one place than in another, and an area in pixels means nothing.
    file_px = page.file_px_per_px * (as_fine / scale) ** 2 if flat and page.file_px_per_px else None
    colour = None if page.colour is None else seen(page.colour)
    return replace(page, grey=seen(page.grey), colour=colour, file_px_per_px=file_px), placed, outline
