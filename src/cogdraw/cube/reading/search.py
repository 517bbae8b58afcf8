"""Where on a page the cubes are."""

from collections.abc import Iterator
from itertools import islice

from cogdraw.core.geometry import Box
from cogdraw.cube.reading.parts import Attempt
from cogdraw.cube.reading.reader import read_cube
from cogdraw.page.ink.figures import untried
from cogdraw.page.survey import Survey

#: Bounds the time spent on a crowded page.
_MAX_CANDIDATES = 12


def figures_on(page: Survey) -> Iterator[Attempt]:
    """Each figure that may be a cube, read as one."""
    tried: list[Box] = []
    read: list[Box] = []
    for boxes in (page.figures.outlined(read), page.figures.unboxed(read)):
        for box in islice(untried(boxes, tried, read), _MAX_CANDIDATES):
            if attempt := read_cube(page.ink.strength, box):
                if attempt.cube.misfit < 1.5:
                    read.append(attempt.cube.box)
                yield attempt
