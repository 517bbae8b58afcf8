"""Choose the links that explain the line best, and keep the rival choices with their chances.

A choice costs what its links and its labelling cost, and more for all ink that it leaves unexplained. Lengths
are in radii of a circle.
"""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from cogdraw.core.geometry import Floats, Indices, Points, distances
from cogdraw.core.rivals import NEGLIGIBLE
from cogdraw.trail.order import COUNT, PRINTED_LINKS
from cogdraw.trail.reading.labels import Labelling
from cogdraw.trail.reading.links import Link
from cogdraw.trail.reading.views import RADIUS_PX

_EVERY = 3
#: A link explains the ink within this of it, such as a second go over it.
_BESIDE = 0.55
_UNEXPLAINED_COST = 3.0
#: Any link is unlikely, a right one less so, and most people draw all nine.
_LINK_COST, _RIGHT_LINK_SAVING, _ALL_RIGHT_SAVING = 1.5, 1.0, 1.5


@dataclass(frozen=True)
class Choice:
    labelling: Labelling
    links: tuple[Link, ...]
    #: Points all along the line. Those that no link explains, away from the circles, and their length.
    ink: Points
    stray: Points
    stray_length: float


@dataclass(frozen=True)
class Choices:
    best: Choice
    #: The likeliest choice that is right where the best is wrong, or wrong where it is right, and its chance.
    rival: Choice | None
    rival_chance: float


class _Ink:
    """Points along the line, how much of its length each stands for, and which links explain each."""

    def __init__(self, pieces: list[Points], links: list[Link], centres: Points) -> None:
        sampled = [piece[::_EVERY] for piece in pieces]
        self.points = np.concatenate(sampled).astype(np.complex64)
        steps = np.concatenate([np.append(step, step[-1]) for step in map(np.diff, sampled)])
        outward = self.points - centres[np.abs(self.points[:, None] - centres).argmin(1)]
        self.away = np.abs(outward)
        # Ink in a circle, or drawn round one, needs no explaining.
        leaving = np.where(self.away < 1.8, np.cos(np.angle(steps * outward.conj())) ** 2, 1)
        self.lengths = leaving * ((self.away - 0.95) / 0.3).clip(0, 1) * _EVERY * 1.1 / RADIUS_PX
        close = np.abs(self.points[:, None] - self.points) < _BESIDE
        beside = np.logical_or.reduceat(close, np.cumsum([0, *map(len, sampled[:-1])]))
        self.explained = np.zeros(
            (len(links) + 1, len(self.points)), np.float32
        )  # The last row is for no link.
        for row, link in zip(self.explained, links, strict=False):
            row[:] = beside[list(link.pieces)].any(0)

    def unexplained(self, chosen: frozenset[int]) -> Floats:
        return np.where(self.explained[list(chosen)].any(0), 0, self.lengths)


def _descend(ink: _Ink, costs: Floats, chosen: frozenset[int]) -> dict[frozenset[int], float]:
    """Drop up to two links and add up to one, for as long as that helps. Gives the best choices met, with costs."""
    met: dict[frozenset[int], float] = {}
    none = len(costs) - 1
    while True:
        held = list(chosen)
        dropped: Indices = np.array([(none, none), *combinations([*held, none], 2)])
        explaining = ink.explained[held].sum(0) - ink.explained[dropped].sum(1)
        left = (explaining == 0) * (_UNEXPLAINED_COST * ink.lengths).astype(np.float32)
        totals = (
            (costs[held].sum() - costs[dropped].sum(1) + left.sum(1))[:, None]
            + costs
            - left @ ink.explained.T
        )
        totals[:, held] = np.inf
        moves = np.divmod(np.argsort(totals, axis=None)[:3], len(costs))
        options = [
            (chosen - set(dropped[drop].tolist()) | {int(add)}) - {none}
            for drop, add in zip(*moves, strict=True)
        ]
        met.update(
            {chosen: float(totals[0, none]), **dict(zip(options, totals[moves].tolist(), strict=True))}
        )
        if totals.min() > totals[0, none] - 1e-3:
            return met
        chosen = options[0]


def choose(
    pieces: list[Points], links: list[Link], centres: Points, labellings: tuple[Labelling, ...]
) -> Choices:
    if not pieces:
        return Choices(Choice(labellings[0], (), centres[:0], centres[:0], 0), None, 0)
    ink = _Ink(pieces, links, centres)
    plain = np.array([*(link.cost + _LINK_COST for link in links), 0.0])
    # The cheapest choice that is right, and the cheapest that is wrong.
    cheapest: dict[bool, tuple[float, Labelling, frozenset[int]]] = {}
    for labelling in labellings:
        wanted = [set(pair) for pair in pairwise(labelling.places.tolist())]
        right = frozenset(index for index, link in enumerate(links) if set(link.ends) in wanted)
        costs = plain.copy()
        costs[list(right)] -= _RIGHT_LINK_SAVING
        met = _descend(ink, costs, right)
        if labelling is labellings[0] and any(links[i].cost > 1 for i in min(met, key=met.__getitem__)):
            # Two links that cross can be taken for two that touch, and no single move leads from one to the other.
            met |= _descend(ink, costs, frozenset(index for index, link in enumerate(links) if link.cost < 1))
        for chosen, cost in met.items():
            is_right = chosen == right and len(right) == COUNT - 1
            cost += labelling.cost - (_ALL_RIGHT_SAVING if is_right else 0)
            if is_right not in cheapest or cost < cheapest[is_right][0]:
                cheapest[is_right] = (cost, labelling, chosen)

    def choice(labelling: Labelling, chosen: frozenset[int]) -> Choice:
        # Dashes that were taken for the pen, and a hook or an overshoot at a circle, are no stray line.
        arrows = centres[labelling.places[: PRINTED_LINKS + 1]]
        off_arrows = distances(ink.points[:, None], arrows[:-1], arrows[1:]).min(1) > 0.35
        lengths = ink.unexplained(chosen) * (off_arrows & (ink.away > 1.6))
        return Choice(
            labelling,
            tuple(links[index] for index in sorted(chosen)),
            ink.points,
            ink.points[lengths > 0],
            float(lengths.sum()),
        )

    best, *others = sorted(cheapest.values(), key=lambda option: option[0])
    chance = float(1 / (1 + np.exp(min(others[0][0] - best[0], 30)))) if others else 0
    return Choices(choice(*best[1:]), choice(*others[0][1:]) if chance >= NEGLIGIBLE else None, chance)
