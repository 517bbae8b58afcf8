"""The MMSE item: two five-sided figures whose overlap is four-sided. Tremor, rotation and size are ignored."""

from collections.abc import Iterator

from cogdraw.core.result import Score
from cogdraw.pentagons.reading.measures import gap_pct
from cogdraw.pentagons.reading.parts import Attempt
from cogdraw.pentagons.tolerances import Tolerances

_SHAPES = {0: "is round", 3: "has three sides", 4: "has four sides", 5: "has five sides", 6: "has six sides"}


def shape_name(sides: int) -> str:
    return _SHAPES.get(sides, "has more than six sides")


def figure_names(attempt: Attempt) -> list[str]:
    """Each figure as a clinician would point it out."""
    if len(attempt.figures) != 2:
        return ["the figure" if len(attempt.figures) == 1 else "one figure"] * len(attempt.figures)
    lying = abs(attempt.axis.real) >= abs(attempt.axis.imag)
    return [f"the {place} figure" for place in (("left", "right") if lying else ("upper", "lower"))]


def pass_probability(attempt: Attempt, limits: Tolerances) -> float:
    """Equation 3 of Li et al. (2022): P = eta * p1 * p2 * q.

    eta is 1 only for exactly two closed figures and a quadrilateral seen where they overlap.
    """
    if len(attempt.figures) != 2 or attempt.overlap is None:
        return 0.0
    eta = all(gap_pct(figure) <= limits.gap_pct for figure in attempt.figures)
    p1, p2 = (figure.pentagon_probability for figure in attempt.figures)
    return eta * p1 * p2 * attempt.overlap.quadrilateral_probability


def _faults(attempt: Attempt, limits: Tolerances) -> Iterator[str]:
    count = len(attempt.figures)
    if count != 2:
        yield "there is only one figure" if count == 1 else f"there are {count} figures"
    for name, figure in zip(figure_names(attempt), attempt.figures, strict=True):
        if figure.sides != 5:
            yield f"{name} {shape_name(figure.sides)}"
        if (gap := gap_pct(figure)) > limits.gap_pct:
            yield f"{name} is open by {gap:.0f}% of a side"
    if count == 2 and attempt.overlap is None:
        yield "the figures do not overlap" if attempt.shared.is_empty else "the figures only touch"
    elif count == 2 and attempt.overlap is not None and attempt.overlap.sides != 4:
        yield f"the overlap {shape_name(attempt.overlap.sides)}"


def mmse(attempt: Attempt, limits: Tolerances) -> Score:
    reasons = tuple(dict.fromkeys(_faults(attempt, limits)))
    if not reasons and pass_probability(attempt, limits) < limits.pass_probability:
        reasons = ("the figures are not clearly two pentagons with a four-sided overlap",)
    return Score("MMSE pentagons", 0 if reasons else 1, 1, reasons)
