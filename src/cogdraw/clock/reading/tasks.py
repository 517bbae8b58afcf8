"""Which of a page's clocks were drawn to command, and which were copied from a printed one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cogdraw.clock.reading.parts import Numeral
from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import heading
from cogdraw.page.regions.holding import BESIDE, Holding
from cogdraw.page.regions.region import Region

#: In sides of a clock: the copy is plainly the one that is nearer to the model by this much.
_PLAINLY_NEARER = 0.2
#: A printed clock that the page reader is this sure of is not read.
_PLAINLY_PRINTED = 0.985
#: In radii. Printed numerals are found within about 0.01 of their places, and the neatest people's within 0.035.
_BY_HAND = 0.03
_FEWEST_NUMERALS = 8
_UNTOUCHED = Doubt("empty-face", "the pre-printed face may be empty, and the test not given", size=0.5)
_WHICH = Doubt("condition", "it is unclear whether this is the copy of the printed clock", size=0.3)


@dataclass(frozen=True)
class Task:
    condition: str
    #: Every attempt at it; or the printed face in which none was made.
    attempts: tuple[Region, ...]
    doubts: tuple[Doubt, ...] = ()


def placed_by_hand(numerals: Sequence[Numeral]) -> bool:
    """Whether the middling numeral is far from its place on a true dial, seen at any slant."""
    ring = [numeral for numeral in numerals if numeral.in_sequence]
    if len(ring) < _FEWEST_NUMERALS:
        return False
    turns = heading(30 * np.array([numeral.value for numeral in ring]))
    dial, places = turns[:, None] ** np.array([1, 0, -1, 2]), np.array([n.centre for n in ring])
    terms = np.linalg.lstsq(dial, places)[0]
    return bool(np.median(np.abs(dial @ terms - places)) > _BY_HAND * abs(terms[0]))


def with_neat_copies(held: Holding, by_hand: Callable[[Region], bool]) -> Holding:
    """A clock that looks printed is an attempt after all, if reading it at full size shows a hand's work."""
    neat = tuple(model for model in held.models if model.printed < _PLAINLY_PRINTED and by_hand(model))
    models = tuple(model for model in held.models if model not in neat)
    return replace(held, attempts=held.attempts + neat, models=models)


def tasks_of(held: Holding) -> list[Task]:
    """The command first. The clock nearest to a printed one is its copy."""
    attempts = held.attempts or held.blanks
    untouched = () if held.attempts else (_UNTOUCHED,)
    if not (attempts and held.models):
        return [Task("command", attempts, untouched)] if attempts else []
    gaps = {attempt: min(attempt.gap(model) for model in held.models) for attempt in attempts}
    copy, *others = sorted(attempts, key=lambda attempt: gaps[attempt])
    plain = gaps[others[0]] - gaps[copy] > _PLAINLY_NEARER if others else gaps[copy] < BESIDE
    doubts = untouched if plain else (*untouched, _WHICH)
    command = [Task("command", tuple(others), doubts)] if others else []
    return [*command, Task("copy", (copy,), doubts)]
