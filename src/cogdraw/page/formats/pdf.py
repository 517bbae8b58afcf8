"""PDF pages, scanned or vector, with their ink annotations and what is drawn in their fields."""

import io
import math
import mmap
import os
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium

from cogdraw.core.content import version_of
from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Pixels
from cogdraw.core.page import WORKING_SIDE_PX, Page, damaged
from cogdraw.page.formats.colour import has_colour, sample_size
from cogdraw.page.formats.pdf_scale import Contents
from cogdraw.page.formats.reduce import at_working_size

# PDFium is not thread-safe, even across documents.
_LOCK = threading.Lock()
_TAIL_BYTES = 16_384
#: What archives and transfers fill a file's last block with.
_PADDING = b"\0\x1a\xff \t\r\n"
#: 300 dpi. A small page has no more detail to give than that.
_MAX_SCALE = 300 / 72
#: A4 or Letter at 300 dpi. PDFium reduces a finer scan itself, which saves memory.
_LONGEST_UNREDUCED_PX = 3600
#: Opening takes time in proportion to the pages, so a long document stays open for a run of them. Not for
#: longer, since PDFium keeps every picture that it has read.
_LONG, _PAGES_AT_ONCE = 200, 32
_kept: dict[object, pdfium.PdfDocument] = {}


class _Unpadded(io.FileIO):
    """PDFium looks for the table of contents only near the end, so it is shown the file without its padding."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.end = super().seek(0, os.SEEK_END)
        while self.end and not (content := self.tail().rstrip(_PADDING)):
            self.end = max(0, self.end - _TAIL_BYTES)
        if self.end:
            self.end = max(0, self.end - _TAIL_BYTES) + len(content)

    def tail(self) -> bytes:
        start = self.seek(max(0, self.end - _TAIL_BYTES))
        return self.read(self.end - start)

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        return super().seek(self.end + offset) if whence == os.SEEK_END else super().seek(offset, whence)


def _open(path: Path) -> pdfium.PdfDocument:
    with ExitStack() as unless_opened:
        file = unless_opened.enter_context(_Unpadded(path))
        # PDFium mends a cut file as best it can, and would show a half-drawn page as if it were whole.
        # Objects after the last end mark are a later edit, such as ink, that was cut off.
        _, mark, after = file.tail().rpartition(b"%%EOF")
        if not mark or re.search(rb"\d \d+ obj", after):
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


def _alone(document: pdfium.PdfDocument, number: int) -> pdfium.PdfDocument:
    copy = pdfium.PdfDocument.new()
    copy.import_pages(document, [number - 1])
    return copy


@lru_cache(8)
def _may_set_units(path: Path, version: object) -> bool:
    """The word may also be hidden in a stream of compressed objects."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(b"/ObjStm") >= 0 or content.find(b"/UserUnit") >= 0


def _unit_pt(document: pdfium.PdfDocument, number: int) -> float:
    """The page's /UserUnit. PDFium neither applies nor reports it, but writes it plainly in a copy of the page."""
    saved = io.BytesIO()
    with closing(_alone(document, number)) as copy:
        copy.save(saved)
    content = saved.getvalue()
    found = re.search(rb"/UserUnit\s+(\d*\.?\d+)(\s+0\s+R)?", content)
    if found and found[2]:
        found = re.search(rb"\s%b 0 obj\s+(\d*\.?\d+)" % found[1], content)
    return (float(found[1]) if found else 0) or 1.0


def _annotation_kinds(page: pdfium.PdfPage) -> set[int]:
    kinds = set()
    for index in range(pdfium.raw.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.raw.FPDFPage_GetAnnot(page, index)
        kinds.add(pdfium.raw.FPDFAnnot_GetSubtype(annotation))
        pdfium.raw.FPDFPage_CloseAnnot(annotation)
    return kinds


@contextmanager
def _flattened(document: pdfium.PdfDocument, number: int) -> Iterator[pdfium.PdfPage]:
    """A copy of the page with its fields and stamps as ordinary content, which can be drawn and measured."""
    with closing(_alone(document, number)) as copy:
        with closing(copy[0]) as page:
            pdfium.raw.FPDFPage_Flatten(page, pdfium.raw.FLAT_NORMALDISPLAY)
        with closing(copy[0]) as page:
            yield page


def _drawn(page: pdfium.PdfPage, size: tuple[int, int], grey: bool) -> Pixels:
    """At exactly this size, which `page.render` would round up, and then reduced to the working size."""
    raw = pdfium.raw
    kind, flags = (raw.FPDFBitmap_Gray, 0) if grey else (raw.FPDFBitmap_BGR, raw.FPDF_REVERSE_BYTE_ORDER)
    pixels = np.full((*size[::-1], 1 if grey else 3), 255, np.uint8)
    with closing(
        pdfium.PdfBitmap.new_native(*size, kind, buffer=np.ctypeslib.as_ctypes(pixels.ravel()))
    ) as bitmap:
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, *size, 0, flags | raw.FPDF_ANNOT)
    return at_working_size(pixels[..., 0] if grey else pixels)


def _size_to_draw(page: pdfium.PdfPage, contents: Contents, unit_pt: float) -> tuple[int, int]:
    """A scan is drawn pixel for pixel, since PDFium takes several times longer to reduce it than we do."""
    scan = contents.scan_size()
    if scan is not None and WORKING_SIDE_PX <= max(scan) <= _LONGEST_UNREDUCED_PX:
        return scan
    width, height = page.get_size()
    scale = min(_MAX_SCALE * unit_pt, WORKING_SIDE_PX / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def _is_grey(thing: pdfium.PdfObject) -> bool:
    """Type counts as grey, since on a scan it is the unseen result of text recognition."""
    if not isinstance(thing, pdfium.PdfImage):
        return thing.type in (pdfium.raw.FPDF_PAGEOBJ_TEXT, pdfium.raw.FPDF_PAGEOBJ_FORM)
    # Asked about JPEG 2000, PDFium would decode it whole.
    if "JPXDecode" in thing.get_filters():
        return False
    return bool(thing.get_metadata().colorspace == pdfium.raw.FPDF_COLORSPACE_DEVICEGRAY)


def _grey_and_colour(page: pdfium.PdfPage, size: tuple[int, int]) -> tuple[Pixels, Pixels | None]:
    if not _annotation_kinds(page) and all(map(_is_grey, page.get_objects())):
        return _drawn(page, size, grey=True), None
    colour = _drawn(page, size, grey=False)
    sample = cv2.resize(colour, sample_size(*colour.shape[1::-1]), interpolation=cv2.INTER_NEAREST)
    return cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY), colour if has_colour(sample) else None


def read_page(path: Path, number: int) -> Page:
    with _opened(path, number) as document, ExitStack() as pages:
        page = pages.enter_context(closing(document[number - 1]))
        kinds = _annotation_kinds(page)
        in_fields = pdfium.raw.FPDF_ANNOT_WIDGET in kinds
        if in_fields or pdfium.raw.FPDF_ANNOT_STAMP in kinds:
            page = pages.enter_context(_flattened(document, number))
        contents = Contents(page)
        unit_pt = _unit_pt(document, number) if _may_set_units(path, version_of(path)) else 1.0
        grey, colour = _grey_and_colour(page, _size_to_draw(page, contents, unit_pt))
        scale = math.sqrt(grey.size / math.prod(page.get_size()))
        known = contents.scale(grey, unit_pt, in_fields)
        return Page(
            grey,
            None if known.file_px_per_unit is None else (known.file_px_per_unit / scale) ** 2,
            None if known.mm_per_unit is None else known.mm_per_unit / scale,
            colour,
            known.photo,
        )
