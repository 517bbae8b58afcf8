"""The MMSE item: two five-sided figures whose overlap is four-sided. Tremor, rotation and size are ignored."""

from collections.abc import Iterator

from cogdraw.core.fault import Fault, Faults, when
from cogdraw.core.scale import Scale, Verdict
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


def find_faults(attempt: Attempt, limits: Tolerances) -> Faults:
    faults = tuple({fault.key: fault for fault in _plain_faults(attempt, limits)}.values())
    chance = pass_probability(attempt, limits)
    unclear = Fault(
        "unclear", "the figures are not clearly two pentagons with a four-sided overlap", size=chance
    )
    return faults or when(chance < limits.pass_probability, unclear)


def _plain_faults(attempt: Attempt, limits: Tolerances) -> Iterator[Fault]:
    count, overlap = len(attempt.figures), attempt.overlap
    if count == 1:
        yield Fault("one-figure", "there is only one figure")
    elif count > 2:
        yield Fault("extra-figures", "there are {size} figures", size=count)
    for name, figure in zip(figure_names(attempt), attempt.figures, strict=True):
        if figure.sides != 5:
            yield Fault(
                "not-five-sides", "{what}", f"{name} {shape_name(figure.sides)}", figure.sides, figure.centre
            )
        if figure.gap is not None and (gap := gap_pct(figure)) > limits.gap_pct:
            yield Fault(
                "figure-open", "{what} is open by {size:.0f}% of a side", name, gap, sum(figure.gap) / 2
            )
    if count == 2 and overlap is None and attempt.shared.is_empty:
        yield Fault("apart", "the figures do not overlap")
    elif count == 2 and overlap is None:
        yield Fault("touching", "the figures only touch")
    elif count == 2 and overlap is not None and overlap.sides != 4:
        yield Fault(
            "overlap-sides", "the overlap {what}", shape_name(overlap.sides), overlap.sides, overlap.centre
        )


def mmse(faults: Faults) -> Verdict:
    return Verdict(0 if faults else 1, faults)


MMSE = Scale(
    "mmse_pentagons",
    "MMSE pentagons",
    (0, 1),
    mmse,
    label_names=("pass",),
    probability_column="pass_probability",
)
