"""What a simulated person sets out to draw, faults included."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.random import Generator

from cogdraw.clock.reading.vocabulary import VALUES
from cogdraw.core.geometry import signed
from cogdraw.simulation import pen

FaceKind = Literal["drawn", "printed", "open", "lobed", "boxy", "none"]


@dataclass(frozen=True)
class PlannedNumeral:
    value: int
    bearing_deg: float
    #: 1 is on the person's ring of numerals, 0 at the centre.
    reach: float = 1.0


@dataclass(frozen=True)
class PlannedHand:
    bearing_deg: float
    #: 1 reaches the ring of numerals.
    length: float


def dial(values: list[int]) -> tuple[PlannedNumeral, ...]:
    """Numerals evenly spaced from the 1 o'clock place onward. A value below 0 leaves its place empty."""
    step = 360 / len(values)
    return tuple(PlannedNumeral(v, step * (place + 1)) for place, v in enumerate(values) if v >= 0)


@dataclass(frozen=True)
class Plan:
    """By default, a tidy and correct clock that shows 11:10."""

    face: FaceKind = "drawn"
    numerals: tuple[PlannedNumeral, ...] = dial(list(range(1, 13)))
    hands: tuple[PlannedHand, ...] = (PlannedHand(333, 0.48), PlannedHand(60, 0.78))
    roman: bool = False
    turned_with_rim: bool = False
    outside: bool = False
    spokes: int = 0
    ticks: int = 0
    time_written: bool = False
    #: From 0, steady, to 1, barely legible.
    mess: float = 0.1

    @cached_property
    def mostly_in_order(self) -> bool:
        steps = np.diff([numeral.value for numeral in self.numerals])
        return len(steps) >= 3 and any((steps == step).mean() > 0.5 for step in (1, -1, 3, 5))


def _values(rng: Generator) -> list[int]:
    """Most rings are shuffled, so that the detector must read a numeral and cannot guess it from its place."""
    values = list(range(1, 13))
    kind = pen.pick(
        rng,
        {"right": 8, "slips": 8, "shuffled": 68, "anticlockwise": 1.5, "beyond": 2, "minutes": 0.5}
        | {"quarters": 2, "few": 3, "none": 3.5, "any": 6},
    )
    if kind == "slips":
        for _ in range(rng.integers(1, 4)):
            place, other = rng.integers(len(values), size=2)
            slip = pen.pick(rng, {"empty": 4, "skip": 1, "again": 1, "wrong": 3, "swap": 2})
            if slip == "skip":
                del values[place]
            elif slip == "again":
                values.insert(place, values[place])
            elif slip == "swap":
                values[place], values[other] = values[other], values[place]
            else:
                values[place] = -1 if slip == "empty" else int(rng.integers(1, 13))
        return values
    return {
        "right": values,
        "shuffled": [pen.pick(rng, {-1: 4} | {v: 10 if v == own else 8 for v in values}) for own in values],
        "anticlockwise": [*values[10::-1], 12],
        "beyond": list(range(1, int(rng.integers(14, 21)))) if rng.random() < 0.7 else list(range(13, 25)),
        "minutes": [5 * value for value in values],
        "quarters": [value if value % 3 == 0 else -1 for value in values],
        "few": [value if rng.random() < 0.45 else -1 for value in values],
        "none": [-1],
        "any": [int(value) for value in rng.choice(VALUES + VALUES[13:21], 12)],
    }[kind]


def _numerals(rng: Generator, mess: float) -> tuple[PlannedNumeral, ...]:
    even = dial(_values(rng))
    bearings = np.array([numeral.bearing_deg for numeral in even])
    reaches = 1 + rng.normal(0, 0.015 + 0.05 * mess, len(even))
    layout = pen.pick(rng, {"ring": 85, "crowded": 9, "scattered": 4, "column": 2})
    for waves in (1, 2):
        bearings += (
            rng.normal(0, 3 + 6 * mess) / waves * np.sin(np.radians(waves * bearings) + rng.uniform(0, 7))
        )
    bearings += rng.normal(0, 1 + 2.8 * mess, len(even))
    if rng.random() < 0.45 * mess:  # Running out of room, a few numerals run together.
        from_there = signed(bearings - rng.uniform(60, 330))
        bearings -= rng.uniform(0.3, 0.62) * from_there * np.exp(-((from_there / rng.uniform(45, 90)) ** 2))
    if layout == "crowded":
        bearings *= rng.uniform(0.5, 0.9)
    elif layout == "scattered":
        bearings, reaches = rng.uniform(0, 360, len(even)), np.sqrt(rng.uniform(0.03, 1.3, len(even)))
    elif layout == "column":
        places = np.linspace(-1, 1, len(even)) * rng.choice([1, 1j]) + pen.scatter(rng, 0.25)
        bearings, reaches = np.degrees(np.angle(places)), np.abs(places)
    numerals = [PlannedNumeral(n.value, b, r) for n, b, r in zip(even, bearings, reaches, strict=True)]
    if rng.random() < 0.05:  # The minutes, noted beside a numeral.
        numerals.append(PlannedNumeral(10, rng.choice([60, 330]) + rng.normal(0, 12), rng.uniform(0.5, 0.7)))
    return tuple(numerals)


def _hands(rng: Generator) -> tuple[PlannedHand, ...]:
    count = pen.pick(rng, {0: 7, 1: 7, 2: 78, 3: 5, 4: 2, 6: 1})
    bearings = rng.uniform(0, 360, count)
    lengths = rng.uniform(0.3, 1.0, count)
    if count >= 2:
        kind = pen.pick(rng, {"11:10": 38, "close": 17, "any": 45})
        if kind == "11:10":
            bearings[:2] = rng.normal(328, 9), rng.normal(60, 8)
        elif kind == "close":
            bearings[0] = rng.normal(325, 12) if rng.random() < 0.6 else bearings[0]
            bearings[1] = bearings[0] + rng.choice([-1, 1]) * rng.uniform(6, 32)
        if rng.random() < 0.55:
            lengths[:2] = rng.uniform(0.22, 0.7), rng.uniform(0.6, 1.05)
    return tuple(map(PlannedHand, bearings, lengths))


def random_plan(rng: Generator) -> Plan:
    """A plan to train on."""
    mess = float(rng.beta(1.8, 1.4))
    faces: dict[FaceKind, float] = {"drawn": 70, "printed": 8, "open": 8, "lobed": 6, "boxy": 3, "none": 5}
    roman = rng.random() < 0.09
    return Plan(
        face=pen.pick(rng, faces),
        numerals=_numerals(rng, mess),
        hands=_hands(rng),
        roman=roman,
        turned_with_rim=rng.random() < (0.25 if roman else 0.07),
        outside=rng.random() < 0.06,
        spokes=pen.pick(rng, {0: 93, 4: 3, 8: 1, 12: 3}),
        ticks=pen.pick(rng, {0: 84, 4: 3, 12: 10, 60: 3}),
        time_written=rng.random() < 0.05,
        mess=mess,
    )
