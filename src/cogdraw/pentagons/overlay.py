"""The marks that show what was read in a copy of the pentagons."""

from collections.abc import Iterator

import numpy as np
import shapely

from cogdraw.core.geometry import Box, Points
from cogdraw.core.picture import Dot, Label, Line, Mark, Role
from cogdraw.pentagons.reading import measures
from cogdraw.pentagons.reading.parts import Attempt, Parts
from cogdraw.pentagons.tolerances import Tolerances

LEGEND = {
    "outline": "first figure",
    "part": "second figure",
    "right": "overlap",
    "wrong": "fault",
    "doubt": "printed model, or another attempt",
}
FIGURE_ROLES: tuple[Role, ...] = ("outline", "part")


def closed(outline: Points) -> Points:
    return np.append(outline, outline[0])


def _count(sides: int) -> str:
    return {0: "round", 7: "7+ sides"}.get(sides, f"{sides} sides")


def copy_marks(copy: Attempt, limits: Tolerances) -> Iterator[Mark]:
    overlap_role: Role = "right" if copy.overlap is not None and copy.overlap.sides == 4 else "wrong"
    for piece in shapely.get_parts(copy.shared):
        if piece.area > 0:
            yield Line(shapely.get_coordinates(piece).view(complex).ravel(), overlap_role, filled=True)
    for index, figure in enumerate(copy.figures):
        role = FIGURE_ROLES[index % 2]
        yield Line(closed(figure.outline), role)
        yield Dot(figure.corners, role)
        yield Label(figure.centre, _count(figure.sides), role if figure.sides == 5 else "wrong")
        if figure.gap is not None and measures.gap_pct(figure) > limits.gap_pct:
            yield from (Line(np.array(figure.gap), "wrong"), Label(sum(figure.gap) / 2, "gap", "wrong"))
    if copy.overlap is not None and overlap_role == "wrong":
        yield Label(copy.overlap.centre, _count(copy.overlap.sides), "wrong")


def marks(parts: Parts, limits: Tolerances) -> tuple[Mark, ...]:
    found = list(copy_marks(parts.copy, limits))
    for name, attempt in [
        ("printed model", parts.model),
        *(("other attempt", a) for a in parts.other_attempts),
    ]:
        if attempt is not None:
            found += [Line(closed(figure.outline), "doubt", dashed=True) for figure in attempt.figures]
            found.append(Label(Box.around(attempt.points).centre, name, "doubt"))
    return tuple(found)


def shown(parts: Parts) -> list[Points]:
    """Each thing that the picture shows. What lies between them may be a name, and is left out."""
    return [a.points for a in (parts.copy, parts.model, *parts.other_attempts) if a is not None]
