"""When a person should look at a trail: the other plausible readings of it, each with the faults that it has."""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from cogdraw.core.doubt import Doubt
from cogdraw.core.fault import Fault, Faults
from cogdraw.core.geometry import Pixels, xy
from cogdraw.core.rivals import NEGLIGIBLE, Calls
from cogdraw.page.ink.separate import MARK_LEVEL
from cogdraw.trail.order import CLOSING_LINK, PRINTED_LINKS, RIGHT_LINKS, spelled
from cogdraw.trail.reading.measures import Measures, measure
from cogdraw.trail.reading.parts import Parts, Reading
from cogdraw.trail.rubrics.moca import find_faults
from cogdraw.trail.tolerances import Tolerances

Rival = tuple[Doubt, Faults]

#: The chance of what a picture cannot show, such as when a stroke was made.
_UNSEEN = 0.4
#: In radii: the length of stray line that is as likely as not to be a false start, and how near to its centre a
#: line must pass to have gone through a circle.
_STRAY, _THROUGH = 2.5, 0.55
_MOSTLY_INKED = 0.45


def _share_past(length: float, limit: float, spread: float) -> float:
    return 0.5 * math.erfc((limit - length) / spread)


def _worse(reading: Reading, measures: Measures) -> Iterator[Doubt]:
    """What may be a fault, though it was not read as one."""
    for spot in measures.touches:
        if math.isinf(spot.radii):
            yield Doubt("touch", "the line touches itself, and may cross", size=_UNSEEN, place=spot.place)
    if near := measures.nearest_pass:
        size = _UNSEEN * _share_past(_THROUGH, near.radii, 0.2)
        yield Doubt(
            "through", "the line may go through {what} out of turn", spelled(near.circles), size, near.place
        )
    if len(reading.stray):
        size, place = (
            _UNSEEN * _share_past(reading.stray_radii, _STRAY, 0.8),
            reading.stray[len(reading.stray) // 2],
        )
        yield Doubt(
            "stray", "a stray line may be an error that was not corrected at once", "", size, complex(place)
        )


def _better(reading: Reading, measures: Measures) -> Iterator[tuple[Doubt, Measures]]:
    """What was read as a fault, and may be none."""
    if measures.crossings:
        doubt = Doubt(
            "crossing", "the line may only touch itself", size=_UNSEEN, place=measures.crossings[0].place
        )
        yield doubt, replace(measures, crossings=measures.crossings[1:])
    if measures.wrong_links and not measures.missing_links:
        link, kept = measures.wrong_links[0], (*RIGHT_LINKS, CLOSING_LINK)
        wording = "the link from {what} may be an error that was corrected at once"
        corrected = replace(reading, joins=tuple(join for join in reading.joins if join.circles in kept))
        yield Doubt("corrected", wording, spelled(link.circles), _UNSEEN, link.place), measure(corrected)
    # Many a rater lets the printed arrows stand for the first two links.
    beyond = tuple(link for link in measures.missing_links if link.circles not in RIGHT_LINKS[:PRINTED_LINKS])
    if beyond != measures.missing_links:
        doubt = Doubt("arrows", "the line is right, but the printed arrows were not drawn over", size=_UNSEEN)
        yield doubt, replace(measures, missing_links=beyond)


def _inked_share(ink: Pixels, start: complex, end: complex, radius_px: float) -> float:
    """How much of the way between two circles has ink of any kind on it or close by."""
    step = (end - start) / abs(end - start) * radius_px
    way = np.linspace(start + 1.2 * step, end - 1.2 * step, 24)
    places = way[:, None] + 1j * step * np.linspace(-0.6, 0.6, 25)
    marked = cv2.remap(ink, xy(places).reshape(*places.shape, 2), None, cv2.INTER_LINEAR) > 2 * MARK_LEVEL
    return float(marked.any(1).mean())


def _unread(reading: Reading, measures: Measures, ink: Pixels) -> Iterator[tuple[Doubt, Measures]]:
    """A pen that skips leaves dashes, which the line's reader takes for print."""
    for link in measures.missing_links if len(measures.missing_links) == 1 else ():
        start, end = reading.centres[list(link.circles)].tolist()
        printed = link.circles in RIGHT_LINKS[:PRINTED_LINKS]
        if not printed and _inked_share(ink, start, end, reading.radius_px) > _MOSTLY_INKED:
            wording = "the marks from {what} may be a broken line"
            doubt = Doubt("unread", wording, spelled(link.circles), _UNSEEN, link.place)
            yield doubt, replace(measures, missing_links=())


def rivals(
    parts: Parts, reading: Reading, measures: Measures, faults: Faults, limits: Tolerances, ink: Pixels
) -> Iterator[Rival]:
    if parts.rival is not None:
        others = find_faults(measure(parts.rival), limits, Calls())
        said, place = (str(others[0]), others[0].place) if others else ("the line is right", None)
        yield Doubt("misread", "it may be that {what}", said, parts.rival_chance, place), others
    # A line that follows the order bears the labels out, but one that does not may owe that to them.
    if measures.wrong_links and not parts.plain:
        yield Doubt("illegible", "the pen covers so many labels that they may be misread", size=_UNSEEN), ()
    for doubt in _worse(reading, measures):
        if doubt.size >= NEGLIGIBLE:
            yield doubt, (*faults, Fault(doubt.code, doubt.wording, doubt.what))
    for doubt, excused in (*_better(reading, measures), *_unread(reading, measures, ink)):
        yield doubt, find_faults(excused, limits, Calls())
