"""Whether two pictures are one that was saved twice: turned, reduced or compressed again."""

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels

#: At this size a pencil line on A4 is still darker than the paper by twice `_NOISE_LEVELS`.
_SIDE_PX = 600
#: What compressing and resampling can make of plain paper.
_NOISE_LEVELS = 22
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def _has_more_ink(one: Pixels, other: Pixels) -> bool:
    """Whether any pixel is darker than all that lie within a pixel of it in the other."""
    return int(cv2.subtract(cv2.erode(other, _NEIGHBOURS), one).max()) > _NOISE_LEVELS


def same_picture(one: Pixels, other: Pixels) -> bool:
    """A single stroke that only one of them has makes them different, however much print they share."""
    # Both are reduced, so that neither is sharper than the other.
    scale = min(_SIDE_PX, max(one.shape) // 2, max(other.shape) // 2) / max(one.shape)
    size = max(1, round(one.shape[1] * scale)), max(1, round(one.shape[0] * scale))
    small = cv2.resize(one, size, interpolation=cv2.INTER_AREA)
    for turned in (np.rot90(other, quarters) for quarters in range(4)):
        if abs(turned.shape[0] / turned.shape[1] * one.shape[1] / one.shape[0] - 1) < 0.01:
            rival = cv2.resize(np.ascontiguousarray(turned), size, interpolation=cv2.INTER_AREA)
            if not _has_more_ink(small, rival) and not _has_more_ink(rival, small):
                return True
    return False
