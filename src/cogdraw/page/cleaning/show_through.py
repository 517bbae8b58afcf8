"""What is written on the other side of the sheet, or on the next one.

It is paler than pencil, and the paper blurs it, so its edges are softer than those of any mark on the front.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from cogdraw.core.geometry import Floats, Pixels, Points
from cogdraw.page.ink.separate import sampled

#: Darkness out of 255. Faint pencil is about 90.
_FAINTEST, _GRAIN, _SURELY_BEHIND, _PENCIL, _DARKEST = 10, 22, 58, 62, 72
#: The steepest slope of a mark's edge, as a share of its darkness in each pixel. A sharp edge has 0.5.
_SURELY_SOFT, _SOFT, _SHARP = 0.33, 0.36, 0.41
#: The same, as a share of the slope of the marks that are plainly on the front.
_SURELY_SOFTER, _SOFTER = 0.87, 0.97
_SAMPLE_PX = 400
_PROBES = 200
_AROUND = np.arange(-4, 5)


@dataclass(frozen=True)
class ShowThrough:
    #: The ink without it.
    front: Pixels
    marks: Points
    certain: bool
    #: Whether it is so dark that, if it is the only drawing on the page, it is pencil.
    dark: bool


def _probed(ink: Pixels, places: Pixels) -> tuple[Points, Floats, Floats]:
    """Some of the places, each with its mark's darkness and the slope of its edge. Specks are left out."""
    x, y = places[:: -(-len(places) // _PROBES)].T
    rows = (y[:, None] + _AROUND).clip(0, ink.shape[0] - 1)
    columns = (x[:, None] + _AROUND).clip(0, ink.shape[1] - 1)
    patches = ink[rows[:, :, None], columns[:, None]].astype(np.float32)
    down, across = patches[:, 2:] - patches[:, :-2], patches[:, :, 2:] - patches[:, :, :-2]
    down = down[:, :, 2:] + 2 * down[:, :, 1:-1] + down[:, :, :-2]
    across = across[:, 2:] + 2 * across[:, 1:-1] + across[:, :-2]
    darkness = patches.max((1, 2))
    stroke = patches.sum((1, 2)) > 9 * darkness
    return (x + 1j * y)[stroke], darkness[stroke], (np.hypot(down, across).max((1, 2)) / 8 / darkness)[stroke]


def _places(mask: Pixels, step: int) -> Pixels:
    return np.asarray(step * cv2.findNonZero(mask).reshape(-1, 2))


def show_through(ink: Pixels, gain: float) -> ShowThrough | None:
    """`gain` is how many times the ink has been strengthened."""
    small = sampled(ink, _SAMPLE_PX)
    step, enough = max(1, max(ink.shape) // _SAMPLE_PX), 0.3 * max(small.shape)
    peaks = cv2.dilate(small, np.ones((5, 5), np.uint8))
    ridges = cv2.compare(small, cv2.convertScaleAbs(peaks, alpha=0.75), cv2.CMP_GE)
    faint = cv2.min(cv2.inRange(peaks, np.array(_FAINTEST * gain), np.array(_DARKEST * gain)), ridges)
    if (count := cv2.countNonZero(faint)) < enough:
        return None
    marks, darkness, slopes = _probed(ink, _places(faint, step))
    pale = darkness <= _DARKEST * gain
    if pale.sum() < max(10, enough * min(1, _PROBES / count)):
        return None
    # The darker marks count for more, or the paper's grain would outvote them.
    darkness, weights = darkness[pale], darkness[pale] ** 2
    level, most = np.quantile(darkness, (0.5, 0.85), weights=weights, method="inverted_cdf")
    slope = np.quantile(slopes[pale], 0.5, weights=weights, method="inverted_cdf")
    surely_soft, soft, limit = _SURELY_SOFT, _SOFT, min(2 * level, _DARKEST * gain)
    darker = cv2.min(cv2.inRange(peaks, np.array(_DARKEST * gain + 1), np.array(255.0)), ridges)
    if cv2.countNonZero(darker) > enough / 2:
        _, front, front_slopes = _probed(ink, _places(darker, step))
        if not len(front) or np.median(front) < 1.7 * level:
            return None  # These are the lighter stretches of the same pencil.
        softer = np.median(front_slopes) * np.array([_SURELY_SOFTER, _SOFTER])
        surely_soft, soft = np.minimum(softer, (_SOFT, _SHARP))
        limit = min(1.2 * most, 1.6 * level) + 4 * gain
    if slope > soft:
        return None
    kept = cv2.dilate(cv2.threshold(ink, limit, 255, cv2.THRESH_BINARY)[1], np.ones((3, 3), np.uint8))
    certain = level < _GRAIN * gain or (slope < surely_soft and level < _SURELY_BEHIND * gain)
    return ShowThrough(ink & kept, marks[pale], bool(certain), bool(level > _PENCIL * gain))
