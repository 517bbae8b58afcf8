"""What the reading of the page leaves in doubt about a scored drawing."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TypeVar

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Box
from cogdraw.core.picture import Picture
from cogdraw.core.result import Result
from cogdraw.page.regions.holding import Holding
from cogdraw.page.regions.naming import agreement
from cogdraw.page.regions.region import Region
from cogdraw.page.regions.vocabulary import TESTS, Kind
from cogdraw.page.survey import Survey

_Row = TypeVar("_Row", bound=Result)

#: The networks are trained never to be quite sure, so less doubt than this is none.
_ALWAYS_UNSURE = 0.04
#: What is this plain stands against a test's own reading, to which a fold bends print and a stroke adds a line.
_PLAIN = {"printed": 0.95, "crossed-out": 0.7, "unrecognised": 1.0}
_SURELY_A_DRAWING, _MAY_BE_A_NAME = 0.9, 0.05
PRINTED = Doubt("printed", "the figure looks machine-printed, so it may be the model and not a copy")
_LEFT_OUT = "a crossed-out attempt was left out"


def _doubts(region: Region, held: Holding, kind: Kind, likeness: str) -> Iterator[Doubt]:
    yield Doubt("unrecognised", "this may not be {what}", likeness, 1 - region.probability(kind))
    yield Doubt("crossed-out", "the drawing seems to be crossed out", "", region.crossed_out)
    yield replace(PRINTED, size=region.printed)
    for other in held.withdrawn:
        wording = "another attempt was left out, though it may not be crossed out"
        yield Doubt("not-crossed-out", wording, "", 1 - other.crossed_out)


def may_be_shown(drawing: Box, page: Survey) -> bool:
    """On paper, what may be a scrawl may as well be a signature or a framed name, which a report must not show.

    It is judged by its look alone, since a name may be written just where a drawing is expected.
    """
    if page.drawn is not None:
        return True
    seen = max(page.drawings, key=lambda region: agreement(region.box, drawing))
    return (
        seen.probability(*TESTS) > _SURELY_A_DRAWING
        and seen.probability("writing", "sticker") < _MAY_BE_A_NAME
    )


def as_recognised(row: _Row, page: Survey, kind: Kind, likeness: str, settled: Collection[str]) -> _Row:
    """The row with the doubts about the attempt that it shows, and a picture that shows nothing else.

    Doubts whose codes are `settled` are left out, unless what they name is plain to see.
    """
    if not isinstance(row.picture, Picture):
        return row
    held = page.holding(kind)
    box = Box.around(row.picture.drawing)
    earned = "unrecognised" in settled and any(score.points for score in row.every_score)
    shown = kind not in TESTS or earned or may_be_shown(box, page)
    row = replace(row, picture=row.picture.hiding(page.stickers) if shown else None)
    if (region := held.at(box)) is None:
        return row
    said = {doubt.code for doubt in row.every_doubt}
    doubts = (
        doubt
        for doubt in _doubts(region, held, kind, likeness)
        if doubt.code not in said
        and doubt.size > (_PLAIN[doubt.code] if doubt.code in settled else _ALWAYS_UNSURE)
    )
    return replace(
        row,
        every_doubt=(*doubts, *row.every_doubt),
        notes=(*row.notes, _LEFT_OUT) if held.withdrawn else row.notes,
    )


def shows(row: Result, region: Region) -> bool:
    """Whether the row's drawing is what lies in this region."""
    return isinstance(row.picture, Picture) and region.box.overlaps(Box.around(row.picture.drawing))
