"""A page as every picture test receives it, whatever it was stored as."""

from dataclasses import dataclass

from cogdraw.errors import InputError
from cogdraw.geometry import Pixels

#: Larger pages are reduced to this. On A4 it is 5 pixels a millimetre, enough for the finest pen.
WORKING_SIDE_PX = 1600
#: Above A3 at 600 dpi and a phone's 108-megapixel mode.
MAX_PIXELS = 120_000_000
MAX_PAGES = 10_000


@dataclass(frozen=True)
class Page:
    #: 8-bit grey, with square pixels, as its metadata says it should be seen.
    grey: Pixels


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
