"""Say which ring is which circle of a trail, with the page any way up.

A cost, here and in `links`, is a negative log likelihood: a reading that costs 1 more is e times less likely.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter

import numpy as np

from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Floats, Indices, Pixels, Points
from cogdraw.trail.order import COUNT
from cogdraw.trail.reading.networks import label_odds
from cogdraw.trail.reading.rings import Rings
from cogdraw.trail.reading.views import LABEL_SIDE_PX

#: With fewer labels than this legible, the rings are something else.
_FEWEST_LEGIBLE = 5.0
#: With this many, no other way up need be tried.
_PLAINLY_UPRIGHT = 7.0
#: With fewer than this many the picture may be a mirror image, and it is if that makes so many more legible.
_ALL_LEGIBLE, _PLAINLY_MIRRORED = 9.3, 0.5
_TILTS_DEG = (0, 45)
#: The network is surer of simulated labels than it should be of real ones.
_CAUTION, _LEAST_CHANCE = 1.25, 1e-3
_BROKEN_RING_COST, _MISSING_COST = 14.0, 9.0
_BEAM, _PLAUSIBLE_COST, _MOST_RIVALS = 40, 10.0, 6


@dataclass(frozen=True)
class Labelling:
    #: Which of `Circles.centres` bears each label, in order.
    places: Indices
    #: How much more it costs than the likeliest.
    cost: float


@dataclass(frozen=True)
class Circles:
    #: In the order of their labels, as these are most likely read.
    centres: Points
    #: The label of each. There are fewer than `COUNT` if some circles were not found.
    labels: tuple[int, ...]
    radius: float
    #: The clockwise turn that brings the labels upright.
    turn_deg: float
    #: The likeliest first.
    labellings: tuple[Labelling, ...]
    #: Whether so many labels are legible that the rest, and the way up, can be trusted.
    plain: bool


def _views(ink: Pixels, centres: Points, radii: Floats, turn_deg: float) -> Floats:
    frames = (
        Frame(centre, 2 * radius, 2 * radius, LABEL_SIDE_PX, turn_deg)
        for centre, radius in zip(centres.tolist(), radii.tolist(), strict=True)
    )
    return np.stack([full_strength(frame.view(ink)) for frame in frames])


@dataclass(frozen=True)
class _Look:
    """The circles, seen one way up."""

    views: Floats
    turn_deg: float
    mirrored: bool = False

    @cached_property
    def chances(self) -> Floats:
        """Each ring's, of each label."""
        views = self.views[:, :, ::-1] if self.mirrored else self.views
        odds = label_odds(np.ascontiguousarray(views)) / _CAUTION
        chances = np.exp(odds - odds.max(1, keepdims=True))
        return np.asarray(chances / chances.sum(1, keepdims=True))[:, :COUNT]

    @property
    def legible(self) -> float:
        """About how many of the labels are."""
        return float(self.chances.max(0).sum())

    def turned(self, quarters: int) -> "_Look":
        return _Look(np.rot90(self.views, -quarters, (1, 2)), (self.turn_deg + 90 * quarters) % 360)


def _upright(ink: Pixels, centres: Points, radii: Floats) -> _Look:
    looks = (
        tilted.turned(quarters)
        for tilted in (_Look(_views(ink, centres, radii, tilt_deg), tilt_deg) for tilt_deg in _TILTS_DEG)
        for quarters in (0, 2, 1, 3)
    )
    best = next(looks)
    while best.legible < _PLAINLY_UPRIGHT and (look := next(looks, None)):
        best = max(best, look, key=attrgetter("legible"))
    if best.legible >= _ALL_LEGIBLE:
        return best
    # A mirror image is most legible upside down, where B, C, D, E and 3 look as they should and 2 looks like 5.
    mirrored = replace(best.turned(2), mirrored=True)
    return mirrored if mirrored.legible > max(best.legible + _PLAINLY_MIRRORED, _PLAINLY_UPRIGHT) else best


def _assignments(costs: Floats) -> tuple[Indices, Floats]:
    """The cheapest ways to give each label a ring of its own, or -1 for none, and their costs."""
    count = len(costs)
    costs = np.vstack((costs, np.full(COUNT, _MISSING_COST)))
    chosen, totals = np.full((1, COUNT), -1), np.zeros(1)
    for label in np.argsort(costs.min(0)):
        taken = (chosen[:, :, None] == np.arange(count + 1)).any(1)
        options = np.where(taken, np.inf, totals[:, None] + costs[:, label])
        ways, rings = np.divmod(np.argsort(options, axis=None)[:_BEAM], count + 1)
        chosen, totals = chosen[ways], options[ways, rings]
        chosen[:, label] = np.where(rings == count, -1, rings)
    return chosen, totals


def read_labels(ink: Pixels, rings: Rings) -> Circles | None:
    """None if the rings are not a trail's."""
    if len(rings.centres) < _FEWEST_LEGIBLE:
        return None
    radius = float(np.median(rings.radii[:COUNT]))
    # A ring that the person has drawn round seems larger than it is.
    radii = rings.radii.clip(0.88 * radius, 1.08 * radius)
    look = _upright(ink, rings.centres, radii)
    if look.legible < _FEWEST_LEGIBLE:
        return None
    broken = _BROKEN_RING_COST * (0.8 - rings.whole).clip(0)[:, None]
    chosen, totals = _assignments(broken - np.log(look.chances + _LEAST_CHANCE))
    labels = np.flatnonzero(chosen[0] >= 0)
    found = chosen[0, labels].tolist()
    labellings = [
        Labelling(np.array([found.index(ring) for ring in way]), float(total - totals[0]))
        for way, total in zip(chosen[:, labels].tolist(), totals, strict=True)
        if total < totals[0] + _PLAUSIBLE_COST and set(way) == set(found)
    ]
    return Circles(
        rings.centres[found],
        tuple(labels.tolist()),
        radius,
        look.turn_deg,
        tuple(labellings[:_MOST_RIVALS]),
        look.legible >= _PLAINLY_UPRIGHT,
    )
