"""A drawing on a whole sheet, clean and then spoilt in each of the ways that real paper is."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Box
from cogdraw.simulation import camera, damage

#: A4 and Letter, at 4 pixels a millimetre.
_SHEETS = ((1188, 840), (1118, 864))


@dataclass(frozen=True)
class Sheet:
    page: np.ndarray
    drawing: Box
    #: Another drawing, on a page of the same size.
    back: np.ndarray


def _placed(rng: Generator, drawing: np.ndarray, shape: tuple[int, int]) -> tuple[np.ndarray, Box]:
    x, y, width, height = cv2.boundingRect((drawing < 160).astype(np.uint8))
    scale = rng.uniform(300, 480) / max(width, height)
    drawing = drawing[max(0, y - 3) : y + height + 3, max(0, x - 3) : x + width + 3]
    drawing = cv2.resize(
        drawing, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    )
    top, left = (np.array(shape) - drawing.shape) // 2 + rng.integers(-50, 50, 2)
    page = np.full(shape, 255, np.uint8)
    page[top : top + drawing.shape[0], left : left + drawing.shape[1]] = drawing
    x, y, width, height = cv2.boundingRect((page < 160).astype(np.uint8))
    return page, Box(x, y, x + width, y + height)


def sheet_of(rng: Generator, drawing: np.ndarray, other: np.ndarray) -> Sheet:
    """Both are grey, black on white."""
    shape = _SHEETS[rng.random() < 0.3]
    page, box = _placed(rng, drawing, shape)
    return Sheet(cv2.cvtColor(page, cv2.COLOR_GRAY2RGB), box, _placed(rng, other, shape)[0])


def _with_print(rng: Generator, sheet: Sheet) -> np.ndarray:
    page, box = sheet.page.copy(), sheet.drawing.grown(rng.uniform(55, 75))
    if rng.random() < 0.5:
        cv2.rectangle(page, (int(box.left), int(box.top)), (int(box.right), int(box.bottom)), (0, 0, 0), 2)
    for baseline in (box.top - 85, box.top - 55, box.top - 25, box.bottom + 35, box.bottom + 65):
        text = "Please draw in the space here, and take as long as you need"[: rng.integers(35, 60)]
        place = int(box.left), int(baseline)
        cv2.putText(page, text, place, cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 0, 0), 1, cv2.LINE_AA)
    return page


def _tilted(rng: Generator, page: np.ndarray, fill: tuple[float, float]) -> np.ndarray:
    return camera.photographed(rng, page, camera.Shot.random(rng, rng.uniform(25, 45), rng.uniform(*fill)))


def _glared(rng: Generator, sheet: Sheet) -> np.ndarray:
    rows, columns = np.nonzero(sheet.page[..., 0] < 128)
    index = rng.integers(len(rows))
    radius_px = sheet.drawing.side * rng.uniform(0.08, 0.25)
    return damage.glared(rng, sheet.page, complex(columns[index], rows[index]), radius_px)


SPOILT: dict[str, Callable[[Generator, Sheet], np.ndarray]] = {
    "tilted": lambda rng, sheet: _tilted(rng, sheet.page, (0.7, 0.97)),
    "tilted, corners out of view": lambda rng, sheet: _tilted(rng, sheet.page, (1.1, 1.5)),
    "tilted, print only": lambda rng, sheet: _tilted(
        rng, np.pad(_with_print(rng, sheet), ((900, 900), (900, 900), (0, 0)), constant_values=255), (4, 4.6)
    ),
    "folded": lambda rng, sheet: damage.folded(rng, sheet.page, sheet.drawing),
    "streaked": lambda rng, sheet: damage.streaked(rng, sheet.page, sheet.drawing),
    "boxed": lambda rng, sheet: damage.boxed(rng, sheet.page, sheet.drawing),
    "show-through": lambda rng, sheet: damage.showing_through(rng, sheet.page, sheet.back),
    "dithered": lambda rng, sheet: damage.dithered(rng, sheet.page),
    "ticked": lambda rng, sheet: damage.ticked(rng, sheet.page, sheet.drawing),
    "highlighted": lambda rng, sheet: damage.highlighted(rng, sheet.page, sheet.drawing),
    "glare": _glared,
}
