"""Every way in which the pieces of the line could join two circles, each with its cost.

A link goes on from piece to piece. It is dear for it to jump a gap, to turn sharply at a fork, to pass through a
circle without stopping and to end short of one. Lengths are in radii of a circle.
"""

import heapq
from dataclasses import dataclass

import numpy as np

from cogdraw.core.geometry import Floats, Points, distances
from cogdraw.trail.reading.line import REACH

#: The way that a piece runs is measured over this many of its last points.
_HEADING_POINTS = 9
_LONGEST_JUMP = 2.4
#: A fork takes this much out of the line, so a jump so short is no gap.
_FORK = 0.6
#: The pen has touched a circle when its middle is this near to the centre.
_TOUCHING = 1.1
_DEAREST = 11.0


@dataclass(frozen=True)
class Link:
    #: Two circles, by their places among those found.
    ends: tuple[int, int]
    pieces: tuple[int, ...]
    #: From the first end to the second.
    points: Points
    cost: float


def _stops(tips: Points, headings: Points, centres: Points, going_on: Floats) -> Floats:
    """The cost of ending at each circle with each tip. `going_on` is the least cost of not ending there."""
    ahead = (centres[:, None] - tips) * headings.conj()
    short = (np.abs(ahead) - _TOUCHING).clip(0)
    wide = (np.where(ahead.real > 0, np.abs(ahead.imag), np.abs(ahead)) - _TOUCHING).clip(0)
    # A line that runs by outside a circle, with no turn and no lift, shows no sign of having gone to it.
    unbroken = (1.3 - going_on).clip(0) * np.minimum(short / 0.4, 1)
    return np.where(short < REACH - _TOUCHING, 1.2 * short + wide + unbroken, np.inf)


def _jumps(tips: Points, headings: Points, centres: Points) -> list[list[tuple[int, float]]]:
    """For each tip, the tips of other pieces by which the line may go on, and the costs."""
    piece = np.arange(len(tips)) // 2
    out, into = np.nonzero((np.abs(tips[:, None] - tips) < _LONGEST_JUMP) & (piece[:, None] != piece))
    jump, before, after = tips[into] - tips[out], headings[out], -headings[into]
    turn_deg = np.abs(np.angle(after * before.conj(), deg=True))
    aside = np.minimum(np.abs((jump * before.conj()).imag), np.abs((jump * after.conj()).imag))
    nearest = distances(centres[:, None], tips[out], tips[into]).min(0)
    costs = (
        0.05
        + ((turn_deg - 15) / 18).clip(0, 6.5)
        + 1.8 * (np.abs(jump) - _FORK).clip(0)
        + 2 * (aside - 0.15).clip(0)
        + 3.5 * ((1.3 - nearest) / 0.7).clip(0, 1)
    )
    jumps: list[list[tuple[int, float]]] = [[] for _ in tips]
    for tip, other, cost in zip(out.tolist(), into.tolist(), costs.tolist(), strict=True):
        jumps[tip].append((other, cost))
    return jumps


def possible_links(pieces: list[Points], centres: Points) -> list[Link]:
    """The cheapest link between each two circles that could be joined at all."""
    if not pieces:
        return []
    # A piece can be run either way. Run 2n + 1 is run 2n backwards, and each is known by the tip where it ends.
    runs = [run for piece in pieces for run in (piece, piece[::-1])]
    tips = np.array([run[-1] for run in runs])
    headings = np.exp(1j * np.angle(tips - np.array([run[-_HEADING_POINTS:][0] for run in runs])))
    jumps = _jumps(tips, headings, centres)
    going_on = np.array([min((cost for _, cost in onward), default=np.inf) for onward in jumps])
    stops = _stops(tips, headings, centres, going_on)
    links = []
    for start in range(len(centres) - 1):
        costs, ways = np.full(len(runs), np.inf), {}
        waiting: list[tuple[float, tuple[int, ...]]] = [
            (float(stops[start, tip]), (tip ^ 1,)) for tip in np.flatnonzero(stops[start] < _DEAREST).tolist()
        ]
        heapq.heapify(waiting)
        while waiting:
            cost, way = heapq.heappop(waiting)
            if way[-1] in ways:
                continue
            costs[way[-1]], ways[way[-1]] = cost, way
            for tip, more in jumps[way[-1]]:
                if cost + more < _DEAREST and tip ^ 1 not in ways:
                    heapq.heappush(waiting, (cost + more, (*way, tip ^ 1)))
        totals = stops + costs
        for end, last in enumerate(totals.argmin(1).tolist()):
            if end > start and totals[end, last] < _DEAREST:
                points = np.concatenate([runs[run] for run in ways[last]])
                links.append(
                    Link(
                        (start, end), tuple(run // 2 for run in ways[last]), points, float(totals[end, last])
                    )
                )
    return links
