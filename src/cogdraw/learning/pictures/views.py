"""How a page becomes a picture model's input. A model is scored with the view that it was trained with."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box, Pixels
from cogdraw.core.page import Page
from cogdraw.core.picture import Picture
from cogdraw.core.result import Result
from cogdraw.core.sheet import Sheet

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
    #: stretched to a square, as in Raksasat et al., and `standardised` is that of Li et al.
    kind: ViewKind
    side_px: int

    def of(self, sheet: Sheet, result: Result) -> Pixels:
        return self.framed(sheet, result)[1]

    def framed(self, sheet: Sheet, result: Result) -> tuple[Frame, Pixels]:
        """Where the view lies on the page, and its pixels, dark on light. A recording has only the found view."""
        if isinstance(result.picture, Picture) and (self.kind == "found" or not isinstance(sheet, Page)):
            return result.picture.drawing_alone(self.side_px)
        grey = sheet.grey if isinstance(sheet, Page) else np.full((1, 1), 255, np.uint8)
        if self.kind == "standardised":
            return _standardised(grey, self.side_px)
        height, width = grey.shape
        frame = Frame(complex(width, height) / 2, width, height, self.side_px)
        return frame, cv2.resize(grey, (self.side_px,) * 2, interpolation=cv2.INTER_AREA)
