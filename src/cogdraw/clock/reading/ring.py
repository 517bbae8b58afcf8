"""Read the ring of numerals as a whole.

A scrawl between a 3 and a 5 is a 4, yet a clear 9 in that place is an error. So the candidates, in
order around the dial, are aligned with 1 to 12 like two spellings of a word. Each step costs the
negative logarithm of its probability: what the detector saw, times how often people make that error.
"""

from dataclasses import dataclass

import numpy as np

from cogdraw.clock.reading.vocabulary import VALUES
from cogdraw.core.geometry import Floats, signed

_WRONG = 6.2
_EXTRA = 3.5
_OMITTED = 4.2
_ANTICLOCKWISE = 5.0
#: Place is a weak hint, so that it breaks ties and never outweighs a legible numeral.
_PLACE_SPREAD_DEG, _MAX_PLACE_COST = 30.0, 1.5
#: Numbers outside 1 to 12 are rare, apart from the next few, where someone has kept counting.
_RARITY = np.array([0.0 if 1 <= value <= 15 else 1.5 for value in VALUES])
#: A peak's height also falls with doubt about its exact place, so it understates the odds of a numeral.
_SHARPNESS = 1.9
_NEVER = 1e6
_HOURS = np.arange(1, 13)


@dataclass(frozen=True)
class Ring:
    #: For each candidate, the value read, or None if it is no numeral.
    values: tuple[int | None, ...]
    #: For each candidate, whether it is in its place in the sequence.
    in_sequence: tuple[bool, ...]
    anticlockwise: bool
    #: Log odds for this reading against the best one with the other verdict on "all twelve, in order".
    margin: float
    #: The candidate on which that verdict most nearly turns.
    weakest: int | None


def _align(fits: Floats, skips: Floats, omitted: Floats) -> Floats:
    """Edit-distance tables, (candidates + 1, alignments, 13), from the costs of each step."""
    ramp = omitted[:, None] * np.arange(13)
    table = np.empty((len(fits) + 1, *ramp.shape))
    table[0] = ramp
    for row, (fit, skip) in enumerate(zip(fits, skips, strict=True)):
        step = table[row] + skip[:, None]
        np.minimum(step[:, 1:], table[row, :, :-1] + fit, out=step[:, 1:])
        table[row + 1] = np.minimum.accumulate(step - ramp, axis=1) + ramp
    return table


def read_ring(bearings_deg: Floats, presence: Floats, value_probabilities: Floats) -> Ring:
    """Candidates come in clockwise order, with the probability of each being a numeral and of each value."""
    count = len(presence)
    if not count:
        return Ring((), (), False, np.inf, None)
    log_odds = np.clip(_SHARPNESS * (np.log(presence + 1e-6) - np.log(1.000001 - presence)), -9, 9)
    there, spurious = np.logaddexp(0, -log_odds), np.logaddexp(0, log_odds)
    as_value = there[:, None] - np.log(value_probabilities + 1e-6)
    freely = (as_value + _RARITY).min(1)
    # For each direction, candidate and hour: the cost of being that hour, and of being something else.
    off_place = signed(bearings_deg[:, None] - np.array([30.0, -30.0])[:, None, None] * _HOURS)
    place = np.minimum(0.5 * (off_place / _PLACE_SPREAD_DEG) ** 2, _MAX_PLACE_COST)
    right, wrong = as_value[:, 1:13] + place, freely[:, None] + _WRONG + place
    fit, skip = np.minimum(right, wrong), np.minimum(spurious, freely + _EXTRA)

    # Any candidate may come first. Three families: clockwise, anticlockwise, and clockwise without faults.
    forward = (np.arange(count)[:, None] + np.arange(count)) % count
    backward = forward[::-1]
    table = _align(
        np.concatenate((fit[0][forward], fit[1][backward], right[0][forward]), axis=1),
        np.concatenate((skip[forward], skip[backward], spurious[forward]), axis=1),
        np.repeat([_OMITTED, _OMITTED, _NEVER], count),
    )
    totals = table[-1, :, 12] + np.repeat([0, _ANTICLOCKWISE, 0], count)
    best = int(totals[: 2 * count].argmin())
    direction = best // count
    order = (forward, backward)[direction][:, best % count]

    values: list[int | None] = [None] * count
    in_sequence = [False] * count
    # How much dearer it would be to see a fault at each candidate; negative where one is seen.
    slack = np.zeros(count)
    free_values = [VALUES[index] for index in (as_value + _RARITY).argmin(1)]
    row, hour = count, 12
    while row:
        index, cost = order[row - 1], table[row, best, hour]
        if hour and abs(cost - table[row - 1, best, hour - 1] - fit[direction, index, hour - 1]) < 1e-6:
            as_right, as_wrong = right[direction, index, hour - 1], wrong[direction, index, hour - 1]
            in_sequence[index] = bool(as_right <= as_wrong)
            values[index] = hour if in_sequence[index] else free_values[index]
            slack[index] = min(as_wrong, spurious[index] + _OMITTED) - as_right
            row, hour = row - 1, hour - 1
        elif abs(cost - table[row - 1, best, hour] - skip[index]) < 1e-6:
            slack[index] = freely[index] + _EXTRA - spurious[index]
            values[index] = free_values[index] if slack[index] < 0 else None
            row -= 1
        else:
            hour -= 1
    lead = float(totals[2 * count :].min() - totals[best])
    margin = lead if lead > 1e-6 else float(slack.min())
    return Ring(tuple(values), tuple(in_sequence), bool(direction), margin, int(slack.argmin()))
