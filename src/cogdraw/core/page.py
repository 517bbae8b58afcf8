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
    #: How many of the file's own pixels one of these covers, where the file has pixels of one size.
    file_px_per_px: float | None = 1.0
    #: The side of a pixel on the paper, where the file's resolution can be trusted.
    mm_per_px: float | None = None
    #: 8-bit RGB, the size of `grey`. None if the file is grey, or nothing on it differs in hue from the paper.
    colour: Pixels | None = None
    #: Whether the file's metadata shows a camera. A photo that has lost its metadata is not marked.
    photo: bool = False
    #: Of that camera, in these pixels, if the metadata gives it.
    focal_length_px: float | None = None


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
