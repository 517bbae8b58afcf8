"""What the two networks are shown, in reading and in training alike."""

import cv2
import numpy as np

from cogdraw.core.geometry import Floats, Points, sixteenths

#: The label network sees the square around one circle.
LABEL_SIDE_PX = 32
#: It reads a label that is turned by up to this much.
LABEL_TILT_DEG = 25
#: The line network sees the whole trail, scaled so that a circle has this radius.
RADIUS_PX = 12
#: It halves its view three times.
STRIDE_PX = 8


def with_discs(view: Floats, centres: Points) -> Floats:
    """The ink, and beside it where the circles are."""
    discs = np.zeros(view.shape, np.uint8)
    for centre in sixteenths(centres).tolist():
        cv2.circle(discs, centre, 16 * RADIUS_PX, 1, cv2.FILLED, cv2.LINE_8, 4)
    return np.stack((view, discs), dtype=np.float32)
