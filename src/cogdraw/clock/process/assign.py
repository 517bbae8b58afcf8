"""Give each stroke to its part, by where it lies and by what was drawn just before and after it."""

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from cogdraw.clock.process import corrections, fit
from cogdraw.clock.process.fit import Flags, Shapes
from cogdraw.clock.reading.parts import Hand, Parts
from cogdraw.core.geometry import Floats, Indices, Points, resample
from cogdraw.core.picture import COLOURS
from cogdraw.core.timeline import OTHER, Lane, Span

FACE = Lane("Face", COLOURS["outline"])
NUMERALS = Lane("Numerals", COLOURS["right"])
HANDS = Lane("Hands", COLOURS["part"])
CORRECTIONS = Lane("Corrections", COLOURS["wrong"])
LANES = (FACE, NUMERALS, HANDS, CORRECTIONS, OTHER)

#: Misfits for turning to another part, and for going back to a numeral, which people mostly finish at one go.
_TURNING, _GOING_BACK = 1.2, 2.5
#: In radii: how near to a hand a stroke must pass to have drawn it.
_ON_A_HAND = 0.07
_LARGEST_NUMERAL = 0.35
_NO_PART, _FACE, _FIRST_NUMERAL = 0, 1, 2


@dataclass(frozen=True)
class Part:
    name: str
    label: str
    lane: Lane


@dataclass(frozen=True)
class Assignment:
    spans: list[Span]
    #: What was read as a hand in the picture, though the strokes show that it was struck out.
    taken_back: list[Hand]


_CORRECTION = Part("correction", "", CORRECTIONS)


def _follows(points: Points, hand: Hand) -> bool:
    """Whether a stroke runs along the outer part of a hand, and keeps to it."""
    shaft = hand.tail + (hand.tip - hand.tail) * np.linspace(0.3, 0.85, 6)
    return bool((np.abs(shaft[:, None] - resample(points, 64)).min(1) < _ON_A_HAND).all())


def _cut_between_hands(span: Span, hands: tuple[Hand, ...]) -> list[Span]:
    """A stroke that draws two hands is cut where it passes from one to the other."""
    points = span.points
    if np.abs(np.diff(points)).sum() < 0.7 * sum(hand.length for hand in hands[:2]):
        return [span]
    for first, second in permutations([hand for hand in hands if _follows(points, hand)], 2):
        leaves, arrives = (int(np.abs(points - hand.tip).argmin()) for hand in (first, second))
        if arrives - leaves < 2:
            continue
        cut = leaves + int(np.abs(points[leaves:arrives] - second.tail).argmin())
        # Hands that lie close together are both near a stroke that draws only one.
        if leaves < cut and abs(points[cut] - second.tail) < 0.4 * min(first.length, second.length):
            pieces = slice(cut + 1), slice(cut, None)
            return [replace(span, points=points[piece], seconds=span.seconds[piece]) for piece in pieces]
    return [span]


def _likeliest_sequence(misfits: Floats) -> Indices:
    """Viterbi's method, with one cost for every change of part."""
    totals = np.empty_like(misfits)
    totals[0] = misfits[0]
    for stroke in range(1, len(misfits)):
        totals[stroke] = misfits[stroke] + np.minimum(totals[stroke - 1], totals[stroke - 1].min() + _TURNING)
    chosen = totals.argmin(1)
    for stroke in range(len(misfits) - 2, -1, -1):
        if totals[stroke, chosen[stroke + 1]] < totals[stroke].min() + _TURNING:
            chosen[stroke] = chosen[stroke + 1]
    return np.asarray(chosen)


def _with_returns(misfits: Floats, shapes: Shapes, numerals: range) -> Floats:
    """Each numeral has one run of strokes that writes most of it. Any stroke outside that run is a return."""
    misfits, best = misfits.copy(), misfits.argmin(1)
    for column in numerals:
        plausible = misfits[:, column] < misfits.min(1) + 2 * _GOING_BACK
        run = np.where(plausible, (~plausible).cumsum(), -1)
        ink = np.bincount(run[plausible], (shapes.size * (best == column))[plausible], 1)
        misfits[run != ink.argmax(), column] += _GOING_BACK
    return misfits


def _hands(hands: tuple[Hand, ...], standing: list[Hand], hour_hand: Hand | None) -> list[Part]:
    if len(standing) != 2:
        named = {hand: Part(f"hand {number}", "", HANDS) for number, hand in enumerate(standing, start=1)}
    else:
        roles = ("minute", "hour") if standing[1] == hour_hand else ("hour", "minute")
        named = {hand: Part(f"{role} hand", role, HANDS) for hand, role in zip(standing, roles, strict=True)}
    return [named.get(hand, _CORRECTION) for hand in hands]


def _corrected(shapes: Shapes, chosen: Indices, parts: Parts) -> Flags:
    spared = ((chosen == _FACE) & (shapes.size > _LARGEST_NUMERAL)) | fit.at_hub(shapes, parts)
    if parts.written_time is not None:
        spared |= np.abs(shapes.middle - parts.written_time) < _LARGEST_NUMERAL
    found = corrections.struck_out(shapes, (chosen == _NO_PART) & ~spared, spared)
    for column, numeral in enumerate(parts.numerals, start=_FIRST_NUMERAL):
        if not numeral.roman:
            found[corrections.written_over(shapes, np.flatnonzero((chosen == column) & ~found), numeral)] = (
                True
            )
    return found


def _given(spans: list[Span], parts: Parts, hour_hand: Hand | None) -> tuple[list[Part], list[Hand]]:
    shapes = Shapes.of([span.points for span in spans])
    standing = [
        hand for hand in parts.hands if not corrections.taken_back(hand, shapes, len(parts.hands) > 2)
    ]
    numerals = [Part(f"numeral {n.value}", str(n.value), NUMERALS) for n in parts.numerals]
    # In the order of the columns of misfits.
    options = [Part("other", "", OTHER), Part("face", "", FACE), *numerals]
    options += _hands(parts.hands, standing, hour_hand)
    columns = range(_FIRST_NUMERAL, _FIRST_NUMERAL + len(numerals))
    chosen = _likeliest_sequence(_with_returns(fit.misfits(shapes, parts), shapes, columns))
    corrected = _corrected(shapes, chosen, parts)
    given = [
        _CORRECTION if wrong else options[column] for column, wrong in zip(chosen, corrected, strict=True)
    ]
    return given, [hand for hand in parts.hands if hand not in standing]


def assigned(strokes: list[Span], erased: set[int], parts: Parts, hour_hand: Hand | None) -> Assignment:
    """`strokes` are on the dial. Of two hands, the shorter is the hour hand unless `hour_hand` is the other."""
    kept = [p for s in strokes if s.stroke not in erased for p in _cut_between_hands(s, parts.hands)]
    given, taken_back = _given(kept, parts, hour_hand) if kept else ([], [])
    pairs = [
        *zip(kept, given, strict=True),
        *((span, _CORRECTION) for span in strokes if span.stroke in erased),
    ]
    pairs.sort(key=lambda pair: pair[0].stroke)
    spans = [replace(span, part=part.name, label=part.label, lane=part.lane) for span, part in pairs]
    return Assignment(spans, taken_back)
