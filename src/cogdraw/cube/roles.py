"""Which of a page's figures is the printed model, and which is the copy."""

import numpy as np

from cogdraw.core.geometry import Points
from cogdraw.core.rivals import Calls
from cogdraw.cube.reading.measures import measure
from cogdraw.cube.reading.parts import Attempt, Cube, Model
from cogdraw.cube.rubrics.faults import find_flaws, has_the_shape
from cogdraw.cube.tolerances import Tolerances
from cogdraw.cube.wireframe import corners_of, steps_of

#: A printed cube's lines are this near to parallel, even in a photograph taken at a slant.
PRINTED_SPREAD_DEG = 6
#: The squareness of nearly every copy, and of few clocks, trails or pentagons.
_SQUARE = 0.45
#: Pixels alone make a straight line waver by this much.
_PIXEL_WAVER_PX = 0.1
#: A copy that crosses the model bends a few of its lines. The usual line must then be this many times straighter.
_CROSSED = 2
#: A printed corner is within this share of a side of where the others put it.
_IN_PLACE = 0.025


def _middle(points: Points) -> Points:
    return np.asarray(np.median(points.real, -1) + 1j * np.median(points.imag, -1))


def as_model(cube: Cube, limits: Tolerances) -> Model | None:
    """None unless it looks printed or ruled."""
    straight = limits.printed_waver_pct / 100 + _PIXEL_WAVER_PX / cube.side_px
    if min(cube.waver, _CROSSED * cube.usual_waver) >= straight:
        return None
    measures = measure(cube, None, limits)
    if len(measures.found) == 12 and measures.spread_deg < PRINTED_SPREAD_DEG and cube.waver < straight:
        return Model(cube.corners, cube.ink_width_px)
    # A copy that touches the model pulls a corner or two of its reading out of place.
    true = corners_of(*_middle(steps_of(cube.corners)))
    true += _middle(cube.corners - true)
    in_place = np.abs(cube.corners - true) < _IN_PLACE * cube.side_px
    if len(measures.found) < 11 or in_place.sum() < 6:
        return None
    return Model(np.where(in_place, cube.corners, true), cube.ink_width_px)


def is_a_good_cube(cube: Cube, limits: Tolerances) -> bool:
    measures = measure(cube, None, limits)
    # A form's lines nearby add to the misfit, so a cube that is all but whole is not judged by it.
    nearly_whole = len(measures.found) >= (11 if cube.squareness > _SQUARE else 12)
    return has_the_shape(measures, Calls()) and (cube.misfit < 1.6 or nearly_whole)


def is_plainly_a_cube(cube: Cube, limits: Tolerances) -> bool:
    """Even a poor copy is a few lines that mostly cross at right angles, as clocks, trails and pentagons are not."""
    return is_a_good_cube(cube, limits) or (cube.squareness > _SQUARE and cube.misfit < 5)


def _merit(attempt: Attempt, model: Model | None, limits: Tolerances) -> tuple[bool, int, float]:
    measures = measure(attempt.cube, model, limits)
    return not find_flaws(measures, Calls()), len(measures.found), -attempt.cube.misfit


def best_first(figures: list[Attempt], model: Model | None, limits: Tolerances) -> list[Attempt]:
    """Each attempt once, since two sights of the page may be of one figure."""
    if len(figures) > 1:
        figures = sorted(figures, key=lambda figure: _merit(figure, model, limits), reverse=True)
    distinct: list[Attempt] = []
    for figure in figures:
        if not any(figure.cube.box.overlaps(other.cube.box) for other in distinct):
            distinct.append(figure)
    return distinct
