"""A page as every picture test receives it, whatever it was stored as."""

from dataclasses import dataclass

from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Pixels

#: Larger pages are reduced to this. On A4 it is 5 pixels a millimetre, enough for the finest pen.
WORKING_SIDE_PX = 1600
#: Above A3 at 600 dpi and a phone's 108-megapixel mode.
MAX_PIXELS = 120_000_000
MAX_PAGES = 10_000


@dataclass(frozen=True)
class Page:
    #: 8-bit grey, with square pixels, as its metadata says it should be seen.
    grey: Pixels
    #: How many of the file's own pixels one of these covers.
    file_px_per_px: float = 1.0
    #: The side of a pixel on the paper, where the file's resolution can be trusted.
    mm_per_px: float | None = None


def is_scanner_dpi(dpi: float) -> bool:
    """Scanners and faxes work at set resolutions. 72, 96 and 144 are what software writes when it does not know."""
    return any(
        abs(dpi / setting - 1) < 0.01 for setting in (100, 150, 200, 204, 240, 250, 300, 400, 600, 1200)
    )


def too_large(size: str) -> InputError:
    return InputError(
        f"the picture is too large ({size}; the limit is {MAX_PIXELS // 10**6} megapixels). "
        "Scan it again at 200 to 300 dpi, or reduce it"
    )


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise too_large(f"{width} x {height} pixels")


def damaged(kind: str, cause: object) -> InputError:
    return InputError(f"the {kind} is truncated or damaged ({cause}). Copy, export or scan it again")
