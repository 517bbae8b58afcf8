"""What Pillow leaves undone in a TIFF: telling pages from thumbnails, deep negatives, and reaching a page at once.

Each page says only where the next is, and Pillow follows that chain from the start every time that it
opens the file. So the chain is followed once, and Pillow is then shown a header that starts at the page.
"""

import io
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image
from PIL.TiffImagePlugin import MM, OPEN_INFO, TiffImageFile

from cogdraw.core.page import MAX_PAGES

#: In NewSubfileType, the bits for a reduced copy and for a mask. In the older SubfileType, a reduced copy.
_REDUCED_OR_MASK, _OLD_REDUCED = 0b101, 2
_WHITE_IS_ZERO = 0


def _is_page(image: TiffImageFile) -> bool:
    reduced = image.tag_v2.get(ExifTags.Base.SubfileType) == _OLD_REDUCED
    return not (reduced or image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & _REDUCED_OR_MASK)


def page_offsets(image: TiffImageFile) -> list[int]:
    """Without thumbnails and masks, unless it has nothing else. More than the limit, if it has too many pages."""
    frames = [image.tag_v2.offset or 0]
    pages = frames.copy() if _is_page(image) else []
    while len(pages) <= MAX_PAGES:
        if len(frames) > 3 * MAX_PAGES:  # More than a thumbnail and a mask for each.
            return frames
        following = image.tag_v2.next
        try:
            image.seek(len(frames))
        except EOFError:
            break
        except Exception:
            # The whole pages are still scored, and the broken one gets its own error when read.
            if image.tag_v2.offset != following or _is_page(image):
                return [*pages, following]
        frames.append(following)
        if _is_page(image):
            pages.append(following)
    return pages or frames


def enable_deep_negatives() -> None:
    """Pillow opens a 16-bit white-is-zero page in only one byte order. Its table takes the other as well."""
    OPEN_INFO.setdefault((MM, _WHITE_IS_ZERO, (1,), 1, (16,), ()), ("I;16B", "I;16B"))


def is_left_negative(image: Image.Image) -> bool:
    """Pillow turns a white-is-zero page the right way only up to 8 bits."""
    if not isinstance(image, TiffImageFile) or not image.mode.startswith(("I", "F")):
        return False
    return bool(image.tag_v2.get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO)


def positive(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind == "f":
        return np.asarray(max(1.0, float(np.nanmax(values))) - values)
    # A 12-bit scan comes in a 16-bit file. So would a blank sheet's levels, but it has no ink far above its paper.
    twelve_bit = 4 * np.median(values[::8, ::8]) < values.max() < 2**12
    return np.asarray((2**12 if twelve_bit else 2**16) - 1 - values, np.uint16)


class _Reheaded(io.FileIO):
    header = b""

    def readinto(self, buffer: Any) -> int:
        start = self.tell()
        count = super().readinto(buffer) or 0
        changed = self.header[start : start + count]
        buffer[: len(changed)] = changed
        return count


def starting_at(path: Path, offset: int) -> IO[bytes]:
    """The file, reading as if the page at `offset` were its first."""
    file = _Reheaded(path)
    start = file.read(8)
    width = 8 if b"+" in start[2:4] else 4  # BigTIFF's offsets are longer, and come later.
    file.header = start[:width] + offset.to_bytes(width, "little" if start.startswith(b"II") else "big")
    file.seek(0)
    return io.BufferedReader(file)
