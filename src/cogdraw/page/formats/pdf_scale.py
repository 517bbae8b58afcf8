"""What a PDF page is made of, and from that the size of its units in a scan's pixels and on paper."""

import io
import math
from dataclasses import dataclass

import pypdfium2 as pdfium
from PIL import Image

from cogdraw.core.geometry import Pixels
from cogdraw.core.page import check_size
from cogdraw.page.formats.scale import is_paper_size, is_scan, shows_camera

MM_PER_POINT = 25.4 / 72
#: What covers less of the page than this (25 mm square on A4) is a logo, and does not hold the drawing.
_LOGO_SHARE = 0.01
#: A scanner may lose a few millimetres at the edges.
_WHOLE_SIDE = 0.97
#: Strips of one scan differ this much in resolution, since their places are rounded.
_SAME_RESOLUTION = 0.03

#: Left, bottom, right and top, in the page's units.
_Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Scale:
    """Each is None where it is not known."""

    file_px_per_unit: float | None = None
    mm_per_unit: float | None = None
    photo: bool = False


@dataclass(frozen=True)
class _Picture:
    source: pdfium.PdfImage
    box: _Box
    #: Pixels to a unit, across the page and up it.
    density: tuple[float, float]

    @property
    def px_per_unit(self) -> float:
        return math.sqrt(self.density[0] * self.density[1])


def _size(box: _Box) -> tuple[float, float]:
    return max(0, box[2] - box[0]), max(0, box[3] - box[1])


def _shown(box: _Box, page: _Box) -> tuple[float, float]:
    """The shares of the page's width and of its height that the box covers."""
    width, height = _size(
        (max(box[0], page[0]), max(box[1], page[1]), min(box[2], page[2]), min(box[3], page[3]))
    )
    return width / _size(page)[0], height / _size(page)[1]


def _cover(pictures: list[_Picture], page: _Box) -> float:
    return sum(math.prod(_shown(picture.box, page)) for picture in pictures)


def _extent(pictures: list[_Picture]) -> _Box:
    lefts, bottoms, rights, tops = zip(*(picture.box for picture in pictures), strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def _to_page(form: pdfium.PdfObject | None) -> pdfium.PdfMatrix:
    """What is inside a form is placed in the form's own units, and forms may be nested."""
    return pdfium.PdfMatrix() if form is None else form.get_matrix().multiply(_to_page(form.container))


def _pictures(page: pdfium.PdfPage) -> list[_Picture]:
    found = []
    for source in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        width, height = source.get_px_size()
        check_size(width, height)
        matrix = source.get_matrix().multiply(_to_page(source.container))
        along, down = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
        if width and height and along and down:
            density = width / along, height / down
            sideways = abs(matrix.b) > abs(matrix.a)
            found.append(_Picture(source, matrix.on_rect(0, 0, 1, 1), density[::-1] if sideways else density))
    return found


def _layers(pictures: list[_Picture], page: _Box) -> list[list[_Picture]]:
    """The pictures by resolution, finest first and without logos. The strips of a scan make one layer."""
    layers: list[list[_Picture]] = []
    for picture in sorted(pictures, key=lambda picture: -picture.px_per_unit):
        if layers and picture.px_per_unit > (1 - _SAME_RESOLUTION) * layers[-1][0].px_per_unit:
            layers[-1].append(picture)
        else:
            layers.append([picture])
    return [layer for layer in layers if _cover(layer, page) >= _LOGO_SHARE]


def _is_one_scan(layers: list[list[_Picture]], page: _Box) -> bool:
    """Whether the finest layer has the pixels that the drawing was stored in.

    Copiers keep the ink as a one-bit layer over a background that is a whole number of times coarser. Where
    pictures lie on each other in another way, the ink may be in any of them, or in a mask that PDFium does not list.
    """
    finest = layers[0]
    if len(layers) == 1 and _cover(finest, page) < 1.1 * math.prod(_shown(_extent(finest), page)):
        return True
    ratios = [finest[0].px_per_unit / layer[0].px_per_unit for layer in layers]
    whole = all(abs(ratio / round(ratio) - 1) < _SAME_RESOLUTION for ratio in ratios)
    return whole and any(picture.source.get_metadata().bits_per_pixel == 1 for picture in finest)


def _fills_page(layer: list[_Picture], page: _Box) -> bool:
    """As one picture or as strips. With margins, or several to a sheet, a picture was fitted to the page."""
    spans = all(max(_shown(picture.box, page)) > _WHOLE_SIDE for picture in layer)
    return spans and min(_shown(_extent(layer), page)) > _WHOLE_SIDE and _cover(layer, page) > _WHOLE_SIDE**2


def _is_from_camera(picture: _Picture) -> bool:
    """A JPEG is often put into a PDF whole, with its metadata."""
    if "DCTDecode" not in picture.source.get_filters():
        return False
    try:
        with Image.open(io.BytesIO(picture.source.get_data(decode_simple=True)), formats=["JPEG"]) as image:
            return shows_camera(image)
    except (OSError, SyntaxError):  # PDFium reads some headers that Pillow does not.
        return False


def _has_resized_form(page: pdfium.PdfPage) -> bool:
    """As when a page is shrunk to fit another, or a signature to fit its field."""
    for form in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_FORM]):
        matrix = _to_page(form)
        box = _to_page(form.container).on_rect(*form.get_bounds())
        resized = abs(abs(matrix.a * matrix.d - matrix.b * matrix.c) - 1) > 0.01
        if resized and math.prod(_shown(box, page.get_bbox())) >= _LOGO_SHARE:
            return True
    return False


def _of_strokes(page: pdfium.PdfPage, unit_pt: float, in_fields: bool) -> Scale:
    """A page without a scan is counted in points, and is true to size if it is a sheet of paper."""
    if _has_resized_form(page):
        return Scale()
    width, height = _size(page.get_mediabox(fallback_ok=False) or page.get_bbox())
    unit_mm = unit_pt * MM_PER_POINT
    on_paper = is_paper_size((width * unit_mm, height * unit_mm))
    # Strokes in a field were made on a pad, whose pixels the file does not keep.
    return Scale(None if in_fields else unit_pt, unit_mm if on_paper else None)


class Contents:
    """Made before the page is drawn, since it refuses a picture that is too large to decode."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page, self._box = page, page.get_bbox()
        self._layers = _layers(_pictures(page), self._box)

    def scan_size(self) -> tuple[int, int] | None:
        """Where a scan with square pixels fills the page: the page's width and height in them, as it is shown."""
        if not self._layers or not _fills_page(self._layers[0], self._box):
            return None
        across, up = self._layers[0][0].density
        width, height = self._page.get_size()
        if abs(across / up - 1) > _SAME_RESOLUTION:
            return None
        if self._page.get_rotation() % 180:
            across, up = up, across
        return round(width * across), round(height * up)

    def scale(self, grey: Pixels, unit_pt: float, in_fields: bool) -> Scale:
        """`grey` shows the page, whose unit is `unit_pt` points long."""
        if not self._layers:
            return _of_strokes(self._page, unit_pt, in_fields)
        photo = any(_is_from_camera(layer[0]) for layer in self._layers)
        if not _is_one_scan(self._layers, self._box):
            return Scale(photo=photo)
        largest = max(self._layers[0], key=lambda picture: math.prod(_size(picture.box)))
        across, up = largest.density
        whole = next((layer for layer in self._layers if _fills_page(layer, self._box)), None)
        if photo or whole is None:
            return Scale(largest.px_per_unit, None, photo)
        width, height = _size(_extent(whole))
        scanned = is_scan((width * across, height * up), (72 * across / unit_pt, 72 * up / unit_pt), grey)
        return Scale(largest.px_per_unit, unit_pt * MM_PER_POINT if scanned else None)
