"""The same drawing, stored or captured in the other ways that users bring."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import ExifTags, Image, ImageOps

from cogdraw.simulation import paper

#: Saves a grey, black-on-white drawing under the path, given pictures of other figures.
Condition = Callable[[Image.Image, Path, Generator, list[Image.Image]], object]


def _exif_turned(drawing: Image.Image, path: Path, *_: object) -> None:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    drawing.rotate(90, expand=True).save(path, "JPEG", quality=92, exif=exif)


def _transparent(drawing: Image.Image, path: Path, *_: object) -> None:
    canvas = Image.new("RGBA", drawing.size)
    canvas.putalpha(ImageOps.invert(drawing))
    canvas.save(path, "PNG")


def _fax(drawing: Image.Image, path: Path, *_: object) -> None:
    inches = 3 / drawing.width
    lines = drawing.resize((round(drawing.width * inches * 204), round(drawing.height * inches * 98)))
    lines.point(lambda level: 255 * (level > 150), "1").save(
        path, "TIFF", compression="group4", dpi=(204, 98)
    )


def _enlarged(drawing: Image.Image) -> np.ndarray:
    return np.asarray(ImageOps.contain(drawing, (800, 800)))


def _medium(medium: paper.Medium) -> Condition:
    def save(drawing: Image.Image, path: Path, rng: Generator, _: object) -> None:
        padded = np.pad(_enlarged(drawing), 120, constant_values=255)
        Image.fromarray(paper.on_paper(rng, padded, medium)).save(path, "JPEG", quality=85)

    return save


def _form(drawing: Image.Image, rng: Generator, others: list[Image.Image]) -> np.ndarray:
    chosen = [_enlarged(others[index]) for index in rng.choice(len(others), 2, replace=False)]
    return paper.on_form(rng, _enlarged(drawing), chosen, boxed=rng.random() < 0.5)


def photographed(drawing: Image.Image, path: Path, rng: Generator, others: list[Image.Image]) -> None:
    page = paper.on_paper(rng, _form(drawing, rng, others), "photo")
    Image.fromarray(paper.on_desk(rng, page, 3000, 4000)).save(path, "JPEG", quality=90)


def _pen(widen: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Condition:
    def save(drawing: Image.Image, path: Path, *_: object) -> None:
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
        Image.fromarray(widen(np.pad(_enlarged(drawing), 60, constant_values=255), disc)).save(path, "PNG")

    return save


def _scanned(dpi: int) -> Condition:
    def save(drawing: Image.Image, path: Path, rng: Generator, others: list[Image.Image]) -> None:
        page = Image.fromarray(_form(drawing, rng, others))
        page.resize([side * dpi // 200 for side in page.size]).save(path, "JPEG", quality=85, dpi=(dpi, dpi))

    return save


def _at_an_angle(drawing: Image.Image, path: Path, rng: Generator, _: object) -> None:
    """Tilted by about 25 degrees, from three page widths away."""
    page = np.pad(_enlarged(drawing), 150, constant_values=255)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * np.float32(page.shape[::-1])
    seen = np.array([[0.065, 0.1], [0.935, 0.1], [1, 1], [0, 1]], np.float32) * np.float32(page.shape[::-1])
    tilted = cv2.warpPerspective(
        page, cv2.getPerspectiveTransform(corners, seen), page.shape[::-1], borderValue=255
    )
    Image.fromarray(paper.on_paper(rng, tilted, "photo")).save(path, "JPEG", quality=85)


CONDITIONS: dict[str, Condition] = {
    "turned by EXIF": _exif_turned,
    "lying sideways": lambda drawing, path, *_: drawing.rotate(90, expand=True).save(path, "PNG"),
    "upside down": lambda drawing, path, *_: drawing.rotate(180).save(path, "PNG"),
    "on a transparent canvas": _transparent,
    "light on dark": lambda drawing, path, *_: ImageOps.invert(drawing).save(path, "PNG"),
    "16-bit": lambda drawing, path, *_: Image.fromarray(np.asarray(drawing, np.uint16) * 257).save(
        path, "TIFF"
    ),
    "CMYK": lambda drawing, path, *_: drawing.convert("CMYK").save(path, "JPEG", quality=92),
    "204 x 98 dpi fax": _fax,
    "in faint pencil": _medium("pencil"),
    "on squared paper": _medium("squared"),
    "with a thinner pen": _pen(lambda page, disc: cv2.dilate(page, disc[1:-1, 1:-1])),
    "with a thicker pen": _pen(cv2.erode),
    "photographed at an angle": _at_an_angle,
    "on a whole page at 100 dpi": _scanned(100),
    "on a whole page at 600 dpi": _scanned(600),
    "on a whole page, as a PDF": lambda drawing, path, rng, others: Image.fromarray(
        _form(drawing, rng, others)
    ).save(path, "PDF", resolution=200),
    "12-megapixel photo of that page on a desk": photographed,
}
