"""A lamp's reflection in a photo, which whitens ink and paper alike."""

from collections.abc import Sequence

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels, Points
from cogdraw.page.ink.separate import sampled

_SAMPLE_PX = 128
_BLINDING = 240
#: How far glare outshines the paper all around it: in levels of grey if it is blinding, and else as a share.
_OUTSHINES, _OUTSHINES_DIM = 7, 0.09
#: As a share of the picture's longer side.
_WIDEST = 0.5
_SMALLEST_CELLS, _MOST_PATCHES = 7, 3
#: As shares of the picture.
_LARGEST, _LARGEST_DIM = 0.3, 0.06
#: Ink that takes this share of the paper's light is not washed out.
_LEGIBLE = 0.55


def _around_peak(heights: Pixels, peak: Sequence[int], drop: float) -> Pixels:
    """The mask of all that is joined to a peak and at most `drop` below it."""
    mask = np.zeros(np.add(heights.shape, 2), np.uint8)
    cv2.floodFill(heights, mask, peak, 0, drop, 255, 8 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY)
    return np.ascontiguousarray(mask[1:-1, 1:-1])


def _stands_out(light: Pixels, patch: Pixels) -> bool:
    apart = cv2.distanceTransform(1 - patch, cv2.DIST_L2, 3)
    reach = 3 + 0.9 * (cv2.countNonZero(patch) / np.pi) ** 0.5
    around = np.sort(light[(apart > reach) & (apart < reach + 2)])
    if not len(around):
        return False
    inside, outside = cv2.mean(light, patch)[0], float(around[int(0.8 * len(around))])
    if inside > _BLINDING:
        return inside - outside > _OUTSHINES
    # If it is large, or at the picture's edge, it may be the lit side of a shadow.
    area = cv2.countNonZero(patch)
    spot = area == cv2.countNonZero(patch[1:-1, 1:-1]) and area < _LARGEST_DIM * patch.size
    return spot and inside - outside > _OUTSHINES_DIM * inside


def _holds_legible_ink(grey: Pixels, patch: Pixels, step: int) -> bool:
    """In its middle, as a white label does, or a patch of sunlight."""
    depth = cv2.distanceTransform(patch, cv2.DIST_L2, 3)
    rows, columns = np.nonzero(depth > 0.6 * depth.max())
    offsets = np.arange(step) - step // 2
    cells = grey[
        (step * rows[:, None, None] + offsets[:, None]).clip(0, grey.shape[0] - 1),
        (step * columns[:, None, None] + offsets).clip(0, grey.shape[1] - 1),
    ]
    return bool(np.count_nonzero(cells < (1 - _LEGIBLE) * cells.max()) > min(0.005 * cells.size, 6 * step))


def glare_patches(grey: Pixels) -> tuple[Points, ...]:
    """The outline of each patch that is brighter than the paper all around it, and holds no dark ink."""
    step = max(1, max(grey.shape) // _SAMPLE_PX)
    # The median comes first, or closing would spread the bright fringe that compression leaves beside a stroke.
    light = cv2.medianBlur(sampled(grey, _SAMPLE_PX), 3)
    light = cv2.morphologyEx(light, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    brightest = cv2.minMaxLoc(light)[1]
    if np.count_nonzero(light > brightest - _OUTSHINES) > light.size / 2:
        return ()
    # With the paper's own light taken away, glare is found on the dim side of a page too.
    width = int(_WIDEST * max(light.shape)) | 1
    excess = cv2.morphologyEx(light, cv2.MORPH_TOPHAT, np.ones((width, width), np.uint8))
    patches = []
    for _ in range(_MOST_PATCHES):
        _, most, _, peak = cv2.minMaxLoc(excess)
        if most < (_OUTSHINES if light[peak[::-1]] > _BLINDING else _OUTSHINES_DIM * light[peak[::-1]] + 1):
            break
        patch = _around_peak(excess, peak, 0.25 * most)
        enough = _SMALLEST_CELLS <= cv2.countNonZero(patch) < _LARGEST * light.size
        if enough and _stands_out(light, patch) and not _holds_legible_ink(grey, patch, step):
            outline = cv2.convexHull(cv2.findNonZero(patch)).reshape(-1, 2) @ np.array([1, 1j])
            # Ink is already too pale to read a little outside the brightest part.
            patches.append(step * (outline.mean() + 1.25 * (outline - outline.mean())))
        excess[_around_peak(excess, peak, 0.8 * most) > 0] = 0
    return tuple(patches)
