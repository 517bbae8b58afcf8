"""Simulated drawings for the tests."""

import struct
import zlib

import numpy as np
from PIL import Image

from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.plan import Plan
from cogdraw.simulation import paper
from cogdraw.simulation.digits import Digits

DIGITS = Digits()


def clock(seed=0, **changes):
    """A tidy clock at 11:10 as a grey array, with these changes to its plan."""
    return paper.cropped(draw_clock(np.random.default_rng(seed), Plan(**changes), DIGITS).strokes)


def save(array, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(array).save(path, **options)
    return path


def png_claiming(side):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(b""))
        + chunk(b"IEND", b"")
    )


def blank_tiff(pages):
    """Pages of one white pixel. Pillow takes minutes to write as many."""
    tags = {256: 1, 257: 1, 258: 8, 262: 1, 273: 8, 279: 1}
    page = struct.pack("<H", len(tags)) + b"".join(
        struct.pack("<HHII", tag, 4, 1, n) for tag, n in tags.items()
    )
    following = [10 + (len(page) + 4) * number for number in range(1, pages)] + [0]
    return b"II*\0\x0a\0\0\0\xff\0" + b"".join(page + struct.pack("<I", offset) for offset in following)
