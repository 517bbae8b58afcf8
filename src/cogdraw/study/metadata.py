"""A JPEG or PNG file without what a camera or a program wrote into it, and with its pixels untouched."""

import io
import re
import struct

from PIL import ExifTags, Image

#: The chunks that say how to show a PNG's pixels.
_PNG_CHUNKS = {b"IHDR", b"PLTE", b"tRNS", b"gAMA", b"pHYs", b"IDAT", b"IEND"}
#: Any marker, but not a byte of the picture's own that looks like one, nor a restart.
_MARKER = re.compile(rb"\xff+([^\x00\xd0-\xd7\xff])")
_END, _JFIF, _ADOBE, _COMMENT = 0xD9, 0xE0, 0xEE, 0xFE


def _upright(content: bytes) -> bytes:
    """EXIF that says which way up the picture is, and nothing else. Empty if it needs no turning."""
    turn = Image.open(io.BytesIO(content)).getexif().get(ExifTags.Base.Orientation)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = turn
    return exif.tobytes() if turn in range(2, 9) else b""


def _jpeg(content: bytes) -> bytes | None:
    exif = _upright(content)
    parts, at = [b"\xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif if exif else b"\xff\xd8"], 2
    while marker := _MARKER.search(content, at):
        parts.append(content[at : marker.start()])
        kind, start = marker[1][0], marker.end()
        if kind == _END:  # A phone may put a second picture or a video after it.
            return b"".join([*parts, b"\xff\xd9"])
        at = start + int.from_bytes(content[start : start + 2])
        if (
            kind == _JFIF and content[start + 2 : start + 7] == b"JFIF\0"
        ):  # Its resolution, without its thumbnail.
            parts.append(b"\xff\xe0\x00\x10" + content[start + 2 : start + 14] + b"\0\0")
        elif kind == _ADOBE or not (kind >> 4 == 0xE or kind == _COMMENT):
            parts.append(content[start - 2 : at])
    return None


def _png(content: bytes) -> bytes | None:
    parts, at = [content[:8]], 8
    while at < len(content):
        kind, end = content[at + 4 : at + 8], at + 12 + int.from_bytes(content[at : at + 4])
        if kind in _PNG_CHUNKS:
            parts.append(content[at:end])
        if kind == b"IEND":
            return None if _upright(content) else b"".join(parts)
        at = end
    return None


def without_metadata(content: bytes) -> bytes | None:
    """Of a file that has been read as a picture. None if it is of another format."""
    if content.startswith(b"\xff\xd8"):
        return _jpeg(content)
    return _png(content) if content.startswith(b"\x89PNG") else None
