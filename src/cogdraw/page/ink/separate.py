"""Ink from paper, under any light."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels, Points
from cogdraw.core.page import Page
from cogdraw.page.ink.ruling import without_ruling

#: Ink weaker than this is not taken for a mark.
MARK_LEVEL = 20
#: Dark areas wider than this share of the page are shadow or desk, and narrower ones are ink.
_WIDEST_MARK = 0.05
_SURVEY_PX = 64
_HALVED_FROM_PX = 600
#: In levels of grey.
_EVEN = 6


@dataclass(frozen=True)
class Ink:
    #: 0 on bare paper, rising to 255 with the darkness of the mark.
    strength: Pixels
    #: The page itself, dark on light.
    grey: Pixels
    #: How many times faint ink was strengthened.
    gain: float
    #: The two ends of each line of a printed box or table that was taken out.
    printed_lines: Points = field(default_factory=lambda: np.empty((0, 2), complex))
    #: Of what the picture shows, where undoing its perspective has made that other than a rectangle.
    outline: Points | None = None


def sampled(picture: Pixels, side_px: int) -> Pixels:
    """Every so many pixels, such that at least `side_px` are left along the longer side."""
    step = max(1, max(picture.shape) // side_px)
    return np.ascontiguousarray(picture[::step, ::step])


def _is_light_on_dark(grey: Pixels) -> bool:
    """Strokes are whatever stands out from its surroundings; a dark page alone may only be dimly lit."""
    if cv2.mean(sampled(grey, _SURVEY_PX))[0] > 170:
        return False
    small = sampled(grey, 128)
    around = cv2.medianBlur(small, 9)  # Wider than twice the thickest pen.
    lighter, darker = cv2.subtract(small, around), cv2.subtract(around, small)
    # Judged where the surroundings are typical of the page's middle, which leaves out a desk's grain.
    height, width = around.shape
    typical = float(np.median(around[height // 4 : height - height // 4, width // 4 : width - width // 4]))
    if np.count_nonzero(around > min(typical + 45, 150)) > 0.1 * around.size:
        return False  # It is lit paper, beside a desk or a shadow.
    on_page = cv2.inRange(around, np.array(typical - 45), np.array(typical + 45))
    return cv2.norm(lighter, cv2.NORM_L2, on_page) > 1.4 * cv2.norm(darker, cv2.NORM_L2, on_page)


def _bare_paper(grey: Pixels) -> Pixels:
    """Closing fills in the strokes, and keeps the edges of shadows and of the sheet where they are."""
    width = max(15, int(_WIDEST_MARK * max(grey.shape))) | 1
    if max(grey.shape) <= _HALVED_FROM_PX:
        return cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((width, width), np.uint8))
    # The lightest of every four pixels stands for them. Eroding by a cell more keeps edges on their dark side.
    lightest = cv2.dilate(grey, np.ones((2, 2), np.uint8), anchor=(0, 0))
    size, width = (max(1, grey.shape[1] // 2), max(1, grey.shape[0] // 2)), width // 2 | 1
    spread = cv2.dilate(
        cv2.resize(lightest, size, interpolation=cv2.INTER_NEAREST), np.ones((width, width), np.uint8)
    )
    return cv2.resize(cv2.erode(spread, np.ones((width + 2, width + 2), np.uint8)), grey.shape[::-1])


def even_level(grey: Pixels) -> int | None:
    """The grey of the paper, if it is the same all over, as on most scans and every tablet."""
    paper = cv2.dilate(sampled(grey, 2 * _SURVEY_PX), np.ones((7, 7), np.uint8))
    darkest, lightest, *_ = cv2.minMaxLoc(paper)
    return int(lightest) if lightest - darkest <= _EVEN else None


def dark_on_light(grey: Pixels) -> Pixels:
    return cv2.bitwise_not(grey) if _is_light_on_dark(grey) else grey


def darkness_of(grey: Pixels) -> Pixels:
    """How much of the paper's light each pixel takes away, from 0 to 255."""
    level = even_level(grey)
    if level:
        darkness = cv2.addWeighted(grey, -255 / level, grey, 0, 255)
    else:
        paper = _bare_paper(grey)
        darkness = cv2.divide(cv2.subtract(paper, grey), paper, scale=255)
    # Grain is measured patch by patch, as it is stronger in shadow and far stronger on a desk.
    grain = cv2.medianBlur(sampled(darkness, _SURVEY_PX), 11)
    if grain.any():
        darkness = cv2.subtract(darkness, cv2.resize(cv2.convertScaleAbs(grain, alpha=1.8), grey.shape[::-1]))
    return darkness


def strengthened(darkness: Pixels) -> tuple[Pixels, float]:
    """Faint pencil is brought up, but never so far that a blank page's mottling would become marks."""
    gain = float(np.clip(200 / max(cv2.minMaxLoc(darkness)[1], 1), 1, 2.5))
    return cv2.convertScaleAbs(darkness, alpha=gain) if gain > 1 else darkness, gain


def separate(page: Page) -> Ink:
    """Every mark but the paper's ruling. `cleaning.clean` takes damage and other inks out as well."""
    grey = dark_on_light(page.grey)
    strength, gain = strengthened(darkness_of(grey))
    return Ink(without_ruling(strength, MARK_LEVEL), grey, gain)
