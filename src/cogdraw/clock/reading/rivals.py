"""The other plausible readings of a clock, and in words how each differs from the one that is scored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cogdraw.clock.reading.numerals import Dial
from cogdraw.clock.reading.parts import Hand, Parts
from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import bearing


@dataclass(frozen=True)
class Rival:
    parts: Parts
    #: What differs. Its size is this reading's probability, and its place is on the dial.
    said: Doubt


def _near(step: complex) -> str:
    return f"{round(bearing(step) / 30) % 12 or 12} o'clock"


def _of_numerals(parts: Parts, dial: Dial) -> Doubt:
    read, other = ({n.centre: n.value for n in numerals} for numerals in (parts.numerals, dial.numerals))
    changed = [place for place in read | other if read.get(place) != other.get(place)]
    if len(changed) > 2 or not changed:
        return Doubt("numerals-unclear", "several numerals are hard to read", "", dial.probability)
    place = changed[0]
    if place not in other:
        return Doubt(
            "numeral-less", "the mark near {what} may be no numeral", _near(place), dial.probability, place
        )
    what = f"{_near(place)} may be {'an' if other[place] in (8, 11, 18) else 'a'} {other[place]}"
    if place not in read:
        return Doubt("numeral-more", "the mark near {what}", what, dial.probability, place)
    return Doubt("numeral-other", "the numeral near {what}", what, dial.probability, place)


def other_rings(parts: Parts, dials: Sequence[Dial]) -> Iterator[Rival]:
    for dial in dials:
        other = replace(parts, numerals=dial.numerals, anticlockwise=dial.anticlockwise)
        yield Rival(other, _of_numerals(parts, dial))


def _of_hands(parts: Parts, hands: tuple[Hand, ...], probability: float) -> Doubt:
    added = [hand for hand in hands if hand not in parts.hands]
    dropped = [hand for hand in parts.hands if hand not in hands]
    hand = (dropped + added)[0]
    code, wording = "hand-other", "the hand towards {what} may end elsewhere"
    if not dropped:
        another = {0: "a hand", 1: "a second hand", 2: "a third hand"}.get(len(parts.hands), "another hand")
        code, wording = "hand-more", f"there may be {another}, towards {{what}}"
    elif not added:
        code, wording = "hand-less", "the line towards {what} may be no hand"
    return Doubt(code, wording, _near(hand.tip - hand.tail), probability, hand.tip)


def other_hands(parts: Parts, sets: Sequence[tuple[tuple[Hand, ...], float]]) -> Iterator[Rival]:
    for hands, probability in sets:
        yield Rival(replace(parts, hands=hands), _of_hands(parts, hands, probability))
