"""From what the detector saw to figures traced on the ink."""

import numpy as np
import shapely

from cogdraw.core.geometry import Floats, Indices, Pixels, Points, bearing, signed, xy
from cogdraw.page.detector.detection import Detection
from cogdraw.pentagons.reading.parts import Figure, Overlap
from cogdraw.pentagons.reading.polygon_fit import pentagon_probability
from cogdraw.pentagons.reading.trace import trace, widest_gap
from cogdraw.pentagons.reading.vocabulary import SIDES

#: A peak is as high as this when the detector is sure; the rest is doubt about its exact place.
_FULL_PEAK = 0.6
_FAINTEST_PEAK = 0.15
#: An outline with less of its length on ink was imagined.
_LEAST_INKED = 0.55


def _presence(peaks: Floats) -> Floats:
    return np.asarray(np.minimum(peaks / _FULL_PEAK, 1))


def _rough_outline(centre: complex, rays: Points, corners: Points) -> Points:
    """The rays' ends, which cut corners, with the corners put back."""
    if len(corners):
        rays = rays[np.abs(signed(bearing(rays)[:, None] - bearing(corners - centre))).min(1) > 6]
    points = np.concatenate((centre + rays, corners))
    return points[np.argsort(bearing(points - centre))]


def _completed(corners: Indices, outline: Points, sides: int) -> Indices:
    """Two corners close together make one peak. The other is where the outline strays farthest from the rest."""
    while 3 <= len(corners) < sides < SIDES[-1]:
        polygon = shapely.linearrings(xy(outline[corners]))
        corners = np.sort(np.append(corners, shapely.distance(shapely.points(xy(outline)), polygon).argmax()))
    return corners


def _sides_and_corners(probabilities: Floats, likeliest: Points, own: int) -> tuple[int, Points]:
    sides = SIDES[int(probabilities.argmax())]
    return sides, likeliest[: own if sides == SIDES[-1] else sides]


def _with_second_opinion(probabilities: Floats, outline: Points) -> Floats:
    seen = float(probabilities[SIDES.index(5)])
    five = pentagon_probability(seen, outline)
    return np.where(np.equal(SIDES, 5), five, probabilities * (1 - five) / max(1 - seen, 1e-6))


def read_figures(detection: Detection, ink: Pixels) -> list[Figure]:
    centres, peaks = detection.peaks("figure", _FAINTEST_PEAK)
    if not len(centres):
        return []
    corners, corner_peaks = detection.peaks("corner", _FAINTEST_PEAK)
    traits = detection.traits(np.concatenate((centres, corners)))
    homes = corners + traits["to_centre"][len(centres) :]
    owners = np.abs(homes[:, None] - centres).argmin(1)
    figures: list[Figure] = []
    for index, (centre, presence) in enumerate(zip(centres[:8], _presence(peaks), strict=False)):
        rays, probabilities = traits["outline"][index], traits["sides"][index]
        # Where corners of two figures meet there is one peak, so any corner on this outline may be its own.
        expected = np.interp(bearing(corners - centre), bearing(rays), np.abs(rays), period=360)
        miss = np.abs(np.abs(corners - centre) - expected) / np.abs(rays).mean()
        own = np.flatnonzero((owners == index) & (miss < 0.35))
        borrowed = np.flatnonzero((owners != index) & (miss < 0.06))
        likeliest = corners[np.concatenate((own, borrowed[np.argsort(miss[borrowed])]))]
        sides, chosen = _sides_and_corners(probabilities, likeliest, len(own))
        traced = trace(ink, _rough_outline(centre, rays, chosen))
        probabilities = _with_second_opinion(probabilities, traced.outline)
        sides, chosen = _sides_and_corners(probabilities, likeliest, len(own))
        on_line = np.unique(np.abs(chosen[:, None] - traced.outline).argmin(1))
        figure = Figure(
            outline=traced.outline,
            corners=traced.outline[_completed(on_line, traced.outline, sides)],
            sides=sides,
            confidence=float(presence * probabilities.max()),
            pentagon_probability=float(presence * probabilities[SIDES.index(5)]),
            gap=widest_gap(traced),
            inked=float(traced.inked.mean()),
            corners_seen=int((corner_peaks[own] > 0.35).sum()),
        )
        if (
            figure.inked >= _LEAST_INKED
            and figure.region.area > 0
            and not any(same(figure, f) for f in figures)
        ):
            figures.append(figure)
    return figures


def same(one: Figure, other: Figure) -> bool:
    """Whether these are one figure, seen twice."""
    if abs(one.centre - other.centre) > 0.25 * min(one.box.side, other.box.side):
        return False
    return bool(one.region.intersection(other.region).area > 0.6 * max(one.region.area, other.region.area))


def read_overlaps(detection: Detection) -> list[Overlap]:
    centres, peaks = detection.peaks("overlap", _FAINTEST_PEAK)
    classes = detection.traits(centres)["overlap_sides"]
    return [
        Overlap(
            complex(centre),
            SIDES[int(odds.argmax())],
            float(there * odds.max()),
            float(there * odds[SIDES.index(4)]),
        )
        for centre, there, odds in zip(centres, _presence(peaks), classes, strict=True)
    ]
