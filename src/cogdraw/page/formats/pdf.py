"""PDF pages, scanned or vector, with their ink annotations."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from cogdraw.core.content import version_of
from cogdraw.core.errors import InputError
from cogdraw.core.page import WORKING_SIDE_PX, Page, check_size, damaged, is_scanner_dpi

# PDFium is not thread-safe, even across documents.
_LOCK = threading.Lock()
_TAIL_BYTES = 16_384
#: 300 dpi. A small page has no more detail to give than that.
_MAX_SCALE = 300 / 72
#: Opening takes time in proportion to the pages, so a long document stays open for a run of them. Not for
#: longer, since PDFium keeps every picture that it has read.
_LONG, _PAGES_AT_ONCE = 200, 32
_kept: dict[object, pdfium.PdfDocument] = {}


def _open(path: Path) -> pdfium.PdfDocument:
    with ExitStack() as unless_opened:
        file = unless_opened.enter_context(path.open("rb"))
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
        # PDFium mends a cut file as best it can, and would show a half-drawn page as if it were whole.
        if b"%%EOF" not in file.read():
            raise damaged("PDF", "its end is missing")
        file.seek(0)
        document = pdfium.PdfDocument(file, autoclose=True)
        unless_opened.pop_all()
    return document


@contextmanager
def _opened(path: Path, number: int = 0) -> Iterator[pdfium.PdfDocument]:
    """To read page `number`, or with 0 only to count them."""
    key = (version_of(path), number // _PAGES_AT_ONCE)
    with _LOCK:
        try:
            if key not in _kept:
                _close_kept()
                _kept[key] = _open(path)
            yield _kept[key]
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise InputError(
                    "the PDF is encrypted. Open it with its password and save a copy without"
                ) from None
            raise damaged("PDF", error) from error
        finally:
            if key in _kept and (len(_kept[key]) < _LONG or number in (0, len(_kept[key]))):
                _close_kept()


def _close_kept() -> None:
    while _kept:
        _kept.popitem()[1].close()


def count_pages(path: Path) -> int:
    with _opened(path) as document:
        return len(document)


def _resolution(page: pdfium.PdfPage) -> tuple[float, bool]:
    """The dpi of the page's largest picture, and whether the page is true to the paper's size.

    A page of strokes or type, with at most a logo, is counted in points.
    """
    dpi, largest = 72.0, 0.1 * page.get_width() * page.get_height()
    for picture in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        width, height = picture.get_px_size()
        check_size(width, height)
        matrix = picture.get_matrix()
        if (area := abs(matrix.a * matrix.d - matrix.b * matrix.c)) > largest:
            dpi, largest = 72 * (width * height / area) ** 0.5, area
    vector = largest == 0.1 * page.get_width() * page.get_height()
    return dpi, vector or (is_scanner_dpi(dpi) and largest > 0.85 * page.get_width() * page.get_height())


def read_page(path: Path, number: int) -> Page:
    with _opened(path, number) as document, closing(document[number - 1]) as page:
        dpi, to_scale = _resolution(page)
        scale = min(_MAX_SCALE, WORKING_SIDE_PX / max(page.get_size()))
        with closing(page.render(scale=scale, grayscale=True)) as bitmap:
            grey = np.array(bitmap.to_numpy().reshape(bitmap.height, bitmap.width))
        return Page(grey, (dpi / 72 / scale) ** 2, 25.4 / 72 / scale if to_scale else None)
