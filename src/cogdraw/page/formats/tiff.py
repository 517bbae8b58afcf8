"""Reach any page of a long TIFF at once.

Each page says only where the next is, and Pillow follows that chain from the start every time that it
opens the file. So the chain is followed once, and Pillow is then shown a header that starts at the page.
"""

import io
from pathlib import Path
from typing import IO, Any

from PIL.TiffImagePlugin import TiffImageFile

from cogdraw.core.page import MAX_PAGES


def page_offsets(image: TiffImageFile) -> list[int]:
    """One more than the limit, if it has too many pages."""
    offsets = [image.tag_v2.offset or 0]
    while len(offsets) <= MAX_PAGES:
        following = image.tag_v2.next
        try:
            image.seek(len(offsets))
        except EOFError:
            break
        except Exception:
            # The whole pages are still scored, and the broken one gets its own error when read.
            return [*offsets, following]
        offsets.append(following)
    return offsets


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
