"""A picture at the size at which pages are read, whatever file it came from."""

import cv2

from cogdraw.core.geometry import Pixels
from cogdraw.core.page import WORKING_SIDE_PX


def at_working_size(pixels: Pixels, tallness: float = 1) -> Pixels:
    """`tallness` is a pixel's height over its width, which a fax does not keep at 1."""
    width, height = pixels.shape[1] / min(tallness, 1), pixels.shape[0] * max(tallness, 1)
    shrink = max(1, max(width, height) / WORKING_SIDE_PX)
    size = max(1, round(width / shrink)), max(1, round(height / shrink))
    # Halving is many times faster than averaging by an odd ratio, and what is left needs no averaging.
    while pixels.shape[1] >= 1.5 * size[0] and pixels.shape[0] >= 1.5 * size[1] and min(pixels.shape[:2]) > 3:
        if pixels.shape[1] < 2 * size[0]:
            return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return pixels if size == pixels.shape[1::-1] else cv2.resize(pixels, size)
