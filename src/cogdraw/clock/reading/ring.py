"""Read the ring of numerals as a whole.

A scrawl between a 3 and a 5 is a 4, yet a clear 9 in that place is an error. So the marks are taken in
order around the dial, and each may be the next numeral of a sequence, an extra one, or no numeral.
Each choice costs the negative logarithm of its probability: what the ink shows, times how often people
do that. A beam search keeps the cheapest readings, and so gives each of them a probability.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cogdraw.clock.reading.vocabulary import VALUES
from cogdraw.core.geometry import Floats, signed

#: Paid once, since someone who makes one fault often makes more.
_FAULTY = 1.5
#: For a run of places left empty, by its length.
_GAP = np.array([0, *(2.7 + 0.5 * np.arange(12))])
_EXTRA, _COUNTING_ON = 2.9, 1.9
#: The odds of a mark already allow for how rare extra numerals are, so they count for more here.
_SHARPNESS = 1.6
#: Place is a weak hint, so that it breaks ties and never outweighs a legible numeral.
_PLACE_SPREAD_DEG, _MAX_PLACE_COST = 30.0, 1.1
#: More than any place costs, or numerals that are only crowded would be taken as out of order.
_CHEAPEST_EXTRA = 1.5

_CLOCKWISE = np.array([12, *range(1, 12)])
_ANTICLOCKWISE = np.array([12, *range(11, 0, -1)])
#: Each sequence's hours from the top clockwise, what is written for them, and how rare it is.
_SEQUENCES = (
    (_CLOCKWISE, _CLOCKWISE, 0.0),
    (_ANTICLOCKWISE, _ANTICLOCKWISE, 3.0),
    (_CLOCKWISE, _CLOCKWISE % 12, 3.0),
    (_CLOCKWISE, _CLOCKWISE + 12, 3.0),
    (_CLOCKWISE, _CLOCKWISE * 5, 4.0),
)
_HOURS = np.array([hours for hours, _, _ in _SEQUENCES])
_WRITTEN = np.searchsorted(VALUES, [written for _, written, _ in _SEQUENCES])
_VALUES = np.array(VALUES)
#: A mark's choices are the twelve places, its likeliest few values as an extra, and nothing.
_PLACES, _GUESSES = np.arange(12), 3
_FROM_EACH_HOUR = (_PLACES[:, None] + _PLACES) % 12 + 1
_NOTHING = 12 + _GUESSES
_BEAM, _BEAM_DEPTH = 200, 12.0
_KEPT = 8
#: A ring of 1 to 12 is plain if the odds of a fault are below this.
_PLAIN = 0.03


@dataclass(frozen=True)
class Ring:
    #: For each mark, the value read, or None if it is no numeral.
    values: tuple[int | None, ...]
    #: For each mark, the hour for which it stands in the sequence, or None if it is not in the sequence.
    hours: tuple[int | None, ...]
    anticlockwise: bool
    probability: float

    @property
    def faultless(self) -> bool:
        in_order = self.values == self.hours and not self.anticlockwise
        return in_order and sum(value is not None for value in self.values) == 12


def _search(
    fits: Floats, extras: Floats, against: Floats, guesses: NDArray[np.intp], clashes: NDArray[np.bool_]
) -> tuple[Floats, NDArray[np.intp], NDArray[np.intp]]:
    """The cheapest readings: their costs, their sequences and their choice for each mark."""
    costs = np.array([rare and rare + _FAULTY for _, _, rare in _SEQUENCES])
    sequences, faulty = np.arange(len(costs)), costs > 0
    # The place of the first numeral in sequence, how many places on the last one is, and the last value.
    first, onward, last = np.full((3, len(costs)), -1)
    choices = np.full((len(costs), len(fits)), _NOTHING)
    for mark, (fit, extra, guess) in enumerate(zip(fits, extras, guesses, strict=True)):
        reached = np.where(first[:, None] < 0, 0, (_PLACES - first[:, None]) % 12)
        gaps = reached - onward[:, None] - 1
        faults = np.zeros((len(costs), _NOTHING + 1))
        faults[:, :12] = np.where(gaps < 0, np.inf, _GAP[gaps])
        rarity = np.where(_VALUES[guess] == last[:, None] + 1, _COUNTING_ON, _EXTRA)
        faults[:, 12:_NOTHING] = np.maximum(rarity + against[mark], _CHEAPEST_EXTRA)
        totals = costs[:, None] + faults + _FAULTY * ((faults > 0) & ~faulty[:, None])
        totals[:, :12] += fit[sequences]
        totals[:, 12:_NOTHING] += extra
        if clashes[mark].any():
            totals[(choices[:, clashes[mark]] != _NOTHING).any(1), :_NOTHING] = np.inf
        kept = np.flatnonzero(totals < totals.min() + _BEAM_DEPTH)
        if len(kept) > _BEAM:
            kept = kept[np.argpartition(totals.ravel()[kept], _BEAM)[:_BEAM]]
        rows, chosen = np.divmod(kept, _NOTHING + 1)
        costs, faulty = totals[rows, chosen], faulty[rows] | (faults[rows, chosen] > 0)
        sequences, choices, placed = sequences[rows], choices[rows], chosen < 12
        choices[:, mark] = chosen
        first = np.where(placed & (first[rows] < 0), chosen, first[rows])
        onward = np.where(placed, reached[rows, chosen % 12], onward[rows])
        written = np.where(placed, _WRITTEN[sequences, chosen % 12], guess[chosen % 12 % _GUESSES])
        last = np.where(chosen == _NOTHING, last[rows], _VALUES[written])
    return costs + _GAP[11 - onward] + _FAULTY * ((onward < 11) & ~faulty), sequences, choices


def _likeliest(rings: list[Ring]) -> list[Ring]:
    """A few rings, which share out the probability of those left out that have the same verdict."""
    rings = sorted(rings, key=lambda ring: -ring.probability)
    kept = []
    for verdict, count in ((True, 2), (False, _KEPT)):
        alike = [ring for ring in rings if ring.faultless == verdict]
        few = [ring for ring in alike[:count] if ring.probability > 0.03 * alike[0].probability]
        total, shown = (sum(ring.probability for ring in group) for group in (alike, few))
        kept += [replace(ring, probability=ring.probability * total / shown) for ring in few]
    return sorted(kept, key=lambda ring: -ring.probability)


def plain_ring(log_odds: Floats, value_probabilities: Floats, against_extras: Floats) -> Ring | None:
    """The ring of 1 to 12, if no other is worth weighing. Most clocks have one, and are spared the search."""
    there = log_odds > 0
    if there.sum() != 12:
        return None
    shapes = value_probabilities[there][_PLACES, _FROM_EACH_HOUR]
    start = int(shapes.sum(1).argmax())
    # The odds of each single fault against the faultless ring, with place left out.
    legibility, odds = shapes[start], np.exp(_SHARPNESS * log_odds)
    as_extra = np.exp(-_EXTRA - against_extras)
    left_empty = (1 / odds[there] + (1 - legibility) * as_extra[there]) / legibility * np.exp(-_GAP[1])
    if (left_empty.sum() + odds[~there] @ as_extra[~there]) * np.exp(-_FAULTY) > _PLAIN:
        return None
    in_turn = iter(_FROM_EACH_HOUR[start].tolist())
    hours = tuple(next(in_turn) if kept else None for kept in there)
    return Ring(hours, hours, False, 1.0)


def read_rings(
    bearings_deg: Floats,
    log_odds: Floats,
    value_probabilities: Floats,
    clashes: NDArray[np.bool_],
    against_extras: Floats,
) -> list[Ring]:
    """The plausible readings, the likeliest first.

    Marks come in clockwise order, with the odds of each being a numeral and the probability of each value.
    `clashes` says of each pair whether they lie on the same ink, so that only one can be a numeral.
    `against_extras` are any further log odds against a mark's being a numeral that is out of sequence.
    """
    as_value = -_SHARPNESS * log_odds[:, None] - np.log(value_probabilities + 1e-9)
    off_place = signed(bearings_deg[:, None] - 30.0 * _PLACES) / _PLACE_SPREAD_DEG
    fits = as_value[:, _WRITTEN] + np.minimum(0.5 * off_place**2, _MAX_PLACE_COST)[:, None]
    guesses = np.argsort(as_value, 1)[:, :_GUESSES]
    extras = np.take_along_axis(as_value, guesses, 1)
    costs, sequences, choices = _search(fits, extras, against_extras, guesses, clashes)

    order = np.argsort(costs, kind="stable")
    order = order[costs[order] < costs.min() + _BEAM_DEPTH - 4]
    odds, sequences, choices = np.exp(costs.min() - costs[order]), sequences[order, None], choices[order]
    as_extra = guesses[np.arange(len(guesses)), choices % 12 % _GUESSES]
    values = _VALUES[np.where(choices < 12, _WRITTEN[sequences, choices % 12], as_extra)]
    values = np.where(choices == _NOTHING, np.array(None), values).tolist()
    hours = np.where(choices < 12, _HOURS[sequences, choices % 12], np.array(None)).tolist()
    # The same values can be reached by several paths, of which the cheapest says what is in sequence.
    paths: dict[tuple[int | None, ...], list[int]] = {}
    for path, read in enumerate(values):
        paths.setdefault(tuple(read), []).append(path)
    shares = (odds / odds.sum()).tolist()
    return _likeliest(
        [
            Ring(read, tuple(hours[same[0]]), bool(sequences[same[0], 0] == 1), sum(shares[p] for p in same))
            for read, same in paths.items()
        ]
    )
