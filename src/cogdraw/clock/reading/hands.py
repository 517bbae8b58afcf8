"""Which of the lines that the detector glimpsed are hands."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from cogdraw.clock.reading.networks import WEIGHTS
from cogdraw.clock.reading.parts import Hand, Placement
from cogdraw.clock.reading.vocabulary import MANY_HANDS
from cogdraw.core.geometry import Floats
from cogdraw.page.detector.detection import Detection, logit, softmax

_FAINTEST_PEAK, _SURE = 0.08, 0.5
#: How far, in radii, the end of a hand may be moved to a hand's tail that was seen there.
_SNAP = 0.2
#: In radii. Beside two hands, a stub is the hub or a hand's overshoot.
_SHORTEST_HAND, _HUB = 0.1, 0.22
_MOST_GLIMPSES = 6
_UNLIKELY = 0.005


@dataclass(frozen=True)
class Glimpse:
    hand: Hand
    #: Another place on the same line where it may end, and the probability that it does.
    other_tip: complex | None = None
    other_probability: float = 0.0


def _on_shaft(hand: Hand, other: Hand) -> bool:
    along = (hand.tip - other.tail) / (other.tip - other.tail + 1e-9)
    return 0.3 < along.real <= 1.05 and abs(along.imag) * other.length < 0.07


def _merged(glimpse: Glimpse, twin: Hand) -> Glimpse:
    """An untidy arrowhead peaks at both its ends: that is one hand, and the surer for it."""
    first, second = glimpse.hand.confidence, twin.confidence
    hand = replace(glimpse.hand, confidence=1 - (1 - first) * (1 - second))
    if glimpse.other_tip is not None:
        return replace(glimpse, hand=hand)
    return Glimpse(hand, twin.tip, second**2 / (first**2 + second**2))


def glimpses_of_hands(detection: Detection, placement: Placement) -> list[Glimpse]:
    """Surest first."""
    places, confidences = detection.peaks("tip", _FAINTEST_PEAK)
    traits = detection.traits(places)
    tips, rough_tails = placement.to_dial(places), placement.to_dial(places + traits["to_tail"])
    seen_tails = placement.to_dial(detection.peaks("tail", 0.25)[0])
    found: list[Glimpse] = []
    for tip, tail, arrow, confidence in zip(
        tips, rough_tails, traits["arrow"][:, 1], confidences, strict=True
    ):
        if (
            len(seen_tails)
            and abs((nearest := seen_tails[np.abs(seen_tails - tail).argmin()]) - tail) < _SNAP
        ):
            tail = nearest
        hand = Hand(complex(tail), complex(tip), bool(arrow > _SURE), float(confidence))
        twin = next((g for g in found if _on_shaft(hand, g.hand) or _on_shaft(g.hand, hand)), None)
        if twin is not None and (hand.confidence < _SURE or len(found) >= 2):
            found[found.index(twin)] = _merged(twin, hand)
        elif hand.length > (_SHORTEST_HAND if len(found) < 2 else _HUB) and abs(hand.tail) < 1.2:
            found.append(Glimpse(hand))
    return found[:_MOST_GLIMPSES]


def shortest_first(hands: list[Hand]) -> tuple[Hand, ...]:
    return tuple(sorted(hands, key=lambda hand: hand.length))


def choices_of_hands(glimpses: list[Glimpse], detection: Detection) -> tuple[list[tuple[int, ...]], Floats]:
    """Every choice among the glimpses, and its evidence: the peaks, their number, the detector's own count
    of the hands, and whether they are the usual two."""
    peaks = logit(np.array([glimpse.hand.confidence for glimpse in glimpses])).tolist()
    counted = np.log(detection.whole("hands") + 1e-4).tolist()
    indices = range(len(glimpses))
    choices = [choice for count in range(len(glimpses) + 1) for choice in combinations(indices, count)]
    evidence = [
        (sum(peaks[i] for i in c), len(c), counted[min(len(c), MANY_HANDS)], len(c) == 2) for c in choices
    ]
    return choices, np.array(evidence)


def sets_of_hands(glimpses: list[Glimpse], detection: Detection) -> list[tuple[tuple[Hand, ...], float]]:
    """Each plausible set of hands with its probability, the likeliest first."""
    choices, evidence = choices_of_hands(glimpses, detection)
    sets = []
    for choice, probability in zip(choices, softmax(evidence @ WEIGHTS["hands"]).tolist(), strict=True):
        if probability < _UNLIKELY:
            continue
        chosen, left = [glimpses[index] for index in choice], 1.0
        for glimpse in chosen:
            if glimpse.other_tip is not None:
                moved = replace(glimpse.hand, tip=glimpse.other_tip)
                hands = shortest_first([moved if g is glimpse else g.hand for g in chosen])
                sets.append((hands, probability * left * glimpse.other_probability))
                left *= 1 - glimpse.other_probability
        sets.append((shortest_first([glimpse.hand for glimpse in chosen]), probability * left))
    return sorted((pair for pair in sets if pair[1] >= _UNLIKELY), key=lambda pair: -pair[1])
