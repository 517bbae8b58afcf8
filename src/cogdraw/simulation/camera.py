"""A sheet on a desk, photographed from any angle."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Pixels
from cogdraw.simulation import render

_DESKS = ((150, 105, 65), (70, 70, 75), (40, 60, 110), (175, 160, 135), (25, 25, 25))


@dataclass(frozen=True)
class Shot:
    tilt_deg: float
    #: The direction on the page of the line about which it is tilted: 0 is along its lines of text.
    axis_deg: float = 0
    roll_deg: float = 0
    #: As a multiple of the picture's longer side.
    focal_length: float = 0.8
    #: How much of the picture the sheet spans. Above 1, some of it is out of view.
    fill: float = 0.85
    size_px: tuple[int, int] = (1200, 1600)

    @classmethod
    def random(cls, rng: Generator, tilt_deg: float, fill: float) -> "Shot":
        axis_deg = rng.choice([0, 0, 90, rng.uniform(0, 360)])
        return cls(tilt_deg, axis_deg, rng.choice([0, rng.normal(0, 7)]), rng.uniform(0.7, 1.2), fill)


def _seen_corners(shot: Shot, corners: Pixels) -> Pixels:
    axis = np.radians(shot.axis_deg)
    tilt = cv2.Rodrigues(-np.radians(shot.tilt_deg) * np.array([np.cos(axis), np.sin(axis), 0]))[0]
    roll = cv2.Rodrigues(np.array([0, 0, np.radians(shot.roll_deg)]))[0]
    placed = (corners - corners.mean(0)) @ (roll @ tilt)[:, :2].T
    size = np.array(shot.size_px)
    focal_px = shot.focal_length * size.max()
    # The distance at which the farthest corner lies just at the wanted share of the frame.
    distance = (np.abs(placed[:, :2]) * focal_px / (shot.fill * size / 2) - placed[:, 2:]).max()
    return np.asarray(size / 2 + focal_px * placed[:, :2] / (distance + placed[:, 2:]))


def photographed(rng: Generator, page: Pixels, shot: Shot) -> Pixels:
    """An RGB page as the camera sees it, in uneven light."""
    shape = shot.size_px[::-1]
    grain = cv2.resize(rng.random((shape[0] // 12, 6), np.float32), shot.size_px)
    wood = np.array(_DESKS[rng.integers(len(_DESKS))], np.float32)
    desk = ((1 - rng.uniform(0, 0.35) * grain)[..., None] * wood).astype(np.uint8)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * np.array(page.shape[1::-1], np.float32)
    warp = cv2.getPerspectiveTransform(corners, _seen_corners(shot, corners).astype(np.float32))
    seen = cv2.warpPerspective(page, warp, shot.size_px, desk, borderMode=cv2.BORDER_TRANSPARENT)
    light = rng.uniform(0.8, 0.95) * (1 - rng.uniform(0.05, 0.35) * render.blotches(rng, shape, 3))
    lit = cv2.GaussianBlur(seen, (3, 3), 0.6) * light[..., None].astype(np.float32)
    return np.asarray((lit + 2 * rng.standard_normal((*shape, 1), np.float32)).clip(0, 255), np.uint8)
