"""The papers' augmentations, on 8-bit grey pictures, where they cost next to nothing."""

import cv2
import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Floats, Pixels


def _distortion(rng: Generator, kind: str) -> Floats:
    scale = rng.uniform(0.9, 1.1)
    if kind == "clock":  # Turning or flipping a clock would change what it shows.
        return np.eye(2) * scale
    angle, shear, flip = rng.uniform(0, 2 * np.pi), rng.uniform(-0.15, 0.15), rng.choice([-1, 1])
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return np.asarray(0.9 * scale * turn @ np.array([[flip, shear], [0, 1]]))


def augmented(rng: Generator, pictures: Pixels, kind: str) -> Pixels:
    """A varied copy of each of (count, side, side). New margins are white like the paper, not black."""
    if kind == "none":
        return pictures
    side, varied = pictures.shape[1], np.empty_like(pictures)
    middle = np.full(2, (side - 1) / 2)
    for picture, out in zip(pictures, varied, strict=True):
        linear = _distortion(rng, kind)
        shift = middle - linear @ middle + rng.uniform(-0.05, 0.05, 2) * side
        cv2.warpAffine(picture, np.column_stack((linear, shift)), (side, side), out, borderValue=255)
        if kind == "clock":
            contrast, brightness = rng.uniform(0.9, 1.2), rng.uniform(-0.1, 0.1) * 255
            cv2.addWeighted(out, contrast, out, 0, brightness, out)
    return varied
