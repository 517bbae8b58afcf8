"""A close look at each place that may hold a drawing: what it is, who made it, and how far it reaches."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box, Pixels
from cogdraw.page.detector.detection import softmax
from cogdraw.page.regions import shipped, views
from cogdraw.page.regions.region import Region
from cogdraw.page.regions.vocabulary import DRAWINGS, KINDS, MAKERS

#: Of a view at full strength.
_INKED = 0.2
#: An edge of no more points than this is a speck's.
_FEW_POINTS = 12
#: A box that the drawing fills less well than this was a poor guess, and is looked at again.
_WELL_FRAMED = 0.7
#: A view is widened by this many of its pixels, at most this often, while it stays this nearly as sure of a drawing.
_FURTHER_PX, _MOST_WIDENINGS, _AS_SURE = 16, 2, 0.9


@dataclass(frozen=True)
class Look:
    region: Region
    #: A box that would show more of it, if its lines run out of this view.
    wider: Box | None


def _wider(inked: Pixels, own: Pixels, frame: Frame) -> Box | None:
    count, marks = cv2.connectedComponents(inked)
    sizes, owned = (
        np.bincount(marks[inked > 0], minlength=count),
        np.bincount(marks[own > 0], minlength=count),
    )
    left, top, width, height = cv2.boundingRect(
        np.take((2 * owned > sizes).astype(np.uint8), np.asarray(marks, np.int32))
    )
    edges = np.array([left, top, left + width, top + height], float)
    cut = edges == (0, 0, frame.side_px, frame.side_px)
    if not (width and cut.any()):
        return None
    return Box.around(frame.to_page((edges + cut * _FURTHER_PX * np.array([-1, -1, 1, 1])).view(complex)))


def look_at(ink: Pixels, box: Box) -> Look:
    """The thing that is roughly in this box, with the outline of its own ink."""
    frame = views.close_frame(box)
    view = views.close_view(ink, frame)
    maps, whole = shipped.run("namer", view)
    kinds = dict(zip(KINDS, softmax(whole[: len(KINDS)]).tolist(), strict=True))
    makers = dict(zip(MAKERS, softmax(whole[len(KINDS) : -1]).tolist(), strict=True))
    owned = cv2.resize(shipped.chance(maps[0]), view.shape) > 0.5
    # Pencil may be far fainter than the print around it.
    inked = (view > _INKED * min(1, 2 * (view * owned).max())).astype(np.uint8)
    edges = cv2.findContours(inked * owned, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    outline = box.corners
    if sum(map(len, edges)) > _FEW_POINTS:
        hull = cv2.convexHull(np.concatenate(edges)).astype(float).view(complex).ravel()
        outline = frame.to_page(hull + 0.5 + 0.5j)
    elif view.max() < _INKED:  # What was seen at a glance has been cleaned away.
        kinds = dict.fromkeys(KINDS, 0.0) | {"nothing": 1.0}
    region = Region(outline, kinds, makers["print"], makers["both"], float(shipped.chance(whole[-1])))
    return Look(region, _wider(inked, inked * owned, frame) if region.kind in DRAWINGS else None)


def agreement(one: Box, other: Box) -> float:
    shared = one.shared_area(other)
    return shared / max(one.area + other.area - shared, 1)


def _well_framed(ink: Pixels, box: Box) -> Region:
    """The glance's box may cut a drawing short, or take in too much."""
    look = look_at(ink, box)
    for _ in range(_MOST_WIDENINGS):
        if look.wider is None:
            break
        again = look_at(ink, look.wider)
        if again.region.probability(*DRAWINGS) < _AS_SURE * look.region.probability(*DRAWINGS):
            break
        box, look = look.wider, again
    if look.region.kind in DRAWINGS and agreement(look.region.box, box) < _WELL_FRAMED:
        return look_at(ink, look.region.box).region
    return look.region


def _weighed(region: Region, seen: float) -> Region:
    """The close look supposes that there is something to name, which the glance may have doubted."""
    weight = min(1.0, 2 * seen)
    kinds = {kind: p * weight for kind, p in region.kinds.items()}
    kinds["nothing"] += 1 - weight
    return replace(region, kinds=kinds)


def drawings_at(ink: Pixels, places: Iterable[tuple[Box, float]]) -> tuple[Region, ...]:
    """What is at each place, leaving out a second sight of the same drawing or of a part of it."""
    regions: list[Region] = []

    def repeats(box: Box) -> bool:
        sure = (other.box for other in regions if other.probability(*DRAWINGS) > 0.5)
        return any(box.shared_area(other) > 0.7 * min(box.area, other.area) for other in sure)

    for box, seen in places:
        if seen < 0.5 and repeats(box):
            continue
        region = _well_framed(ink, box)
        if not repeats(region.box):
            regions.append(_weighed(region, seen))
    return tuple(regions)
