"""The evidence: a drawing with what was found drawn over it."""

import io
import os
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cogdraw.geometry import Box, Pixels, Points, xy
from cogdraw.ink.frame import Frame

SIDE_PX = 520
#: From Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {
    "outline": "#0072b2",
    "right": "#008a63",
    "wrong": "#d5460a",
    "part": "#b8479a",
    "doubt": "#c98500",
}
Role = Literal["outline", "right", "wrong", "part", "doubt"]
_MARGIN = 0.07


@dataclass(frozen=True)
class Line:
    points: Points
    role: Role
    dashed: bool = False

    def moved(self, origin: complex, unit: complex) -> "Line":
        return Line(origin + unit * self.points, self.role, self.dashed)


@dataclass(frozen=True)
class Dot:
    at: complex
    role: Role

    def moved(self, origin: complex, unit: complex) -> "Dot":
        return Dot(origin + unit * self.at, self.role)


@dataclass(frozen=True)
class Label:
    at: complex
    text: str
    role: Role

    def moved(self, origin: complex, unit: complex) -> "Label":
        return Label(origin + unit * self.at, self.text, self.role)


Mark = Line | Dot | Label


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(15)


def _dashes(path: Points) -> list[Points]:
    travelled = np.concatenate(([0], np.abs(np.diff(path)).cumsum()))
    return [np.interp([start, start + 6], travelled, path) for start in np.arange(0, travelled[-1], 12)]


class Picture:
    """Drawn when first asked for, so a result costs nothing for a picture that nobody looks at.

    Only what lies around `drawing` is shown, since the rest of the page may bear a name.
    Positions are in the page's pixels.
    """

    def __init__(self, page: Pixels, drawing: Points, marks: tuple[Mark, ...], turn_deg: float = 0) -> None:
        box = Box.around(drawing)
        side = box.side * (1 + 4 * _MARGIN)
        left, top = (max(0, int(edge - side / 2)) for edge in (box.centre.real, box.centre.imag))
        self._crop = page[top : top + int(side) + 2, left : left + int(side) + 2].copy()
        self._origin = complex(left, top)
        self._frame = Frame(box.centre - self._origin, side, side, SIDE_PX, turn_deg)
        self._drawing, self._marks = drawing, marks

    def _seen(self, on_page: Points) -> Points:
        return np.asarray(self._frame.to_view(on_page - self._origin))

    def _background(self) -> Pixels:
        paper = max(1.0, float(np.quantile(self._crop[::4, ::4], 0.9))) if self._crop.size else 255
        darkness = self._frame.view(cv2.bitwise_not(cv2.convertScaleAbs(self._crop, alpha=255 / paper)))
        hull = cv2.convexHull(xy(self._seen(self._drawing)).astype(np.int32))
        shown = cv2.fillConvexPoly(np.zeros_like(darkness), hull, 1)
        cv2.polylines(shown, [hull], True, 1, int(_MARGIN * SIDE_PX))
        return cv2.cvtColor(cv2.bitwise_not(darkness * shown), cv2.COLOR_GRAY2RGB)

    def image(self) -> Image.Image:
        plain = self._background()
        drawn = plain.copy()
        for mark in self._marks:
            colour = tuple(bytes.fromhex(COLOURS[mark.role][1:]))
            if isinstance(mark, Line):
                path = self._seen(mark.points)
                paths = [
                    ((xy(p) - 0.5) * 16).astype(np.int32) for p in (_dashes(path) if mark.dashed else [path])
                ]
                cv2.polylines(drawn, paths, False, colour, 2, cv2.LINE_AA, 4)
            elif isinstance(mark, Dot):
                x, y = xy(self._seen(np.array([mark.at])))[0]
                cv2.circle(drawn, (int(x), int(y)), 5, colour, cv2.FILLED, cv2.LINE_AA)
        # The ink shows through the marks.
        image = Image.fromarray(cv2.addWeighted(drawn, 0.75, plain, 0.25, 0))
        canvas = ImageDraw.Draw(image)
        for mark in self._marks:
            if isinstance(mark, Label):
                half = canvas.textlength(mark.text, _font()) / 2 + 4
                x, y = np.clip(
                    xy(self._seen(np.array([mark.at])))[0], (half, 10), (SIDE_PX - half, SIDE_PX - 10)
                )
                canvas.rounded_rectangle((x - half, y - 9, x + half, y + 9), 5, COLOURS[mark.role])
                canvas.text((x, y), mark.text, "white", _font(), "mm")
        return image

    def _encoded(self, kind: str) -> bytes:
        buffer = io.BytesIO()
        self.image().save(buffer, kind, quality=80)
        return buffer.getvalue()

    @cached_property
    def jpeg(self) -> bytes:
        return self._encoded("JPEG")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture in the format that the suffix names."""
        self.image().save(path)

    def _repr_png_(self) -> bytes:
        return self._encoded("PNG")
