"""The line that a person draws on a trail, right or wrong in the ways that patients err."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Points, distances
from cogdraw.simulation import pen
from cogdraw.trail.order import COUNT
from cogdraw.trail.simulation.form import Form

Kind = Literal[
    "right", "swapped", "skipped", "unswitched", "two-chains", "nearest", "unfinished", "closed",
    "wandering", "link-left-out", "corrected", "untouched",
]  # fmt: skip
KINDS: dict[Kind, float] = {
    "right": 12, "swapped": 2, "skipped": 1.5, "unswitched": 1.5, "two-chains": 1, "nearest": 1,
    "unfinished": 1, "closed": 1.5, "wandering": 1, "link-left-out": 0.5, "corrected": 1, "untouched": 0.7,
}  # fmt: skip


@dataclass(frozen=True)
class Manner:
    """How one person draws. Lengths are in radii of a circle."""

    #: As a share of a link's length.
    bow: float = 0.02
    #: The spread of the pen's stops about the centres.
    aim: float = 0.25
    #: How far short of a centre, towards the circles before and after, the pen turns or stops.
    short: float = 0
    #: The chances, at each circle, of lifting the pen and of drawing round the circle.
    lifts: float = 0
    ringing: float = 0
    #: The chances, for each link, of a break, of going over it again and of an arrowhead or a hook.
    breaks: float = 0
    retracing: float = 0
    flourishes: float = 0
    tremor: float = 0

    @classmethod
    def random(cls, rng: Generator, mess: float) -> "Manner":
        return cls(
            bow=0.01 + 0.035 * mess,
            aim=0.15 + 0.3 * mess,
            short=pen.pick(rng, {0: 4, 0.5: 2, 1.0: 3, 1 + 0.4 * mess: 1}),
            lifts=pen.pick(rng, {0: 4, 0.4: 3, 1: 3}),
            ringing=pen.pick(rng, {0: 25, 0.3: 1, 1: 0.3}),
            breaks=0.15 * mess,
            retracing=0.3 * mess * (rng.random() < 0.4),
            flourishes=rng.uniform(0, 0.8) * (rng.random() < 0.3),
            tremor=rng.uniform(0.015, 0.06) * (rng.random() < 0.15 + 0.4 * mess),
        )


def routes(rng: Generator, form: Form, kind: Kind) -> list[list[int]]:
    """The circles that each unbroken part of the line goes through."""
    right, at = list(range(COUNT)), int(rng.integers(3, COUNT - 1))
    nearest = right[:at]
    while rest := [circle for circle in right if circle not in nearest]:
        nearest.append(rest[np.abs(form.centres[rest] - form.centres[nearest[-1]]).argmin()])
    swapped = [*right[:at], at + 1, at, *right[at + 2 :]]
    every: dict[Kind, list[list[int]]] = {
        "right": [right],
        "swapped": [swapped],
        "skipped": [right[:at] + right[at + 1 :]],
        "unswitched": [right[:at] + right[at + 1 :: 2] + right[at::2] * int(rng.integers(2))],
        "two-chains": [right[::2], right[1::2]],
        "nearest": [swapped if nearest == right else nearest],
        "unfinished": [right[: at + 1]],
        "closed": [[*right, 0]],
        "wandering": [[0, 1, 2, 5, *rng.permutation([3, 4, 6, 7, 8, 9]).tolist()[:at]]],
        "link-left-out": [right[:at], right[at:]],
        "corrected": [right, [at - 1, at + 1]],
        "untouched": [],
    }
    return every[kind]


def _link(rng: Generator, form: Form, manner: Manner, start: complex, end: complex) -> Points:
    """A line between two places, which steers round the circles in its way."""
    points = pen.line(rng, start, end, manner.bow, 25)
    step, along = end - start, np.linspace(0, 1, len(points))
    for centre in form.centres[distances(form.centres, points[:1], points[-1:]) < 1.5 * form.radius]:
        where = (centre - start) / step
        if min(abs(centre - start), abs(centre - end)) > 2.2 * form.radius:
            aside = where.imag - np.sign(where.imag) * 1.7 * form.radius / abs(step)
            shape = np.interp(along, [0, np.clip(where.real, 0.1, 0.9), 1], [0, 1, 0])
            points = points + 1j * step * aside * np.sin(np.pi / 2 * shape)
    return points


def _extras(rng: Generator, link: Points, manner: Manner, radius: float) -> list[Points]:
    extras = []
    if rng.random() < manner.retracing:
        extras.append(pen.retraced(rng, link[int(rng.integers(18)) :], radius * rng.uniform(0.04, 0.12)))
    if rng.random() < manner.flourishes:
        back = (link[-4] - link[-1]) / abs(link[-4] - link[-1]) * radius * rng.uniform(0.3, 0.8)
        head = np.array([pen.turn(35), 0, pen.turn(-35)])
        hook = np.array([0, pen.turn(rng.uniform(0, 360))])
        extras.append(link[-1] + back * (head if rng.random() < 0.4 else hook))
    return extras


def draw_route(rng: Generator, form: Form, route: list[int], manner: Manner) -> list[Points]:
    """Strokes in the form's unit square."""
    centres, radius = form.centres[route], form.radius
    onward = np.diff(centres) / np.abs(np.diff(centres))
    arrivals, departures = np.append(0, -onward), np.append(onward, 0)
    stops = []
    for centre, back, on in zip(centres, arrivals, departures, strict=True):
        lifted, short = rng.random() < manner.lifts, manner.short * rng.uniform(0.7, 1.1)
        aims = (back, on) if lifted else ((back + on) / max(abs(back + on), 1),) * 2
        misses = np.array([short * aim + pen.scatter(rng, manner.aim * (1 - short / 3)) for aim in aims])
        misses *= np.minimum(1, 1.55 / np.abs(misses))
        stops.append(centre + radius * (misses if lifted else misses[[0, 0]]))
    strokes = []
    for before, after in pairwise(stops):
        link = _link(rng, form, manner, before[1], after[0])
        strokes += _extras(rng, link, manner, radius)
        if rng.random() < manner.breaks:
            fine = pen.resample(link, 80)
            strokes += pen.with_gap(
                rng, fine, min(0.2, rng.uniform(0.1, 0.5) * radius / abs(link[-1] - link[0]))
            )
        else:
            strokes.append(link)
    strokes += [
        pen.loop(rng, centre + pen.scatter(rng, 0.1 * radius), radius * rng.uniform(0.8, 1.25), 1.15)
        for centre in centres
        if rng.random() < manner.ringing
    ]
    if manner.tremor:
        wavelength = radius * rng.uniform(0.6, 1.6)
        strokes = [pen.trembling(rng, stroke, manner.tremor * radius, wavelength) for stroke in strokes]
    return strokes


def struck_out(rng: Generator, form: Form, start: int, end: int) -> list[Points]:
    """The strokes with which a person cancels a wrong link."""
    first, last = form.centres[[start, end]]
    across = (last - first) / abs(last - first) * form.radius * 0.5 * pen.turn(rng.uniform(55, 125))
    middles = first + (last - first) * (0.5 + 0.08 * np.arange(-1, rng.integers(1, 3)))
    return [pen.line(rng, middle - across, middle + across) for middle in middles]
