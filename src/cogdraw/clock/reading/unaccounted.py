"""How likely a reading is to be wrong in a way that none of its rivals covers.

Each kind of part has a logistic model of a few signs of trouble. `cogdraw.clock.training.calibration`
fits them on simulated clocks.
"""

from dataclasses import dataclass, replace

import numpy as np

from cogdraw.clock.reading.measures import place_of
from cogdraw.clock.reading.networks import WEIGHTS
from cogdraw.clock.reading.parts import Parts
from cogdraw.clock.reading.stray import InkedCells
from cogdraw.clock.reading.vocabulary import MANY_HANDS
from cogdraw.core.geometry import Floats
from cogdraw.page.detector.detection import expit

#: In radii: stray ink this near to an empty place may be its numeral. And a numeral's usual share of the ink.
_IN_ITS_PLACE, _A_NUMERALS_INK = 0.25, 0.025


@dataclass(frozen=True)
class Unaccounted:
    """Each is the probability of a wrong verdict: on whether the numerals are 1 to 12 in order, on how
    many hands there are and where they point, and on whether there is a closed face."""

    numerals: float
    hands: float
    face: float


def _murkiness(parts: Parts, cells: InkedCells, stray: Floats) -> list[float]:
    """For each fault of the ring, from 0 to 1, how unclear the ink is there."""
    ring = {numeral.value: numeral for numeral in parts.numerals if numeral.in_sequence}
    murk = [1 - n.legibility for n in parts.numerals if not (n.in_sequence and 1 <= n.value <= 12)]
    for hour in set(range(1, 13)) - ring.keys():
        place = place_of(hour, replace(parts, numerals=tuple(ring.values())))
        ink = stray.sum() / 12 if place is None else stray @ (np.abs(cells.on_dial - place) < _IN_ITS_PLACE)
        # A numeral that seems to be missing may have run into its neighbour.
        beside = [
            1 - ring[other].legibility for other in (hour % 12 + 1, (hour - 2) % 12 + 1) if other in ring
        ]
        murk.append(max([min(1, ink / _A_NUMERALS_INK), *beside]))
    return murk + ([0.0] * 12 if parts.anticlockwise else [])


def _of_the_ring(parts: Parts, cells: InkedCells, stray: Floats) -> dict[str, Floats]:
    illegible = sum(1 - numeral.legibility for numeral in parts.numerals) / max(len(parts.numerals), 1)
    overall = [1, np.log1p(100 * stray.sum()), illegible]
    if murk := _murkiness(parts, cells, stray):
        # The verdict is wrong only if even the clearest fault was misread.
        return {"faulty ring": np.array([*overall, np.log(0.02 + min(murk)), -len(murk) / 12])}
    return {"whole ring": np.array(overall)}


def signs_of_trouble(parts: Parts, cells: InkedCells, stray: Floats) -> dict[str, Floats]:
    """By the name of the model that weighs them. `stray` is each cell's share of the ink that no part explains."""
    hands, detection = parts.hands, cells.detection
    miscounted = -np.log(detection.whole("hands")[min(len(hands), MANY_HANDS)] + 1e-3)
    faintest = min((hand.confidence for hand in hands), default=1)
    rim = detection.map("rim")[cells.rows, cells.columns]
    half_seen = cells.shares @ ((rim > 0.08) & (rim < 0.4))
    gap_deg = 360 if parts.face is None else parts.face.largest_gap_deg
    return {
        **_of_the_ring(parts, cells, stray),
        "hands": np.array([1, miscounted, 1 - faintest, np.log1p(100 * cells.of_no_hand(hands))]),
        "face": np.array([1, np.log1p(100 * half_seen), np.exp(-abs(gap_deg - 45) / 40)]),
    }


def unaccounted(signs: dict[str, Floats]) -> Unaccounted:
    return Unaccounted(
        *(expit(float(WEIGHTS[f"unaccounted: {model}"] @ evidence)) for model, evidence in signs.items())
    )
