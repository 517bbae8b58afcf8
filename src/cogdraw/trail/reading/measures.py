"""The path that a reading takes, and where the line crosses itself, breaks or misses a circle.

Places are in the page's pixels, and lengths in radii of a circle.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from cogdraw.core.geometry import Box, Floats, Points
from cogdraw.trail.order import RIGHT_LINKS
from cogdraw.trail.reading.parts import Reading

_STEP = 0.25
#: Two lines nearer than this have met.
_MEETING = 0.36
#: Paper further than this from the middle of any line is bare.
_BARE = 0.3


class Spot(NamedTuple):
    """A place on the line, the circles that it concerns, and a length there."""

    place: complex
    circles: tuple[int, ...]
    radii: float


@dataclass(frozen=True)
class Measures:
    links: frozenset[tuple[int, int]]
    #: The circles in the order joined. There are several walks if the line is in separate parts, or forks.
    walks: tuple[tuple[int, ...], ...]
    #: Each step of the walks that is no right link, placed at its middle.
    wrong_links: tuple[Spot, ...]
    missing_links: tuple[Spot, ...]
    #: Where two links cross, and where they only touch. The length is from the edge of a circle that both go to,
    #: and infinite if there is none.
    crossings: tuple[Spot, ...]
    touches: tuple[Spot, ...]
    #: The end of a link that stays furthest from its circle's edge, and the longest break in a link.
    widest_miss: Spot | None
    widest_gap: Spot | None
    #: Where a link comes nearest to the centre of a circle that it does not go to.
    nearest_pass: Spot | None


def _walks(links: frozenset[tuple[int, int]]) -> Iterator[tuple[int, ...]]:
    """A picture does not show which way the pen went, so the right order is followed wherever there is a choice."""
    left = set(links)

    def onward(circle: int) -> list[int]:
        return [first + second - circle for first, second in left if circle in (first, second)]

    while left:
        # From the first circle, and after that from where a part of the line begins.
        joined = {circle for link in left for circle in link}
        walk = [min(joined, key=lambda circle: (circle > 0, len(onward(circle)) % 2 == 0, circle))]
        while options := onward(at := walk[-1]):
            walk.append(at + 1 if at + 1 in options else min(options))
            left.remove((min(walk[-2:]), max(walk[-2:])))
        yield tuple(walk)


def _even(points: Points, step: float) -> Points:
    travelled = np.concatenate(([0], np.abs(np.diff(points)).cumsum()))
    return np.asarray(np.interp(np.arange(0, travelled[-1] + step, step), travelled, points), np.complex64)


def _meetings(one: Points, other: Points, apart: Floats) -> Iterator[tuple[complex, bool]]:
    """Each place where one line meets another and leaves it again, and whether it leaves on the other side."""
    nearest = apart.argmin(1)
    met = np.diff((apart.min(1) < _MEETING).astype(int))
    for arrival in np.flatnonzero(met > 0):
        departures = np.flatnonzero(met[arrival:] < 0)
        if not len(departures):
            continue
        ends = np.array([arrival, arrival + departures[0] + 1])
        beside = nearest[ends]
        # A line that merely runs on past the other's end has not crossed it.
        if beside.min() > 0 and beside.max() < len(other) - 1:
            sides = ((one[ends] - other[beside]) * (other[beside + 1] - other[beside - 1]).conj()).imag
            yield complex(one[int(ends.mean())]), bool(sides[0] * sides[1] < 0)


def _contacts(reading: Reading, lines: list[Points], centres: Points) -> tuple[list[Spot], list[Spot]]:
    crossings: list[Spot] = []
    touches: list[Spot] = []
    boxes = [Box.around(line).grown(_MEETING / 2) for line in lines]
    for first, second in combinations(zip(reading.joins, lines, boxes, strict=True), 2):
        (join, line, box), (other_join, other, other_box) = first, second
        if not box.shared_area(other_box):
            continue
        apart = np.abs(line[:, None] - other)
        if apart.min() >= _MEETING:
            continue
        shared = list(set(join.circles) & set(other_join.circles))
        for place, crosses in _meetings(line, other, apart):
            from_edge = float(np.abs(centres[shared] - place).min(initial=np.inf)) - 1
            spot = Spot(place * reading.radius_px, join.circles + other_join.circles, from_edge)
            (crossings if crosses else touches).append(spot)
    return crossings, touches


def _bare_length(start: complex, end: complex, ink: Points) -> float:
    """The longest stretch between two places that has no ink. A link may step over a blot or a fork."""
    length = abs(end - start)
    if length <= _BARE:
        return length
    along = (ink - start) / (end - start) * length
    inked = along.real[(np.abs(along.imag) < _BARE) & (along.real > 0) & (along.real < length)]
    return float(np.diff(np.sort([0, *inked, length])).max())


def measure(reading: Reading) -> Measures:
    radius = reading.radius_px
    centres, ink = reading.centres / radius, reading.ink / radius
    lines = [_even(join.points / radius, _STEP) for join in reading.joins]
    links = frozenset(join.circles for join in reading.joins)
    walks = tuple(_walks(links))
    middles, misses, gaps, passes = {}, [], [], []
    for join, line in zip(reading.joins, lines, strict=True):
        middles[frozenset(join.circles)] = complex(line[len(line) // 2]) * radius
        for circle, at in enumerate(line[np.abs(line[:, None] - centres).argmin(0)].tolist()):
            away = float(abs(at - centres[circle]))
            if circle in join.circles:
                edge = centres[circle] + (at - centres[circle]) / max(away, 1)
                misses.append(Spot(at * radius, (circle,), _bare_length(at, complex(edge), ink)))
            else:
                passes.append(Spot(at * radius, (circle,), away))
        longest = int(np.abs(np.diff(join.points)).argmax())
        start, end = join.points[longest : longest + 2].tolist()
        gaps.append(Spot((start + end) / 2, join.circles, _bare_length(start / radius, end / radius, ink)))
    crossings, touches = _contacts(reading, lines, centres)
    return Measures(
        links,
        walks,
        wrong_links=tuple(
            Spot(middles[frozenset(step)], step, 0)
            for walk in walks
            for step in pairwise(walk)
            if abs(step[0] - step[1]) != 1
        ),
        missing_links=tuple(
            Spot(complex(reading.centres[list(link)].mean()), link, 0)
            for link in RIGHT_LINKS
            if link not in links
        ),
        crossings=tuple(crossings),
        touches=tuple(touches),
        widest_miss=max(misses, key=lambda spot: spot.radii, default=None),
        widest_gap=max(gaps, key=lambda spot: spot.radii, default=None),
        nearest_pass=min(passes, key=lambda spot: spot.radii, default=None),
    )
