"""Where on a page there may be a trail."""

from collections.abc import Iterator

import numpy as np

from cogdraw.core.geometry import Box
from cogdraw.page.survey import Survey
from cogdraw.trail.reading.rings import find_rings

_PAGE_SIDE_PX, _MOST_RINGS = 800, 40
_WHOLE, _FEWEST_RINGS = 0.75, 5
#: In radii: how far a circle may be from its nearest fellows, and the room left for any that were missed.
_NEAR, _ROOM = 13, 6


def candidates(page: Survey) -> Iterator[Box]:
    """The whole of a picture of one drawing, and then each group of like rings."""
    if page.figures.lone is not None:
        yield page.figures.lone
    height, width = page.ink.strength.shape
    rings = find_rings(page.ink.strength, Box(0, 0, width, height), _PAGE_SIDE_PX, _MOST_RINGS)
    centres, radii = rings.centres[rings.whole > _WHOLE], rings.radii[rings.whole > _WHOLE]
    near = np.abs(centres[:, None] - centres) < _NEAR * radii
    for group in np.unique(np.linalg.matrix_power(near, _MOST_RINGS), axis=0):
        if group.sum() >= _FEWEST_RINGS:
            yield Box.around(centres[group]).grown(_ROOM * float(np.median(radii[group])))
