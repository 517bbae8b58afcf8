"""A black-and-white scan drops parts of a fine line, and the gaps look just like the person's."""

from dataclasses import replace

import numpy as np

from cogdraw.core.geometry import Points
from cogdraw.cube.reading.parts import Cube

#: A stroke with less ink than a black line of this width may drop out.
_HAIRLINE_PX = 2
#: So many gaps in one fine drawing are more likely the scanner's than the person's.
_PATCHY = 3
#: Beyond this misfit a drawing is so poor that its gaps are likely to be the person's.
_NEAT = 1.5
#: A gap begins on another line if it is within this share of a side of it.
_ON_A_LINE = 0.07


def may_have_dropped_out(gap: Points, cube: Cube) -> bool:
    """Not so where the line ends on another, as people stop there."""
    if cube.ink_width_px >= _HAIRLINE_PX:
        return False
    paths = np.array([line.path for line in cube.lines])
    lines_near = (np.abs(paths - gap[[0, -1], None, None]).min(2) < _ON_A_LINE * cube.side_px).sum(1)
    return bool(lines_near.min() < 2)


def with_dropouts(cube: Cube) -> Cube:
    """With the gaps of a neat but patchy drawing put down to the scan."""
    if cube.misfit > _NEAT or sum(len(line.gaps) for line in cube.lines) < _PATCHY:
        return cube
    lines = (
        replace(
            line, gaps=tuple(replace(g, dropped_out=may_have_dropped_out(g.path, cube)) for g in line.gaps)
        )
        for line in cube.lines
    )
    return replace(cube, lines=tuple(lines))
