"""Where print was taken out of the picture, bare paper does not show that the pen was never there."""

from dataclasses import replace

import numpy as np

from cogdraw.core.geometry import Points, distances
from cogdraw.cube.reading.parts import Cube, Line

#: How far from a printed line a stroke is lost with it: in pixels, and as a share of the cube's side.
_REACH_PX, _REACH = 3, 0.05
#: A gap with less of its length along print than this merely crosses it.
_ALONG_PRINT = 0.4
#: A mark with this much of its length along print is what was left of that.
_LEFT_OF_PRINT = 0.8


def _share_under(points: Points, printed: Points, reach_px: float) -> float:
    return float(np.mean(distances(points[:, None], *printed.T).min(1) < reach_px))


def _line(line: Line, printed: Points, reach_px: float) -> Line:
    if not line.gaps:
        return line
    shares = np.array([_share_under(gap.path, printed, reach_px) for gap in line.gaps])
    shares[shares < _ALONG_PRINT] = 0
    covered = (1 - line.drawn_share) * float(np.average(shares, weights=[gap.length for gap in line.gaps]))
    gaps = [
        replace(gap, length=gap.length * (1 - share)) for gap, share in zip(line.gaps, shares, strict=True)
    ]
    return replace(line, drawn_share=line.drawn_share + covered, covered_share=covered, gaps=tuple(gaps))


def under_print(cube: Cube, printed: Points) -> Cube:
    """With its lines taken to run on under these printed ones, which are rows of two ends."""
    if not len(printed):
        return cube
    reach_px = _REACH_PX + _REACH * cube.side_px
    marks = (mark for mark in cube.marks if _share_under(mark.points, printed, _REACH_PX) < _LEFT_OF_PRINT)
    return replace(
        cube, lines=tuple(_line(line, printed, reach_px) for line in cube.lines), marks=tuple(marks)
    )
