"""A clock drawn on a tablet, in one of the many orders that people follow, with the truth about each stroke."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from cogdraw.clock.simulation import marks
from cogdraw.clock.simulation.face import Outline, outlines
from cogdraw.clock.simulation.marks import Mark, marked
from cogdraw.core.geometry import heading
from cogdraw.core.recording import Recording
from cogdraw.simulation import pen
from cogdraw.simulation.digits import Digits
from cogdraw.simulation.handwriting import Writer
from cogdraw.simulation.timing import Movement, paced, sampled

#: The strokes that follow one another with no pause for thought.
Bout = list[Mark]

#: What makes a recording hard to take apart, and how often each happens. Most are far commoner here than in life.
HABITS = {
    "face in several strokes": 0.35,
    "face touched up": 0.15,
    "parts out of order": 0.25,
    "numeral added later": 0.15,
    "numeral gone over": 0.1,
    "numeral struck out": 0.2,
    "numeral written over": 0.08,
    "hand struck out": 0.1,
    "arrowheads later": 0.35,
    "hands in one stroke": 0.15,
    "hand gone over": 0.15,
    "hub": 0.55,
    "ticks": 0.12,
    "dots": 0.3,
}
#: The same for what an impaired person draws. A clock has these only if they are asked for.
FAULTS = {
    "no face": 0.1,
    "numerals missing": 0.3,
    "numerals bunched": 0.3,
    "numerals anticlockwise": 0.1,
    "numerals outside": 0.1,
    "one hand": 0.12,
    "no hands": 0.12,
}
_QUARTERS = [12, 3, 6, 9]


@dataclass(frozen=True)
class Sitting:
    recording: Recording
    #: For each stroke.
    parts: list[tuple[str, ...]]
    movements: list[Movement]
    #: The stroke with which the face was first complete.
    face_ends_with: int | None
    numerals_order: tuple[int, ...]
    habits: frozenset[str]


@dataclass(frozen=True)
class _Person:
    rng: Generator
    habits: frozenset[str]
    writer: Writer
    rim: Outline
    track: Outline
    #: Of the numerals, and how far out their ring is.
    height: float
    reach: float
    hub: complex


def _numerals_order(rng: Generator) -> list[int]:
    def then_the_rest(first: list[int]) -> list[int]:
        return first + [value for value in range(1, 13) if value not in first]

    orders = {
        "from 12": then_the_rest([12]),
        "from 1": then_the_rest([]),
        "anchored": then_the_rest([12, *map(int, rng.permutation(_QUARTERS[1:]))]),
        "half anchored": then_the_rest([12, 6, 3][: int(rng.integers(2, 4))]),
        "nearly anchored": then_the_rest([12, 3, 6, int(rng.choice([1, 8, 11])), 9]),
        "any": [int(value) for value in rng.permutation(12) + 1],
    }
    shares = {
        "from 12": 22,
        "from 1": 8,
        "anchored": 45,
        "half anchored": 10,
        "nearly anchored": 10,
        "any": 5,
    }
    return orders[pen.pick(rng, shares)]


def _numerals(person: _Person, order: list[int]) -> tuple[list[Bout], list[Bout]]:
    """The bouts that write the numerals, and those that go back to one of them afterwards."""
    rng, habits, writer, height = person.rng, person.habits, person.writer, person.height
    struck, overwritten, gone_over = rng.choice(order, 3, replace=False)
    bouts: list[Bout] = []
    later: list[Bout] = []
    step_deg = rng.uniform(19, 26) if "numerals bunched" in habits else 30
    step_deg *= -1 if "numerals anticlockwise" in habits else 1
    reach = 2 - person.reach if "numerals outside" in habits else person.reach
    for value in order:
        place = step_deg * (value % 12) + rng.normal(0, 1 + 4 * writer.mess)
        centre = complex(person.track.at(place)) * reach * rng.normal(1, 0.015 + 0.04 * writer.mess)
        slip = marks.numeral(rng, writer, int((value + rng.integers(1, 4)) % 9 + 1), centre, height)
        if value == struck and "numeral struck out" in habits:
            bouts.append(marked("correction", slip))
            (bouts if rng.random() < 0.7 else later).append(
                marked("correction", marks.striking_out(rng, centre, height))
            )
            centre *= 1 - 1.4 * height / abs(centre)
        written = marks.numeral(rng, writer, value, centre, height)
        if value == overwritten and "numeral written over" in habits:
            bouts.append(marked("correction", slip))
            written += [pen.retraced(rng, stroke, 0.04 * height) for stroke in written]
        bouts.append(marked(f"numeral {value}", written))
        if value == gone_over and "numeral gone over" in habits:
            later.append(marked(f"numeral {value}", [pen.retraced(rng, s, 0.05 * height) for s in written]))
    return bouts, later


def _hands(person: _Person) -> tuple[list[Bout], list[Bout]]:
    rng, habits, hub, mess = person.rng, person.habits, person.hub, person.writer.mess
    hour_deg, minute_deg = (rng.normal(331, 4), rng.normal(60, 4))
    if rng.random() < 0.3:  # Ten to eleven, or any other time.
        minute_deg = rng.normal(300, 4) if rng.random() < 0.4 else hour_deg + rng.uniform(35, 325)
    # A long hand ends at its numeral, where its arrowhead is easily taken for part of that.
    longest = person.reach - 0.5 * person.height
    minute_length = longest * rng.uniform(0.75, 1.03)
    minute_tip = complex(heading(minute_deg)) * minute_length
    tips = {
        "hour hand": hub + complex(heading(hour_deg)) * abs(minute_tip - hub) * rng.uniform(0.5, 0.8),
        "minute hand": minute_tip,
    }
    names = list(tips)[:: 1 if rng.random() < 0.7 else -1]
    names = [] if "no hands" in habits else names[: 1 if "one hand" in habits else 2]
    kind = pen.pick(rng, {"none": 15, "vee": 40, "barbs": 25, "triangle": 10, "filled": 10})
    size, inward = rng.uniform(0.08, 0.14 + 0.12 * mess), rng.random() < 0.2
    tails = {name: hub + pen.scatter(rng, 0.025 * mess) for name in names}
    shafts = {name: pen.line(rng, tails[name], tips[name], 0.008 + 0.03 * mess) for name in names}
    heads = {n: marked(n, marks.arrowhead(rng, tails[n], tips[n], kind, size, mess)) for n in names}
    bouts: list[Bout] = []
    later: list[Bout] = []
    if "hand struck out" in habits:
        free_deg = max(
            rng.uniform(0, 360, 4), key=lambda d: min(abs(0.5 * heading(d) - t) for t in tips.values())
        )
        wrong, zigzag = marks.struck_out_hand(rng, hub, complex(heading(free_deg)) * minute_length * 0.9)
        bouts += [marked("correction", wrong), marked("correction", zigzag)]
    if "hands in one stroke" in habits and len(names) == 2:
        bouts.append([Mark(np.append(shafts[names[0]][::-1], shafts[names[1]]), tuple(names))])
        (later if "arrowheads later" in habits else bouts).extend(heads.values())
    else:
        for name in names:
            shaft = marked(name, [shafts[name][:: -1 if inward else 1]])
            if "arrowheads later" in habits:
                bouts.append(shaft)
                later.append(heads[name])
            elif heads[name] and not inward and rng.random() < 0.15:  # The pen stays down for the arrowhead.
                bouts.append(marked(name, [np.concatenate([mark.path for mark in shaft + heads[name]])]))
            else:
                bouts.append(shaft + heads[name])
    if "hand gone over" in habits and names:
        name = names[rng.integers(len(names))]
        later.append(marked(name, [pen.retraced(rng, shafts[name][rng.integers(6) :], 0.012)]))
    return bouts, later


def _put_somewhere(rng: Generator, bouts: list[Bout], bout: Bout, earliest: int = 0) -> None:
    bouts.insert(int(rng.integers(earliest, len(bouts) + 1)), bout)


def _bouts(person: _Person, face: Bout) -> list[Bout]:
    rng, habits = person.rng, person.habits
    order = _numerals_order(rng)
    if "numerals missing" in habits:
        missing = rng.choice(order, rng.integers(1, 5), replace=False)
        order = [value for value in order if value not in missing]
    (numerals, back_to_numerals), (hands, back_to_hands) = _numerals(person, order), _hands(person)
    later = back_to_numerals + back_to_hands
    if "numeral added later" in habits:
        later.append(numerals.pop())
    if "ticks" in habits:
        places = range(0, 360, pen.pick(rng, {30: 1, 90: 1}))
        length = min(rng.uniform(0.04, 0.1), 1.03 - person.reach - 0.5 * person.height)
        numerals.insert(0, marked("other", [marks.tick(rng, person.rim, place, length) for place in places]))
    if "face touched up" in habits and face:
        touch = marks.arc(rng, person.rim, rng.uniform(0, 360), rng.uniform(15, 70), person.writer.mess)
        later.append(marked("face", [touch]))
    bouts = [face, *numerals, *hands]
    if "parts out of order" in habits:
        bouts = [
            [face, *hands, *numerals],
            [*numerals, face, *hands],
            [*numerals, *hands, face],
            [face, *numerals[:4], *hands, *numerals[4:]],
        ][rng.integers(4)]
    bouts += [later[index] for index in rng.permutation(len(later))]
    if "hub" in habits:
        first_hand = next((index for index, bout in enumerate(bouts) if hands and bout is hands[0]), 0)
        place = pen.pick(rng, {first_hand: 6, 1: 2, len(bouts): 2})
        bouts.insert(place, marked("other", [marks.hub_mark(rng, person.hub)]))
    for _ in range(rng.integers(1, 4) if "dots" in habits else 0):
        place = np.sqrt(rng.random()) * complex(heading(rng.uniform(0, 360)))
        _put_somewhere(rng, bouts, marked("other", [pen.loop(rng, place, rng.uniform(0.001, 0.008))]))
    return [bout for bout in bouts if bout]


def _pauses_s(rng: Generator, bouts: list[Bout]) -> list[float]:
    slowness = np.exp(rng.normal(0, 0.5))
    pauses = []
    for bout in bouts:
        thought_s = 0.5 if bout[0].parts[0].startswith("numeral") else 1.3
        pauses.append(0.12 + slowness * thought_s * np.exp(rng.normal(0, 0.7)))
        pauses += list(0.07 + slowness * 0.15 * np.exp(rng.normal(0, 0.5, len(bout) - 1)))
    return pauses


def record_clock(
    rng: Generator,
    digits: Digits,
    habits: frozenset[str] | None = None,
    mess: float | None = None,
    impaired: bool = False,
) -> Sitting:
    """On a sheet 1000 units square. The `habits` and how untidy it is, from 0 to 1, are random unless given."""
    if habits is None:
        shares = HABITS | FAULTS if impaired else HABITS
        habits = frozenset(habit for habit, share in shares.items() if rng.random() < share)
    mess = rng.uniform(0.05, 0.7) if mess is None else mess
    height = rng.uniform(0.13, 0.2 + 0.08 * mess)
    reach = 1 - height * rng.uniform(0.85 - 0.4 * mess, 1.15) - rng.uniform(0, 0.05)
    rim, track = outlines(rng, "drawn", mess)
    hub = pen.scatter(rng, 0.02 + 0.05 * mess)
    person = _Person(rng, habits, Writer.random(rng, digits, mess), rim, track, height, reach, hub)
    face = marks.face(
        rng, rim, pen.pick(rng, {2: 4, 3: 1, 4: 1}) if "face in several strokes" in habits else 1, mess
    )
    if "no face" in habits:
        face = []
    bouts = _bouts(person, face)
    drawn = [mark for bout in bouts for mark in bout]
    movements = paced([mark.path for mark in drawn], _pauses_s(rng, bouts), rng.uniform(0.7, 2.2))
    recording = sampled(rng, movements, pen.pick(rng, {60: 2, 120: 2, 133: 1, 240: 1}), 0.0007)
    names = dict.fromkeys(mark.parts[0] for mark in drawn)
    return Sitting(
        replace(recording, points=500 + 500j + rng.uniform(220, 420) * recording.points, sheet_side=1000),
        [mark.parts for mark in drawn],
        movements,
        next((index for index, mark in enumerate(drawn) if face and mark is face[-1]), None),
        tuple(int(name.split()[1]) for name in names if name.startswith("numeral")),
        habits,
    )
