"""A lamp's reflection in a photo, which whitens ink and paper alike."""

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels, Points
from cogdraw.page.ink.separate import sampled

_SAMPLE_PX = 128
_BLINDING = 240
#: In levels of grey: how far glare outshines the paper around it.
_OUTSHINES = 12
_LARGEST = 0.3


def glare_patches(grey: Pixels) -> tuple[Points, ...]:
    """The outline of each white patch that fades into greyer paper and holds no dark ink."""
    small = sampled(grey, _SAMPLE_PX)
    brightest = cv2.minMaxLoc(small)[1]
    if brightest < _BLINDING or np.count_nonzero(small > brightest - _OUTSHINES) > small.size / 2:
        return ()
    step = max(1, max(grey.shape) // _SAMPLE_PX)
    light = cv2.medianBlur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)), 3)
    brightest = cv2.minMaxLoc(light)[1]
    white = (light >= max(_BLINDING, brightest - 5)).astype(np.uint8)
    patches = []
    for edge in cv2.findContours(white, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        area = cv2.contourArea(edge)
        if not 3 <= area < _LARGEST * small.size:
            continue
        apart = cv2.distanceTransform(cv2.fillPoly(np.ones_like(small), [edge], 0), cv2.DIST_L2, 3)
        reach = 4 + 1.2 * (area / np.pi) ** 0.5
        around = light[(apart > reach) & (apart < reach + 2)]
        if not len(around) or np.quantile(around, 0.8) > light[apart == 0].mean() - _OUTSHINES:
            continue
        if (small[apart == 0] < 0.6 * brightest).mean() < 0.002:
            outline = edge.reshape(-1, 2) @ np.array([1, 1j])
            # Ink is already too pale to read a little outside the white.
            patches.append(step * (outline.mean() + 1.25 * (outline - outline.mean())))
    return tuple(patches)
