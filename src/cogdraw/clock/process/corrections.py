"""Which strokes are corrections: ink that was erased, struck out or written over, and what struck it out."""

import numpy as np

from cogdraw.clock.process.fit import Flags, Shapes, along_and_aside, from_shaft
from cogdraw.clock.reading.parts import Hand, Numeral
from cogdraw.core.geometry import Box, Floats, Indices, Points

#: A scribble's path is at least this many times its size. An 8 has about three.
_SCRIBBLED = 3.8
#: In radii. Anything smaller is a dot, and strikes nothing out.
_SMALLEST = 0.06
#: From a hand's line: further than a shaky hand strays, and the furthest that a zigzag over it goes.
_CLEAR_OF_A_HAND, _WIDEST_ZIGZAG = 0.015, 0.2
_HUB = 0.12
#: No numeral takes more strokes than this, even gone over once.
_MOST_IN_A_NUMERAL = 8


def _cross(one: Points, other: Points) -> Floats:
    return np.asarray((one.conj() * other).imag)


def _crossings(one: Points, other: Points) -> int:
    """How many times two paths cross."""
    start, step = one[:-1, None], np.diff(one)[:, None]
    other_start, other_step = other[None, :-1], np.diff(other)[None]
    sides = _cross(step, other_start - start) * _cross(step, other_start + other_step - start)
    other_sides = _cross(other_step, start - other_start) * _cross(other_step, start + step - other_start)
    return int(((sides < 0) & (other_sides < 0)).sum())


def _near(shapes: Shapes) -> Flags:
    """Whether the middle of either of two strokes lies within the other's reach."""
    apart = np.abs(shapes.middle[:, None] - shapes.middle)
    return np.asarray(apart < 0.5 * np.maximum(shapes.size[:, None], shapes.size))


def _share_followed(path: Points, others: Points, within: float) -> float:
    return float((np.abs(path[:, None] - others.ravel()).min(1) < within).mean())


def _across(path: Points, hand: Hand) -> Floats:
    """Each place along a hand at which a path swings steeply from one side of it to the other."""
    seen = along_and_aside(path, hand)
    low, high = seen.imag.min(), seen.imag.max()
    # A barb keeps to one side.
    if max(-low, high) > _WIDEST_ZIGZAG or abs(low + high) > 0.7 * (high - low):
        return np.zeros(0)
    turns = np.flatnonzero(np.diff(np.sign(np.diff(seen.imag)))) + 1
    corners = seen[[0, *turns, -1]]
    legs = np.diff(corners)
    steep = np.abs(legs.imag) > np.maximum(2 * _CLEAR_OF_A_HAND, 0.6 * np.abs(legs.real))
    along = (corners[:-1] + legs / 2).real[steep]
    return np.asarray(along[(along > _HUB) & (along < hand.length)])


def taken_back(hand: Hand, shapes: Shapes, to_spare: bool) -> bool:
    """Whether a zigzag or short cuts run across the shaft, and not only where an arrowhead would be.

    One of only two hands needs more evidence than one that the clock has `to_spare`.
    """
    beside = np.flatnonzero(from_shaft(shapes.middle, hand) < _WIDEST_ZIGZAG)
    places = np.concatenate([np.zeros(0), *(_across(shapes.points[stroke], hand) for stroke in beside)])
    before_the_head = places < hand.length - min(0.25, 0.4 * hand.length)
    return (
        len(places) >= 3
        and before_the_head.sum() >= (1 if to_spare else 2)
        and np.ptp(places) > 0.3 * hand.length
    )


def struck_out(shapes: Shapes, loose: Flags, spared: Flags) -> Flags:
    """`loose` strokes belong to no part. The `spared` ones, such as the face, neither strike nor are struck."""
    found = np.zeros(len(loose), bool)
    near = _near(shapes) & ~spared & ~spared[:, None]
    for later in np.flatnonzero(loose & (shapes.size > _SMALLEST)):
        path, size = shapes.points[later], shapes.size[later]
        scribbled = shapes.length[later] > _SCRIBBLED * size
        for earlier in np.flatnonzero(near[later, :later]):
            under, count = shapes.points[earlier], _crossings(path, shapes.points[earlier])
            hidden = scribbled and _share_followed(under, path, 0.2 * size) > 0.7
            cut = count >= 3 or (count > 0 and shapes.straight[later] > 0.85)
            if hidden or (loose[earlier] and (cut or (scribbled and count > 0))):
                found[[earlier, later]] = True
    # The rest of a numeral that was struck out may have been missed by the pen.
    return np.asarray(found | (loose & (shapes.size > _SMALLEST / 2) & near[:, found].any(1)))


def written_over(shapes: Shapes, own: Indices, numeral: Numeral) -> Indices:
    """Of a numeral's strokes, the first ones, if the later ones cover them without following them."""
    height = numeral.height
    # Or the first 1 of a narrow 11 would be a slip under the second.
    for count in range(min(len(own) - len(str(numeral.value)), _MOST_IN_A_NUMERAL), 0, -1):
        slip, rest = own[:count], own[count : count + _MOST_IN_A_NUMERAL]
        under, over = shapes.points[slip].ravel(), shapes.points[rest].ravel()
        boxes = Box.around(under), Box.around(over)
        if (
            min(box.height for box in boxes) < 0.7 * height
            or abs(boxes[0].centre - boxes[1].centre) > 0.2 * height
        ):
            continue
        if min(shapes.length[slip].sum(), shapes.length[rest].sum()) < 1.6 * height:
            continue
        followed = (_share_followed(a, b, 0.12 * height) for a, b in ((under, over), (over, under)))
        if max(followed) < 0.75:
            return slip
    return own[:0]
