"""The square view of one figure that the detector is shown."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from cogdraw.core.geometry import Box, Floats, Pixels

#: Paper left around the figure, as a share of its size.
_MARGIN = 0.045
#: A long figure is stretched towards a square by at most this much, which keeps its writing legible.
_MAX_STRETCH = 1.45
_FAINT = 24


@dataclass(frozen=True)
class Frame:
    """A rectangle of the page, shown as a square of `side_px` and turned clockwise by `turn_deg`."""

    centre: complex
    width: float
    height: float
    side_px: int
    turn_deg: float = 0.0

    @classmethod
    def around(cls, box: Box, side_px: int) -> "Frame":
        least, room = max(box.side, 1) / _MAX_STRETCH, 1 + 2 * _MARGIN
        return cls(box.centre, max(box.width, least) * room, max(box.height, least) * room, side_px)

    def varied(self, turn_deg: float = 0, zoom: float = 1) -> "Frame":
        width, height = self.width / zoom, self.height / zoom
        return replace(self, width=width, height=height, turn_deg=self.turn_deg + turn_deg)

    @cached_property
    def _spin(self) -> complex:
        return complex(np.exp(1j * np.radians(self.turn_deg)))

    def to_view(self, on_page: Any) -> Any:
        """Where a point of the page, or each of an array of them, lies in the view."""
        offset = on_page - self.centre
        unit = offset.real / self.width + 1j * offset.imag / self.height
        return (unit * self._spin + 0.5 + 0.5j) * self.side_px

    def to_page(self, in_view: Any) -> Any:
        unit = (in_view / self.side_px - 0.5 - 0.5j) / self._spin
        return unit.real * self.width + 1j * unit.imag * self.height + self.centre

    def view(self, ink: Pixels) -> Pixels:
        """Cut this frame out of a page's ink."""
        # Whole multiples are drawn large and averaged down, so that no hairline falls between samples.
        fineness = min(4, max(1, round(max(self.width, self.height) / self.side_px + 0.1)))
        origin, right, down = self.to_page(np.array([0.5 + 0.5j, 1.5 + 0.5j, 0.5 + 1.5j]) / fineness)
        right, down, origin = right - origin, down - origin, origin - 0.5 - 0.5j
        matrix = np.array([[right.real, down.real, origin.real], [right.imag, down.imag, origin.imag]])
        size = (self.side_px * fineness,) * 2
        large = cv2.warpAffine(ink, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return cv2.resize(large, (self.side_px,) * 2, interpolation=cv2.INTER_AREA)


def full_strength(view: Pixels) -> Floats:
    """A view scaled so that its strokes reach 1, however thin or faint the pen."""
    counts = np.asarray(cv2.calcHist([view], [0], None, [256], [0, 256])).ravel()[_FAINT:].cumsum()
    strong = _FAINT + int(np.searchsorted(counts, 0.85 * counts[-1]))
    return np.asarray(cv2.LUT(view, np.minimum(np.arange(256, dtype=np.float32) / strong, 1)))
