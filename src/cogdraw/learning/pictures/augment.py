"""The papers' augmentations, on 8-bit grey pictures, where they cost next to nothing."""

from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Floats, Pixels

#: `upright` varies brightness, contrast, shift and scale. `any-way-up` turns, flips, shears and zooms.
Variation = Literal["upright", "any-way-up", "none"]


def _distortion(rng: Generator, kind: Variation) -> Floats:
    scale = rng.uniform(0.9, 1.1)
    if kind == "upright":
        return np.eye(2) * scale
    angle, shear, flip = rng.uniform(0, 2 * np.pi), rng.uniform(-0.15, 0.15), rng.choice([-1, 1])
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return np.asarray(0.9 * scale * turn @ np.array([[flip, shear], [0, 1]]))


def augmented(rng: Generator, pictures: Pixels, kind: Variation) -> Pixels:
    """A varied copy of each of (count, side, side). New margins are white like the paper, not black."""
    if kind == "none":
        return pictures
    side, varied = pictures.shape[1], np.empty_like(pictures)
    middle = np.full(2, (side - 1) / 2)
    for picture, out in zip(pictures, varied, strict=True):
        linear = _distortion(rng, kind)
        shift = middle - linear @ middle + rng.uniform(-0.05, 0.05, 2) * side
        cv2.warpAffine(picture, np.column_stack((linear, shift)), (side, side), out, borderValue=255)
        if kind == "upright":
            contrast, brightness = rng.uniform(0.9, 1.2), rng.uniform(-0.1, 0.1) * 255
            cv2.addWeighted(out, contrast, out, 0, brightness, out)
    return varied
