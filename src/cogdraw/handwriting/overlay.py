"""The writing, with its loops coloured by the pen's speed."""

import cv2
import numpy as np
from PIL import Image, ImageDraw

from cogdraw.core.geometry import Box, xy
from cogdraw.core.picture import COLOURS, Illustration, font
from cogdraw.handwriting.reading.kinematics import Writing

LEGEND = {"wrong": "stop"}
_WIDTH_PX, _TALLEST_PX, _MARGIN_PX, _KEY_PX = 1200, 900, 24, 34
_NARROWEST_PX = 620
_LEVELS = 24
_SPEED_COLOURS = cv2.applyColorMap(np.linspace([0], [235], _LEVELS).astype(np.uint8), cv2.COLORMAP_VIRIDIS)[
    :, 0, ::-1
]
#: More loops than this are not numbered.
_NUMBERED = 40


class WritingPicture(Illustration):
    """Ligatures, and whatever else is not a loop, are grey."""

    def __init__(self, writing: Writing, timed: bool, units_per_mm: float | None) -> None:
        self._writing, self._timed, self._units_per_mm = writing, timed, units_per_mm

    @property
    def wide(self) -> bool:
        box = Box.around(self._writing.motion.position)
        return box.width > 0.8 * box.height

    def image(self) -> Image.Image:
        writing, motion = self._writing, self._writing.motion
        box = Box.around(motion.position.conj())
        scale = min((_WIDTH_PX - 2 * _MARGIN_PX) / (box.width or 1), _TALLEST_PX / (box.height or 1))
        points = xy((motion.position.conj() - complex(box.left, box.top)) * scale) + _MARGIN_PX
        fine = (points * 16).astype(np.int32)
        width = max(_NARROWEST_PX, int(box.width * scale) + 2 * _MARGIN_PX)
        canvas = np.full((int(box.height * scale) + 2 * _MARGIN_PX + _KEY_PX, width, 3), 255, np.uint8)
        cv2.polylines(canvas, np.split(fine, motion.bounds[1:-1]), False, (190, 190, 190), 1, cv2.LINE_AA, 4)
        spans = zip(writing.cuts.start, writing.cuts.end, strict=True)
        inside = np.concatenate([np.arange(0), *(np.arange(start, end - 1) for start, end in spans)])
        fastest = float(np.percentile(motion.speed, 98)) or 1
        levels = np.minimum(motion.speed[inside] / fastest * _LEVELS, _LEVELS - 1).astype(int) * self._timed
        for level in np.unique(levels):
            steps = inside[levels == level]
            pieces = list(np.stack((fine[steps], fine[steps + 1]), 1))
            cv2.polylines(canvas, pieces, False, _SPEED_COLOURS[level].tolist(), 2, cv2.LINE_AA, 4)

        image = Image.fromarray(canvas)
        pen = ImageDraw.Draw(image)
        for number, (x, y) in enumerate(points[writing.cuts.top] if len(writing) <= _NUMBERED else (), 1):
            pen.text((x, y - 4), str(number), "black", font(14), "mb")
        if self._timed:
            radius = 5 if len(writing) <= _NUMBERED else 2.5
            for x, y in points[writing.stop_spans.mean(1).astype(int)]:
                pen.ellipse(
                    (x - radius, y - radius, x + radius, y + radius), outline=COLOURS["wrong"], width=2
                )
            top = image.height - _KEY_PX + 8
            image.paste(Image.fromarray(_SPEED_COLOURS[None]).resize((240, 14)), (_MARGIN_PX + 62, top))
            limit = (
                f"{fastest / self._units_per_mm:.0f} mm/s"
                if self._units_per_mm
                else f"{float(f'{fastest:.3g}'):g} units/s"
            )
            pen.text((_MARGIN_PX, top - 2), "Speed 0", "black", font(14))
            pen.text((_MARGIN_PX + 310, top - 2), limit, "black", font(14))
        return image
