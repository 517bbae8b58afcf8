"""What the state of the paper leaves in doubt about a drawing's scores and measures.

Each rival way of cleaning the page is scored in full and compared, so no test needs rules of its own for this.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar, cast

import shapely

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Box, Points, xy
from cogdraw.core.picture import Picture
from cogdraw.core.result import Result
from cogdraw.page.cleaning.cleaned import Cleaned, Rival

_Row = TypeVar("_Row", bound=Result)

GLARE = Doubt(
    "glare",
    "glare may hide part of the drawing. Take another photo, without flash or from another side",
    "",
    0.7,
)
_EMPTIED = "the measures that the camera's angle could change are left empty"
#: As shares of a drawing's size: how far outside it a mark could still be a part, and glare could hide one.
_MARKS_REACH, _GLARE_REACH = 0.15, 0.03
#: A measure has changed if it moves by this share of itself, and for these units by this many too.
_SAME_SHARE = 0.03
_SAME_UNITS = {"pct": 1.5, "deg": 2.0, "at": 0.1}


def _scattered(points: Points) -> shapely.MultiPoint:
    return cast(shapely.MultiPoint, shapely.multipoints(xy(points)))


def _hull(points: Points) -> shapely.Geometry:
    return _scattered(points).convex_hull


def _near(row: Result, shape: shapely.Geometry, reach: float) -> bool:
    """A row that shows no drawing may owe that to anything on the page."""
    if not isinstance(row.picture, Picture):
        return True
    drawing = row.picture.drawing
    hull = _hull(drawing)
    return bool(shapely.distance(hull, shape) <= reach * Box.around(drawing).side)


def _glared(row: _Row, patches: Sequence[Points]) -> _Row:
    hidden = any(_near(row, _hull(patch), _GLARE_REACH) for patch in patches)
    # Glare on a page that plainly holds something else hides nothing of this test.
    if hidden and (row.measured or row.every_doubt):
        return replace(row, every_doubt=(GLARE, *row.every_doubt))
    return row


def _doubts(row: Result, other: Result, rival: Rival) -> list[Doubt]:
    points = {score.scale.column: score.points for score in other.every_score}
    changed = [s for s in row.every_score if points.get(s.scale.column, s.points) != s.points]
    if not changed:
        return []
    higher = any((points[s.scale.column] or 0) > (s.points or 0) for s in changed)
    size = rival.doubt.size if higher else rival.if_lower
    return [replace(rival.doubt, size=size, scales=tuple(s.scale.column for s in changed))] if size else []


def _unsettled(row: Result, other: Result) -> dict[str, Any]:
    """An empty value for each measure on which the two differ."""
    names = []
    for name in row.field_columns():
        one, two = getattr(row, name), getattr(other, name)
        if isinstance(one, float) and isinstance(two, float) and not name.endswith("probability"):
            least = _SAME_UNITS.get(name.rpartition("_")[2], 0)
            if abs(one - two) > max(least, _SAME_SHARE * abs(one)):
                names.append(name)
    return dict.fromkeys(names)


def _is_print(row: Result) -> bool:
    """With the person's ink taken out, the printed model may be all that is left to score."""
    return any(doubt.code == "printed" and doubt.size >= 0.5 for doubt in row.every_doubt)


def _against(row: _Row, others: Sequence[tuple[Rival, Sequence[_Row]]]) -> _Row:
    doubts: dict[tuple[str, tuple[str, ...]], Doubt] = {}
    empty: dict[str, Any] = {}
    for rival, rows in others:
        scored = [other for other in rows if other.measured and not _is_print(other)]
        if not scored:
            continue
        other = min(scored, key=lambda other: other.condition != row.condition)
        # Rivals of one kind exclude each other, so the same doubt is not counted twice.
        for doubt in _doubts(row, other, rival):
            key = doubt.code, doubt.scales
            doubts[key] = max(doubt, doubts.get(key, doubt), key=lambda doubt: doubt.size)
        if rival.marks is None:
            empty |= _unsettled(row, other)
    notes = (*row.notes, _EMPTIED) if empty else row.notes
    return replace(row, every_doubt=(*row.every_doubt, *doubts.values()), notes=notes, **empty)


def _bears_on(rival: Rival, row: Result) -> bool:
    if rival.marks is None:
        return row.measured
    return _near(row, _scattered(rival.marks), _MARKS_REACH)


def weighed(rows: Sequence[_Row], page: Cleaned, rows_of: Callable[[Cleaned], Sequence[_Row]]) -> list[_Row]:
    """A page's rows with the doubts that its cleaning leaves. `rows_of` scores the page when cleaned otherwise."""
    rivals = [rival for rival in page.rivals if any(_bears_on(rival, row) for row in rows)]
    others = [(rival, rows_of(rival.cleaned())) for rival in rivals]
    if any(row.measured for row in rows):
        rows = [
            _against(row, [pair for pair in others if _bears_on(pair[0], row)]) if others else row
            for row in rows
        ]
    else:
        for rival, found in others:
            if any(row.measured for row in found):
                doubts = () if rival.stands_alone else (rival.doubt,)
                rows = [replace(row, every_doubt=(*doubts, *row.every_doubt)) for row in found]
                break
    return [_glared(row, page.glare) for row in rows]
