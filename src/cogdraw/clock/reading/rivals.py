"""The other ways in which a clock might have been read, each with its probability."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cogdraw.clock.reading.parts import Hand, Numeral, Parts
from cogdraw.clock.reading.reader import Reading
from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import bearing, heading

#: In radii: about half an arrowhead.
_HIDDEN_TIP = 0.06


@dataclass(frozen=True)
class Rival:
    parts: Parts
    #: What differs. Its size is this reading's probability, and its place is on the dial.
    said: Doubt


def _with_hands(parts: Parts, hands: list[Hand]) -> Parts:
    return replace(parts, hands=tuple(sorted(hands, key=lambda hand: hand.length)))


def _hands(reading: Reading) -> Iterator[Rival]:
    parts = reading.parts
    for hand in parts.hands:
        others = [other for other in parts.hands if other is not hand]
        chance = 1 / (1 + math.exp(10 * (hand.confidence - (0.42 if len(others) < 2 else 0.75))))
        yield Rival(
            _with_hands(parts, others),
            Doubt("hand-unclear", "a hand is hard to make out", "", chance, hand.tip),
        )
    for hand in reading.possible_hands:
        chance = min(0.5, hand.confidence * (0.7 if len(parts.hands) == 2 else 1.5))
        said = Doubt("another-hand", "there may be another hand", "", chance, hand.tip)
        yield Rival(_with_hands(parts, [*parts.hands, hand]), said)
    if len(parts.hands) == 2:
        short, long = parts.hands
        if any(abs(long.tip - numeral.centre) < 0.7 * numeral.height for numeral in parts.numerals):
            longer = replace(long, tip=long.tip + (long.tip - long.tail) * _HIDDEN_TIP / long.length)
            said = Doubt("hidden-tip", "a hand may go on under a numeral", "", 0.3, long.tip)
            yield Rival(_with_hands(parts, [short, longer]), said)


def _numerals(reading: Reading) -> Iterator[Rival]:
    parts, place = reading.parts, reading.weakest_numeral
    if place is None:
        return
    chance = 1 / (1 + math.exp(min(reading.numerals_margin, 20)))
    hour = str(round(bearing(place) / 30) % 12 or 12)
    said = Doubt("numeral-unclear", "a numeral near {what} o'clock is hard to read", hour, chance, place)
    ring = {numeral.value: numeral for numeral in parts.numerals if numeral.in_sequence}
    if len(ring) == len(parts.numerals) == 12:
        weakest = min(parts.numerals, key=lambda numeral: abs(numeral.centre - place))
        yield Rival(replace(parts, numerals=tuple(n for n in parts.numerals if n is not weakest)), said)
    else:
        whole = (
            ring.get(v) or Numeral(v, 0.8 * heading(30 * v), 0.2, 0, False, True, 1) for v in range(1, 13)
        )
        yield Rival(replace(parts, numerals=tuple(whole)), said)


def rivals_of(reading: Reading) -> list[Rival]:
    return [*_numerals(reading), *_hands(reading)]
