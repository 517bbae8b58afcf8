"""Plans drawn at random from everything that people, well and ill, put on a clock."""

import numpy as np
from numpy.random import Generator

from cogdraw.clock.reading.vocabulary import VALUES
from cogdraw.clock.simulation.plan import FaceKind, Plan, PlannedHand, PlannedNumeral, Quirk, Script, dial
from cogdraw.core.geometry import Floats, bearing, heading, signed
from cogdraw.simulation import pen

#: The share of clocks that have each.
_QUIRKS: dict[Quirk, float] = {
    "sketched face": 0.06,
    "spiral face": 0.14,
    "wavy face": 0.06,
    "abandoned circle": 0.04,
    "long ticks": 0.4,
    "dots for ticks": 0.15,
    "long spokes": 0.4,
    "on the rim": 0.06,
    "far outside": 0.02,
    "far inside": 0.06,
    "slanted": 0.2,
    "some turned": 0.05,
    "squeezed": 0.12,
    "wide apart": 0.1,
    "dotted": 0.07,
    "circled": 0.01,
    "overwritten": 0.16,
    "struck out": 0.08,
    "gone over": 0.06,
    "scrawled": 0.035,
    "hands off centre": 0.12,
    "heavy hands": 0.14,
    "bent hands": 0.12,
    "one line": 0.07,
    "struck-out hand": 0.04,
    "time anywhere": 0.7,
}
_RINGS = {"right": 14, "slips": 8, "anticlockwise": 1, "beyond": 2, "afternoon": 1, "from 0": 0.4}
_RINGS |= {"minutes": 0.4, "quarters": 2, "twelve": 0.7, "few": 2, "first few": 1, "none": 3}
_LAYOUTS = {"ring": 82, "crowded": 8, "arc": 3, "scattered": 3, "column": 1.5, "columns": 2.5}


def _slipped(rng: Generator, values: list[int]) -> list[int]:
    for _ in range(pen.pick(rng, {1: 3, 2: 2, 3: 1})):
        place, other = rng.integers(len(values), size=2)
        slip = pen.pick(rng, {"empty": 4, "skip": 2, "again": 2, "wrong": 3, "swap": 1})
        if slip == "skip":
            del values[place]
        elif slip == "again":
            values.insert(place, values[place])
        elif slip == "swap":
            values[place], values[other] = values[other], values[place]
        else:
            values[place] = -1 if slip == "empty" else int(rng.integers(1, 13))
    return values


def _values(rng: Generator, shuffled: bool) -> list[int]:
    hours = list(range(1, 13))
    if shuffled:
        count, rare = pen.pick(rng, {12: 8, 13: 1, 14: 0.5, 16: 0.5}), pen.pick(rng, {0.03: 8, 0.7: 2})
        pools = (VALUES + VALUES[13:25] + (0, 0) if rng.random() < rare else hours for _ in range(count))
        return [pool[rng.integers(len(pool))] if rng.random() > 0.04 else -1 for pool in pools]
    kind = pen.pick(rng, _RINGS)
    if kind == "slips":
        return _slipped(rng, hours)
    return {
        "right": hours,
        "anticlockwise": [*hours[10::-1], 12],
        "beyond": list(range(1, pen.pick(rng, {14: 2, int(rng.integers(15, 21)): 3, 25: 1}))),
        "afternoon": list(range(13, 25)),
        "from 0": [*hours[:11], 0],
        "minutes": [5 * value for value in hours],
        "quarters": [value if value % 3 == 0 else -1 for value in hours],
        "twelve": [*[-1] * 11, 12],
        "few": [value if rng.random() < 0.45 else -1 for value in hours],
        "first few": [*hours[: rng.integers(2, 10)], *[-1] * 10][:12],
        "none": [-1],
    }[kind]


def _places(rng: Generator, bearings: Floats, mess: float) -> tuple[Floats, Floats]:
    """The bearing and reach of numerals that belong at these bearings."""
    count = len(bearings)
    reaches = 1 + rng.normal(0, 0.015 + 0.05 * mess, count)
    for waves in (1, 2):
        swing = np.sin(np.radians(waves * bearings) + rng.uniform(0, 7))
        bearings = bearings + rng.normal(0, 3 + 6 * mess) / waves * swing
    bearings += rng.normal(0, 1 + 2.8 * mess, count)
    if rng.random() < 0.45 * mess:  # Running out of room, a few numerals run together.
        from_there = signed(bearings - rng.uniform(0, 360))
        bearings -= rng.uniform(0.3, 0.62) * from_there * np.exp(-((from_there / rng.uniform(45, 90)) ** 2))
    layout = pen.pick(rng, _LAYOUTS)
    if layout == "ring":
        return bearings, reaches
    if layout == "crowded":
        return bearings * rng.uniform(0.5, 0.9), reaches
    if layout == "arc":
        return bearings * rng.uniform(0.4, 0.7) * rng.choice([-1, 1]) + rng.uniform(0, 360), reaches
    if layout == "scattered":
        return rng.uniform(0, 360, count), np.sqrt(rng.uniform(0.03, 1.3, count))
    along = np.linspace(-1, 1, count) * rng.uniform(0.7, 1)
    across = np.where(np.arange(count) % 2, 1, -1) * rng.uniform(0.25, 0.6) * (layout == "columns")
    places = (across + 1j * along) * pen.pick(rng, {1: 3, -1j: 1}) + pen.scatter(rng, 0.15)
    return bearing(places), np.abs(places)


def _numerals(rng: Generator, mess: float, shuffled: bool) -> tuple[PlannedNumeral, ...]:
    even = dial(_values(rng, shuffled))
    bearings, reaches = _places(rng, np.array([numeral.bearing_deg for numeral in even]), mess)
    numerals = [PlannedNumeral(n.value, b, r) for n, b, r in zip(even, bearings, reaches, strict=True)]
    if numerals and rng.random() < 0.1:  # The minutes noted beside a numeral, or a second go at one.
        for _ in range(pen.pick(rng, {1: 5, 2: 2, 4: 1, 9: 1})):
            beside = numerals[rng.integers(len(numerals))]
            value = pen.pick(rng, {10: 1, 5: 1, int(rng.integers(1, 25)): 2} | {beside.value: 2})
            reach = rng.uniform(0.4, 0.72) if rng.random() < 0.75 else rng.uniform(1.4, 1.6)
            numerals.append(PlannedNumeral(value, beside.bearing_deg + rng.normal(0, 10), reach))
    return tuple(numerals)


def _height(rng: Generator, numerals: tuple[PlannedNumeral, ...], mess: float) -> float:
    """People who crowd their numerals write them smaller."""
    sizes = {
        rng.uniform(0.16, 0.27 + 0.1 * mess): 68,
        rng.uniform(0.08, 0.16): 16,
        rng.uniform(0.28, 0.42): 16,
    }
    height = pen.pick(rng, sizes)
    if len(numerals) < 3:
        return height
    places = np.array([numeral.reach * heading(numeral.bearing_deg) for numeral in numerals])
    nearest = np.sort(np.abs(places[:, None] - places), 1)[:, 1]
    return float(min(height, max(0.11, np.median(nearest) * rng.uniform(0.55, 0.85))))


def _hands(rng: Generator, numerals: tuple[PlannedNumeral, ...], one_line: bool) -> tuple[PlannedHand, ...]:
    count = 2 if one_line else pen.pick(rng, {0: 10, 1: 8, 2: 72, 3: 7, 4: 2, 6: 1})
    bearings, lengths = rng.uniform(0, 360, count), rng.uniform(0.3, 1.0, count)
    if count >= 2:
        kind = pen.pick(rng, {"11:10": 30, "11:05": 14, "close": 14, "any": 42})
        if kind in ("11:10", "11:05"):
            bearings[:2] = rng.normal(328, 9), rng.normal(60 if kind == "11:10" else 30, 8)
        elif kind == "close":
            bearings[0] = rng.normal(325, 12) if rng.random() < 0.6 else bearings[0]
            bearings[1] = bearings[0] + rng.choice([-1, 1]) * rng.uniform(8, 32)
        if rng.random() < 0.55:
            lengths[:2] = rng.uniform(0.22, 0.75), rng.uniform(0.6, 1.08)
        elif rng.random() < 0.4:  # Both reach for their numerals.
            lengths[:2] = rng.uniform(0.65, 1.05, 2)
    if numerals and rng.random() < 0.55:  # Aimed straight at numerals, which a long hand then runs into.
        written = np.array([numeral.bearing_deg for numeral in numerals])
        aimed = written[np.abs(signed(bearings[:, None] - written)).argmin(1)]
        bearings = aimed + rng.normal(0, 2.5, count) if len(set(aimed)) == count else bearings
    if one_line:
        bearings[1], lengths = bearings[0] + rng.normal(180, 5), np.maximum(lengths, 0.45)
    return tuple(map(PlannedHand, bearings, lengths))


def random_plan(rng: Generator, shuffled: bool = False) -> Plan:
    """A `shuffled` ring holds numbers at random, so that they must be read and cannot be guessed."""
    mess = float(rng.beta(1.6, 1.5))
    faces: dict[FaceKind, float] = {
        "drawn": 61,
        "oval": 11,
        "printed": 7,
        "open": 7,
        "lobed": 5,
        "boxy": 2,
        "square": 3,
    }
    scripts: dict[Script, float] = {"common": 52, "continental": 44, "unknown": 4}
    script = pen.pick(rng, scripts)
    roman = script != "unknown" and rng.random() < 0.07
    quirks = frozenset(quirk for quirk, share in _QUIRKS.items() if rng.random() < share)
    numerals = _numerals(rng, mess, shuffled and script != "unknown")
    hands = _hands(rng, numerals, "one line" in quirks)
    unticked = 85 if len(numerals) > 5 else 25
    return Plan(
        face="none" if rng.random() < 0.04 else pen.pick(rng, faces),
        numerals=numerals,
        hands=hands,
        roman=roman,
        turned_with_rim=rng.random() < (0.25 if roman else 0.07),
        outside=rng.random() < 0.05,
        spokes=pen.pick(rng, {0: 93, 4: 3, 8: 1.5, 12: 2.5}),
        ticks=pen.pick(rng, {0: unticked, 4: 3, 12: 12, int(rng.integers(13, 40)): 1, 60: 2}),
        time_written=rng.random() < (0.03 if hands else 0.3),
        mess=0.6 * mess if script == "unknown" else mess,
        script=script,
        numeral_height=_height(rng, numerals, mess),
        quirks=quirks,
    )
