"""The marks that show what was read in a copy of the cube."""

from collections.abc import Iterator

from cogdraw.core.geometry import Box, Points
from cogdraw.core.picture import Dot, Label, Line, Mark, Role
from cogdraw.cube.reading.measures import Measures
from cogdraw.cube.reading.parts import Parts
from cogdraw.cube.rubrics.faults import ADDED, MISSING, SHAPELESS, Flaw
from cogdraw.cube.wireframe import LINES

LEGEND = {
    "outline": "front and back faces",
    "part": "receding lines",
    "wrong": "fault",
    "doubt": "unclear, the printed model, or another attempt",
}
_SET_ROLES: tuple[Role, ...] = ("outline", "outline", "part")
_LABELS = {
    "line-missing": "missing",
    "line-added": "added",
    "line-broken": "gap",
    "gap": "gap",
    "not-parallel": "not parallel",
    "unequal": "unequal",
    "facing": "faces the other way",
    "shapeless": "not a cube",
}


def _flagged(flaw: Flaw, cube: Box) -> Iterator[Mark]:
    code, where = flaw.fault.code, flaw.where
    for points in where:
        yield (
            Dot(points, "wrong", 2)
            if code == ADDED.code
            else Line(points, "wrong", dashed=code == MISSING.code)
        )
    # Faults of one set of lines are each labelled on a different line of it, and beside a gap, not over it.
    at = where[list(_LABELS).index(code) % len(where)].mean() if where else cube.centre
    yield Label(complex(at) - 0.11j * cube.side, _LABELS[code], "wrong")


def marks(parts: Parts, measures: Measures, flaws: list[Flaw]) -> tuple[Mark, ...]:
    found: list[Mark] = []
    if all(flaw.fault != SHAPELESS for flaw in flaws):
        for group, role in zip(measures.sets, _SET_ROLES, strict=True):
            found += [Line(line.path, role) for line in group.lines]
        found.append(Dot(measures.cube.corners, "outline", 4))
    for flaw in flaws:
        found += _flagged(flaw, measures.cube.box)
    others = [("other attempt", other.cube.corners) for other in parts.other_attempts]
    if parts.model is not None:
        others.append(("printed model", parts.model.corners))
    for name, corners in others:
        found += [Line(ends, "doubt", dashed=True) for ends in corners[LINES]]
        found.append(Label(complex(corners.mean()), name, "doubt"))
    return tuple(found)


def shown(parts: Parts) -> list[Points]:
    """Each thing that the picture shows. What lies between them may be a name, and is left out."""
    copies = [attempt.cube.points for attempt in (parts.copy, *parts.other_attempts)]
    return copies if parts.model is None else [*copies, parts.model.corners]
