"""The one loader in front of the readers. A file is known by its content, not by its suffix."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cogdraw.core.errors import InputError
from cogdraw.core.page import MAX_PAGES
from cogdraw.core.sheet import Sheet
from cogdraw.page.formats import raster
from cogdraw.pen.formats import load as pen

SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".webp", ".bmp", ".gif", ".tif", ".tiff"}
    | {".heic", ".heif", ".hif", ".pdf"}
)

# Told apart here, and not by trying each decoder, so that a damaged file is still named for what it is.
_SIGNATURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "WEBP": rb"RIFF....WEBP",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "GIF": rb"GIF8[79]a",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "HEIF": rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)",
    "PDF": rb".{0,1000}%PDF-\d",
}


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"it cannot be opened ({error.strerror}). Check the path and its permissions"
        ) from None


def kind_of(path: Path) -> str:
    """The file's format. Raises `InputError` if it is none of ours."""
    with _reachable():
        if path.is_dir():
            next(path.iterdir(), None)
            raise InputError("it is a folder, not a file. Score a folder with score_files")
        if path.exists() and not path.is_file():
            raise InputError("it is a pipe or a device. Save the picture to a file first")
        with path.open("rb") as file:
            head = file.read(4096)
    if not head:
        raise InputError("the file is empty (0 bytes). Copy, export or scan it again")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if recorded := pen.kind_of(head) or ("points" if path.suffix.lower() == ".svc" else None):
        return recorded
    raise InputError(
        "it is not a PNG, JPEG, WebP, BMP, GIF, TIFF, HEIC or PDF file, nor a pen recording "
        "(SVC, InkML, pointer JSON, or text with x, y and time columns). Save it as one of those"
    )


def count_pages(path: Path) -> int:
    kind = kind_of(path)
    if kind == "PDF":
        from cogdraw.page.formats import pdf

        count = pdf.count_pages(path)
    else:
        count = raster.count_pages(path, kind)
    if count > MAX_PAGES:
        raise InputError(f"the file has more than {MAX_PAGES:,} pages. Split it")
    return count


def read_page(path: Path, number: int) -> Sheet:
    """Page `number`, counted from 1."""
    kind = kind_of(path)
    if kind == "PDF":
        from cogdraw.page.formats import pdf

        return pdf.read_page(path, number)
    if kind in pen.KINDS:
        with _reachable():
            return pen.read_recording(path, kind)
    return raster.read_page(path, kind, number)
