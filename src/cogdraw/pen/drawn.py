"""A recorded drawing as the page that the picture tests read, with the way back to its strokes."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from cogdraw.core.geometry import Box, Points, sixteenths
from cogdraw.core.page import Page
from cogdraw.core.recording import Recording
from cogdraw.pen.strokes import PenOptions, Strokes, on_axes

_SIDE_PX, _MARGIN_PX = 900, 40


@dataclass(frozen=True, eq=False)
class Drawn:
    strokes: Strokes
    #: Lines that were on the sheet before the pen touched it, in the file's coordinates.
    printed: tuple[Points, ...]
    #: Which of the file's coordinates point right and up, and whether that is known or only tried.
    axes: str
    axes_known: bool
    #: The point in the middle of the page, with y down, and the side of a pixel. Both are in the file's unit.
    centre: complex
    units_per_px: float
    units_per_mm: float | None
    sheet_side: float | None = None

    @classmethod
    def of(cls, recording: Recording, strokes: Strokes, axes: str, options: PenOptions) -> "Drawn":
        box = Box(0, 0, 0, 0)
        if len(strokes.points):
            box = Box.around(on_axes(np.concatenate((strokes.points, *recording.printed)), axes).conj())
        return cls(
            strokes,
            recording.printed,
            axes,
            bool(options.axes or recording.axes),
            box.centre,
            (box.side or 1) / (_SIDE_PX - 2 * _MARGIN_PX),
            options.units_per_mm or recording.units_per_mm,
            recording.sheet_side,
        )

    def to_page(self, in_file: Points) -> Points:
        """Where points of the recording lie on the page, in its pixels."""
        offsets = (on_axes(in_file, self.axes).conj() - self.centre) / self.units_per_px
        return np.asarray(offsets + complex(_SIDE_PX, _SIDE_PX) / 2)

    @cached_property
    def page(self) -> Page:
        grey = np.full((_SIDE_PX, _SIDE_PX), 255, np.uint8)
        if not len(self.strokes.points):
            return Page(grey)
        lines = [sixteenths(self.to_page(line)) for line in (*self.strokes.each, *self.printed)]
        cv2.polylines(grey, lines, False, 0, 3, cv2.LINE_AA, 4)
        unit = self.units_per_px
        return Page(grey, unit**2, unit / self.units_per_mm if self.units_per_mm else None)
