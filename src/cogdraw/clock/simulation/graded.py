"""Plans for clocks of a given Shulman score, to try out methods where no rated clocks are at hand."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from cogdraw.clock.simulation.plan import Plan, PlannedHand, PlannedNumeral, dial
from cogdraw.simulation import pen


def _spaced(rng: Generator, values: list[int], unevenness_deg: float) -> tuple[PlannedNumeral, ...]:
    """A ring whose steps differ from even ones by exactly this much, in root mean square."""
    even = dial(values)
    errors = rng.normal(size=len(even)) + 2 * pen.drift(rng, len(even), 2)
    errors = (errors - errors.mean()) * unevenness_deg / np.std(errors - np.roll(errors, 1))
    moved = zip(even, np.clip(errors, -32, 32), strict=True)
    return tuple(PlannedNumeral(n.value, n.bearing_deg + error, rng.normal(1, 0.025)) for n, error in moved)


def _at_ten_past_eleven(
    rng: Generator, ring: tuple[PlannedNumeral, ...], ratio: float
) -> tuple[PlannedHand, ...]:
    places = {2: 60.0, 11: 330.0} | {numeral.value: numeral.bearing_deg for numeral in ring}
    minute = rng.uniform(0.68, 0.88)
    return PlannedHand(places[11] + rng.normal(0, 4), minute * ratio), PlannedHand(
        places[2] + rng.normal(0, 3), minute
    )


def _wrong_time(rng: Generator, plan: Plan) -> Plan:
    hour, minute = plan.hands
    kind = pen.pick(rng, {"ten": 4, "elsewhere": 3, "reversed": 3, "one": 1, "none": 1.5, "written": 0.5})
    hands = {
        "ten": (hour, replace(minute, bearing_deg=rng.normal(300, 4))),
        "elsewhere": (
            hour,
            replace(minute, bearing_deg=minute.bearing_deg + rng.choice([-1, 1]) * rng.uniform(28, 70)),
        ),
        "reversed": (replace(hour, length=minute.length), replace(minute, length=hour.length)),
        "one": (minute,),
    }
    return replace(plan, hands=hands.get(kind, ()), time_written=kind == "written")


def _miscounted(rng: Generator) -> list[int]:
    values, place = list(range(1, 13)), int(rng.integers(2, 10))
    return {
        0: [*values[:place], -1, *values[place + 1 :]],
        1: [*values[:place], *values[place - 1 :]],
        2: list(range(1, int(rng.integers(14, 17)))),
        3: [*values[10::-1], 12],
    }[pen.pick(rng, {0: 4, 1: 2, 2: 1, 3: 1})]


def graded_plan(rng: Generator, shulman: int) -> Plan:
    """Minor faults go down to the barely visible, so that 4 and 5 are as hard to tell apart as in life."""
    minor = pen.pick(rng, {"uneven": 6, "alike": 3, "spokes": 0.6, "outside": 0.5, "turned": 0.5})
    minor = minor if shulman == 4 or (shulman < 4 and rng.random() < 0.4) else "none"
    values = _miscounted(rng) if shulman == 2 else list(range(1, 13))
    ring = _spaced(rng, values, rng.uniform(8.5, 16) if minor == "uneven" else rng.uniform(2, 8))
    plan = Plan(
        numerals=ring,
        hands=_at_ten_past_eleven(
            rng, ring, rng.uniform(0.9, 1.08) if minor == "alike" else rng.uniform(0.45, 0.76)
        ),
        spokes=4 * (minor == "spokes"),
        outside=minor == "outside",
        turned_with_rim=minor == "turned",
        mess=rng.uniform(0.05, 0.5) + 0.04 * (5 - shulman),
    )
    if shulman == 3 or (shulman < 3 and rng.random() < 0.6):
        plan = _wrong_time(rng, plan)
    if shulman == 1:
        count = int(rng.integers(5, 11))
        strewn = zip(
            rng.integers(1, 13, count).tolist(),
            rng.uniform(0, 360, count),
            rng.uniform(0.4, 1, count),
            strict=True,
        )
        plan = replace(plan, numerals=tuple(PlannedNumeral(*numeral) for numeral in strewn))
    return replace(plan, numerals=(), hands=plan.hands[:1], mess=1) if shulman == 0 else plan
