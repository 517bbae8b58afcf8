"""A cheap look at whether a page has colour that is worth keeping."""

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels

#: The longer side of the sample. On A4 a tick 15 mm long in a fine pen still covers about 15 of its pixels.
_SAMPLE_SIDE_PX = 480
#: In levels of a chroma channel. A pale highlighter is about 25 from the paper, and JPEG's noise under 6.
_DISTINCT_LEVELS = 12
_FEWEST_PX = 4


def sample_size(width: int, height: int) -> tuple[int, int]:
    """Of a sample of picked pixels, which costs next to nothing and keeps a thin line's colour at full strength."""
    step = max(1, max(width, height) / _SAMPLE_SIDE_PX)
    return max(1, round(width / step)), max(1, round(height / step))


def has_colour(sample: Pixels) -> bool:
    """Whether anything in an RGB sample differs in hue from the paper. An even tint does not count."""
    _, *chromas = cv2.split(cv2.cvtColor(sample, cv2.COLOR_RGB2YCrCb))
    for chroma in chromas:
        paper = int(np.median(chroma[::8, ::8]))
        if (
            np.count_nonzero((chroma > paper + _DISTINCT_LEVELS) | (chroma < paper - _DISTINCT_LEVELS))
            >= _FEWEST_PX
        ):
            return True
    return False
