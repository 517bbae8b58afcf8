"""What the two networks are shown, in training and in use."""

import cv2
import numpy as np

from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Box, Floats, Pixels

#: The page's longer side at a glance, and the side of a cell of what is said about it.
GLANCE_PX, GLANCE_CELL_PX = 320, 8
#: The network that glances takes sides that are multiples of this.
GLANCE_BLOCK_PX = 64
#: The side and the cell of the close look at one drawing.
CLOSE_PX, CLOSE_CELL_PX = 128, 4
#: A glance's pixel where the page is even.
EVEN = 128
#: A mark this much darker than its surroundings is shown at half strength, so that faint pencil is seen.
_HALF_CONTRAST = 0.07
#: The close look takes in a little more than the box, which is only roughly known.
_CLOSE_ZOOM = 0.87


def glance(grey: Pixels) -> tuple[Pixels, float]:
    """The page, reduced and with its lighting evened out; and how many of its pixels one of these covers."""
    whole = max(grey.shape) // GLANCE_PX
    scale = max(grey.shape) / GLANCE_PX
    height, width = (max(1, round(side / scale)) for side in grey.shape)
    # Halving is several times quicker than averaging over any other distance.
    while whole >= 2 and min(grey.shape) >= 2:
        even = grey[: grey.shape[0] // 2 * 2, : grey.shape[1] // 2 * 2]
        grey, whole = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), whole // 2
    small = cv2.resize(grey, (width, height), interpolation=cv2.INTER_LINEAR).astype(np.float32)
    around = cv2.blur(small, (15, 15))
    darker = around - small
    contrast = darker / (np.abs(darker) + _HALF_CONTRAST * (around + 16))
    return cv2.convertScaleAbs(contrast, alpha=127, beta=EVEN), scale


def as_input(glanced: Pixels) -> Floats:
    below, right = (-side % GLANCE_BLOCK_PX for side in glanced.shape)
    padded = cv2.copyMakeBorder(glanced, 0, below, 0, right, cv2.BORDER_CONSTANT, value=EVEN)
    return (padded.astype(np.float32) - EVEN) / EVEN


def close_frame(box: Box) -> Frame:
    return Frame.around(box, CLOSE_PX).varied(zoom=_CLOSE_ZOOM)


def close_view(ink: Pixels, frame: Frame) -> Floats:
    return full_strength(frame.view(ink))
