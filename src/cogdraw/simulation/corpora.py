"""Open collections of real handwriting, read as pen strokes with y down."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels, Points
from cogdraw.simulation import pen

Sample = tuple[str, list[Points]]

#: The files of the writers who are kept out of training, so that doubt can be calibrated on them.
_HELD_OUT = ("pendigits-orig.tes", "UJIpenchars-w10.txt", "UJIpenchars-w11.txt")
_AROUND = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


def _unipen(path: Path, y_up: bool) -> Iterator[Sample]:
    for segment in path.read_text(encoding="ascii").split(".SEGMENT")[1:]:
        traces = [down.split(".PEN_UP")[0].split() for down in segment.split(".PEN_DOWN")[1:]]
        strokes = [np.array(trace, float).view(complex) for trace in traces if len(trace) >= 6]
        if strokes:
            yield segment.split('"')[1], [pen.resample(s.conj() if y_up else s, 28) for s in strokes]


def _thinned(masks: Pixels) -> Pixels:
    """Zhang and Suen's thinning of a stack of masks that have empty borders."""
    for turn in range(16):
        ring = np.array([np.roll(masks, (-down, -right), (1, 2)) for down, right in _AROUND])
        north, east, south, west = np.roll(ring[::2], 2 * (turn % 2), 0)
        count, runs = ring.sum(0, np.uint8), (ring & ~np.roll(ring, 1, 0)).sum(0, np.uint8)
        masks = masks & ~((count >= 2) & (count <= 6) & (runs == 1) & ~(east & south & (north | west)))
    return masks


def _bitmaps(path: Path) -> Iterator[Sample]:
    """Each digit's middle line, followed there and back."""
    lines = [line.strip() for line in path.read_text(encoding="ascii").splitlines()]
    rows = "".join(line for line in lines if len(line) == 32 and line.isdigit())
    masks = np.frombuffer(rows.encode(), np.uint8).reshape(-1, 32, 32) == ord("1")
    thin = _thinned(np.pad(masks, ((0, 0), (1, 1), (1, 1))))
    for digit, mask in zip((line for line in lines if len(line) == 1), thin, strict=True):
        edges = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        paths: list[Pixels] = [edge[:, 0, 0] + 1j * edge[:, 0, 1] for edge in edges if len(edge) > 8]
        # A 1 was widened to fill its square, and thins to a twig.
        if paths and digit != "1":
            smoothed = (np.convolve(np.append(p, p[:4]), np.ones(3) / 3, "valid") for p in paths)
            yield digit, [path[::2].astype(complex) for path in smoothed]


def samples(folder: Path, held_out: bool) -> Iterator[Sample]:
    """From UCI's Pen-Based Digits, UJI Pen Characters and Optical Digits, wherever they lie in the folder."""
    for path in sorted(folder.rglob("*")):
        if (path.name in _HELD_OUT) != held_out:
            continue
        if path.match("pendigits-orig.t??"):
            yield from _unipen(path, y_up=True)
        elif path.match("UJIpenchars-w??.txt"):
            yield from _unipen(path, y_up=False)
        elif path.name == "optdigits-orig.tra":
            yield from _bitmaps(path)
