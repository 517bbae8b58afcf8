"""How a page becomes a picture model's input. A model is scored with the view that it was trained with."""

from dataclasses import dataclass
from typing import Literal

import cv2

from cogdraw.geometry import Box, Pixels
from cogdraw.ink.frame import Frame
from cogdraw.inputs.page import Page
from cogdraw.result import Result

ViewKind = Literal["found", "whole", "standardised"]
#: Formula 1 of Li et al. (2022) weighs the darkest, the lightest and the mean level. It gives no weights.
_DARKEST_WEIGHT, _LIGHTEST_WEIGHT = 0.4, 0.05


def _standardised(grey: Pixels, side_px: int) -> tuple[Frame, Pixels]:
    """Threshold, crop to the ink and pad to a square."""
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    mean_weight = 1 - _DARKEST_WEIGHT - _LIGHTEST_WEIGHT
    level = _DARKEST_WEIGHT * darkest + _LIGHTEST_WEIGHT * lightest + mean_weight * cv2.mean(grey)[0]
    ink = cv2.compare(grey, level, cv2.CMP_LT)  # type: ignore[call-overload]
    left, top, width, height = cv2.boundingRect(ink)
    box = Box(left, top, left + width, top + height)
    frame = Frame(box.centre, max(box.side, 1), max(box.side, 1), side_px)
    return frame, cv2.bitwise_not(frame.view(ink))


@dataclass(frozen=True)
class View:
    #: `found` is the drawing as the reader found it, upright and evenly lit. `whole` is the page
    #: stretched to a square, as in the clock paper, and `standardised` is the pentagon paper's.
    kind: ViewKind
    side_px: int

    def of(self, page: Page, result: Result) -> tuple[Frame, Pixels]:
        """Where the view lies on the page, and its pixels, dark on light."""
        if self.kind == "standardised":
            return _standardised(page.grey, self.side_px)
        if self.kind == "found" and result.picture is not None:
            return result.picture.drawing_alone(self.side_px)
        height, width = page.grey.shape
        frame = Frame(complex(width, height) / 2, width, height, self.side_px)
        return frame, cv2.resize(page.grey, (self.side_px,) * 2, interpolation=cv2.INTER_AREA)
