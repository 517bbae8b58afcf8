"""What the reading of the page leaves in doubt about a scored drawing."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TypeVar

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Box
from cogdraw.core.picture import Picture
from cogdraw.core.result import Result
from cogdraw.page.regions.holding import Holding
from cogdraw.page.regions.region import Region
from cogdraw.page.regions.vocabulary import Kind
from cogdraw.page.survey import Survey

_Row = TypeVar("_Row", bound=Result)

#: The networks are trained never to be quite sure, so less doubt than this is none.
_ALWAYS_UNSURE = 0.04
PRINTED = Doubt("printed", "the figure looks machine-printed, so it may be the model and not a copy")
_LEFT_OUT = "a crossed-out attempt was left out"


def _doubts(region: Region, held: Holding, kind: Kind, likeness: str) -> Iterator[Doubt]:
    yield Doubt("unrecognised", "this may not be {what}", likeness, 1 - region.probability(kind))
    yield Doubt("crossed-out", "the drawing seems to be crossed out", "", region.crossed_out)
    yield replace(PRINTED, size=region.printed)
    for other in held.withdrawn:
        wording = "another attempt was left out, though it may not be crossed out"
        yield Doubt("not-crossed-out", wording, "", 1 - other.crossed_out)


def may_be_shown(attempt: Region, page: Survey, kind: Kind, sure: float) -> bool:
    """On paper, what may be a scrawl may as well be a signature or a framed name, which a report must not show."""
    return page.drawn is not None or attempt.probability(kind) > sure


def as_recognised(row: _Row, page: Survey, kind: Kind, likeness: str, settled: Collection[str]) -> _Row:
    """The row with the doubts about the attempt that it shows, and a picture that shows nothing else.

    Doubts whose codes are `settled` are left out.
    """
    if not isinstance(row.picture, Picture):
        return row
    held = page.holding(kind)
    picture, region = row.picture.hiding(page.stickers), held.at(Box.around(row.picture.drawing))
    if region is None:
        return replace(row, picture=picture)
    said = {*settled, *(doubt.code for doubt in row.every_doubt)}
    doubts = (
        d for d in _doubts(region, held, kind, likeness) if d.size > _ALWAYS_UNSURE and d.code not in said
    )
    shown = "unrecognised" in settled or may_be_shown(region, page, kind, 0.5)
    return replace(
        row,
        picture=picture if shown else None,
        every_doubt=(*doubts, *row.every_doubt),
        notes=(*row.notes, _LEFT_OUT) if held.withdrawn else row.notes,
    )


def shows(row: Result, region: Region) -> bool:
    """Whether the row's drawing is what lies in this region."""
    return isinstance(row.picture, Picture) and region.box.overlaps(Box.around(row.picture.drawing))
