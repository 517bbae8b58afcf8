"""Which of a page's figures is the printed model, and which is the copy."""

from collections.abc import Sequence

from cogdraw.core.geometry import Box
from cogdraw.core.rivals import Calls
from cogdraw.cube.reading.measures import measure
from cogdraw.cube.reading.parts import Attempt, Cube, Parts
from cogdraw.cube.rubrics.faults import find_flaws, has_the_shape
from cogdraw.cube.tolerances import Tolerances

#: A printed cube's lines are this near to parallel, even in a photograph taken at a slant.
_PRINTED_SPREAD_DEG = 6
#: The squareness of nearly every copy, and of few clocks, trails or pentagons.
_SQUARE = 0.45
#: Pixels alone make a straight line waver by this much.
_PIXEL_WAVER_PX = 0.1
#: A copy that crosses the model bends a few of its lines. The usual line must then be this many times straighter.
_CROSSED = 2
#: A copy lies within this many of the model's widths of it.
_NEAR_THE_MODEL = 3.5


def looks_printed(cube: Cube, limits: Tolerances) -> bool:
    measures = measure(cube, None, limits)
    regular = len(measures.found) == 12 and measures.spread_deg < _PRINTED_SPREAD_DEG
    waver = min(cube.waver, _CROSSED * cube.usual_waver)
    return regular and waver < limits.printed_waver_pct / 100 + _PIXEL_WAVER_PX / cube.side_px


def _is_a_good_cube(cube: Cube, limits: Tolerances) -> bool:
    measures = measure(cube, None, limits)
    # A form's lines nearby add to the misfit, so a cube that is all but whole is not judged by it.
    nearly_whole = len(measures.found) >= (11 if cube.squareness > _SQUARE else 12)
    return has_the_shape(measures, Calls()) and (cube.misfit < 1.6 or nearly_whole)


def is_plainly_a_cube(cube: Cube, limits: Tolerances) -> bool:
    """Even a poor copy is a few lines that mostly cross at right angles, as clocks, trails and pentagons are not."""
    return _is_a_good_cube(cube, limits) or (cube.squareness > _SQUARE and cube.misfit < 5)


def _resembles_a_cube(cube: Cube, limits: Tolerances) -> bool:
    shaped = has_the_shape(measure(cube, None, limits), Calls())
    return (shaped and cube.misfit < 3) or (cube.squareness > 0.35 and cube.misfit < 6)


def _merit(attempt: Attempt, model: Cube | None, limits: Tolerances) -> tuple[bool, int, float]:
    measures = measure(attempt.cube, model, limits)
    return not find_flaws(measures, Calls()), len(measures.found), -attempt.cube.misfit


def _is_in_place(cube: Cube, model: Cube | None, lone: Box | None) -> bool:
    """Whether a figure is where a copy would be: beside the model, or alone in the picture."""
    box = Box.around(cube.points)
    if model is None:
        return lone is not None and box.side > 0.7 * lone.side
    near = abs(box.centre - model.box.centre) < _NEAR_THE_MODEL * model.box.side
    return near and 0.5 < box.side / model.box.side < 3


def model_among(figures: Sequence[Attempt], limits: Tolerances) -> Cube | None:
    printed = (figure.cube for figure in figures if looks_printed(figure.cube, limits))
    return min(printed, key=lambda cube: cube.waver, default=None)


def parts_of(
    figures: Sequence[Attempt], model: Cube | None, lone: Box | None, limits: Tolerances
) -> Parts | None:
    """Of several attempts the best counts. A poor figure is taken only if there is nothing better."""
    drawn = [figure for figure in figures if model is None or not figure.cube.box.overlaps(model.box)]
    copies = [figure for figure in drawn if _is_a_good_cube(figure.cube, limits)]
    if not copies:
        poor = [f for f in drawn if _is_in_place(f.cube, model, lone) and _resembles_a_cube(f.cube, limits)]
        copies = sorted(poor, key=lambda figure: -figure.cube.side_px)[:1]
    copies.sort(key=lambda figure: _merit(figure, model, limits), reverse=True)
    distinct: list[Attempt] = []
    for figure in copies:
        if not any(figure.cube.box.overlaps(other.cube.box) for other in distinct):
            distinct.append(figure)
    return Parts(distinct[0], model, tuple(distinct[1:])) if distinct else None
