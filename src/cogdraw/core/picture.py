"""The evidence: a drawing with what was found drawn over it."""

import copy
import io
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Box, Floats, Pixels, Points, sixteenths, xy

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
#: Of 255: anything fainter is the paper's grain.
_MARK_LEVEL = 24
_PANELS_ACROSS = 3
_HEAT_LEVELS = ((1, 1, 0.95), (1, 0.9, 0.3), (1, 0.45, 0.2))


@dataclass(frozen=True)
class Line:
    at: Points
    role: Role
    dashed: bool = False
    filled: bool = False


@dataclass(frozen=True)
class Dot:
    at: Points
    role: Role
    radius_px: int = 5


@dataclass(frozen=True)
class Label:
    at: complex
    text: str
    role: Role


Mark = Line | Dot | Label


def moved(mark: Mark, origin: complex, unit: complex) -> Mark:
    at: Any = origin + unit * mark.at
    return replace(mark, at=at)


@dataclass(frozen=True)
class Heat:
    """A map from 0 to 1 that covers a frame of the page."""

    frame: Frame
    values: Floats


@dataclass(frozen=True)
class Panel:
    title: str = ""
    marks: tuple[Mark, ...] = ()
    #: Whether to leave the drawing out and show the marks alone.
    bare: bool = False
    heat: Heat | None = None


@cache
def font(size: int = 15) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _dashes(path: Points) -> list[Points]:
    travelled = np.concatenate(([0], np.abs(np.diff(path)).cumsum()))
    return [np.interp([start, start + 6], travelled, path) for start in np.arange(0, travelled[-1], 12)]


def _draw(canvas: Pixels, mark: Line | Dot, path: Points) -> None:
    colour = tuple(bytes.fromhex(COLOURS[mark.role][1:]))
    if isinstance(mark, Dot):
        for centre in xy(path).astype(int).tolist():
            cv2.circle(
                canvas,
                centre,
                mark.radius_px,
                colour,
                cv2.FILLED,
                cv2.LINE_AA if mark.radius_px else cv2.LINE_8,
            )
        return
    pieces = [sixteenths(piece) for piece in (_dashes(path) if mark.dashed else [path])]
    if mark.filled:
        cv2.addWeighted(
            cv2.fillPoly(canvas.copy(), pieces, colour, cv2.LINE_AA, 4), 0.45, canvas, 0.55, 0, canvas
        )
    else:
        cv2.polylines(canvas, pieces, False, colour, 2, cv2.LINE_AA, 4)


class Illustration(ABC):
    """A picture of the evidence. It is drawn when first asked for, so one that nobody looks at costs nothing."""

    _jpeg: bytes | None = None

    @abstractmethod
    def image(self) -> Image.Image:
        """Give the picture as a Pillow image."""

    @property
    @abstractmethod
    def wide(self) -> bool:
        """Whether it needs the whole width of a page."""

    def without_marks(self) -> "Illustration":
        """For a rater who must not see what the machine found."""
        return self

    def _encoded(self, kind: str) -> bytes:
        buffer = io.BytesIO()
        self.image().save(buffer, kind, quality=80)
        return buffer.getvalue()

    @property
    def jpeg(self) -> bytes:
        if self._jpeg is None:
            self._jpeg = self._encoded("JPEG")
        return self._jpeg

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture in the format that the suffix names."""
        self.image().save(path)

    def _repr_png_(self) -> bytes:
        return self._encoded("PNG")


class Picture(Illustration):
    """A drawing, in one or more panels.

    Only what lies around each of `drawings` is shown, since the rest of the page may bear a name.
    Positions are in the page's pixels.
    """

    def __init__(
        self, page: Pixels, drawings: Sequence[Points], panels: Sequence[Panel], turn_deg: float = 0
    ) -> None:
        box = Box.around(np.concatenate(drawings))
        side = box.side * (1 + 4 * _MARGIN)
        left, top = (max(0, int(edge - side / 2)) for edge in (box.centre.real, box.centre.imag))
        self._crop = page[top : top + int(side) + 2, left : left + int(side) + 2].copy()
        self._origin = complex(left, top)
        self._frame = Frame(box.centre - self._origin, side, side, SIDE_PX, turn_deg)
        self._drawings, self._panels = drawings, panels
        self._hidden: Sequence[Box] = ()

    @property
    def drawing(self) -> Points:
        """The points of the first drawing."""
        return self._drawings[0]

    def _seen(self, on_page: Points | complex) -> Points:
        return np.atleast_1d(self._frame.to_view(on_page - self._origin))

    def _cut_out(self, frame: Frame, drawings: Sequence[Points]) -> tuple[Pixels, Pixels]:
        """The darkness in and just around the drawings, and the mask of what is in them."""
        # The light is evened out, so that a shadow does not hide faint pencil.
        width = (max(self._crop.shape) // 6) | 1
        paper = cv2.morphologyEx(self._crop, cv2.MORPH_CLOSE, np.ones((width, width), np.uint8))
        darkness = frame.view(cv2.divide(cv2.subtract(paper, self._crop), paper, scale=255))
        hulls, shown = np.zeros_like(darkness), np.zeros_like(darkness)
        for drawing in (frame.to_view(points - self._origin) for points in drawings):
            hull = cv2.convexHull(xy(drawing).astype(np.int32))
            cv2.fillConvexPoly(hulls, hull, 1)
            cv2.polylines(shown, [hull], True, 1, 1 + int(1.5 * _MARGIN * Box.around(drawing).side))
        shown |= hulls
        for box in self._hidden:
            corners = cv2.convexHull(xy(frame.to_view(box.corners - self._origin)).astype(np.int32))
            cv2.fillConvexPoly(shown, corners, 0)
        return np.asarray(darkness * shown), hulls

    def drawing_alone(self, side_px: int) -> tuple[Frame, Pixels]:
        """The first drawing, upright and black on white, and where that view lies on the page."""
        box = Box.around(self._drawings[0])
        side = box.side * (1 + 2 * _MARGIN)
        frame = Frame(box.centre, side, side, side_px, self._frame.turn_deg)
        darkness, _ = self._cut_out(replace(frame, centre=box.centre - self._origin), self._drawings[:1])
        return frame, np.asarray(255 - 255 * full_strength(darkness), np.uint8)

    def beside(self, panels: Sequence[Panel]) -> "Picture":
        """This picture, followed by more panels of the same drawing."""
        return self._showing([*self._panels, *panels])

    def marked(self, marks: Sequence[Mark]) -> "Picture":
        """With these further marks on its last panel. Nothing is drawn yet."""
        other, last = copy.copy(self), self._panels[-1]
        other._panels, other._jpeg = [*self._panels[:-1], replace(last, marks=(*last.marks, *marks))], None
        return other

    def hiding(self, boxes: Sequence[Box]) -> "Picture":
        """With nothing shown in these boxes, even where they lie within a drawing."""
        other = copy.copy(self)
        other._hidden, other._jpeg = boxes, None
        vars(other).pop("_background", None)
        return other

    def without_marks(self) -> "Picture":
        return self._showing([Panel()])

    def _showing(self, panels: Sequence[Panel]) -> "Picture":
        _ = self._background  # Worked out first, so that both pictures share it.
        other = copy.copy(self)
        other._panels, other._jpeg = panels, None
        return other

    @cached_property
    def _background(self) -> Pixels:
        darkness, hulls = self._cut_out(self._frame, self._drawings)
        # Around a drawing, only the marks that reach into it are shown. The others may be a heading or a name.
        marked = (darkness > _MARK_LEVEL).astype(np.uint8)
        marks: Pixels = cv2.connectedComponents(marked)[1]
        reaches = np.zeros(marks.max() + 1, np.uint8)
        reaches[marks[(hulls & marked) > 0]] = 1
        shown: Pixels = hulls | cv2.dilate(reaches[marks], np.ones((3, 3), np.uint8))
        return np.asarray(255 - darkness * shown, np.uint8)

    def _heated(self, background: Pixels, heat: Heat) -> Pixels:
        side = heat.frame.side_px
        corners = self._seen(heat.frame.to_page(np.array([0, side, 1j * side])))
        warp = cv2.getAffineTransform(xy(np.array([0, side, 1j * side])), xy(corners))
        strength = cv2.warpAffine(
            cv2.resize(heat.values, (side, side), interpolation=cv2.INTER_CUBIC), warp, (SIDE_PX,) * 2
        ).clip(0, 1)
        # White through yellow to red, over which black ink stays legible.
        tint = np.stack([np.interp(strength, (0, 0.5, 1), levels) for levels in _HEAT_LEVELS], axis=2)
        return np.asarray(background * tint, np.uint8)

    def _panel(self, panel: Panel, background: Pixels) -> Image.Image:
        plain = np.full_like(background, 255) if panel.bare else background
        if panel.heat is not None:
            plain = self._heated(plain, panel.heat)
        drawn = plain.copy()
        for mark in panel.marks:
            if not isinstance(mark, Label):
                _draw(drawn, mark, self._seen(mark.at))
        # The ink shows through the marks.
        image = Image.fromarray(cv2.addWeighted(drawn, 0.75, plain, 0.25, 0))
        canvas = ImageDraw.Draw(image)
        for label in panel.marks:
            if isinstance(label, Label):
                half = canvas.textlength(label.text, font()) / 2 + 4
                x, y = np.clip(xy(self._seen(label.at))[0], (half, 10), (SIDE_PX - half, SIDE_PX - 10))
                canvas.rounded_rectangle((x - half, y - 9, x + half, y + 9), 5, COLOURS[label.role])
                canvas.text((x, y), label.text, "white", font(), "mm")
        canvas.text((12, 8), panel.title, "black", font(28))
        return image

    def image(self) -> Image.Image:
        background = cv2.cvtColor(self._background, cv2.COLOR_GRAY2RGB)
        count = len(self._panels)
        size = SIDE_PX * min(count, _PANELS_ACROSS), SIDE_PX * math.ceil(count / _PANELS_ACROSS)
        sheet = Image.new("RGB", size, "white")
        for index, panel in enumerate(self._panels):
            row, column = divmod(index, _PANELS_ACROSS)
            sheet.paste(self._panel(panel, background), (column * SIDE_PX, row * SIDE_PX))
        return sheet

    @property
    def wide(self) -> bool:
        return len(self._panels) > 1
