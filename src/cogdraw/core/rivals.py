"""Doubt about a score: which scales another plausible reading of the drawing would score otherwise.

A rival is other parts that the reader might have found, or a measure that might lie on the other side
of its tolerance. Every rule is run over every rival, so no scale needs rules of its own for review.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from cogdraw.core.doubt import Doubt
from cogdraw.core.scale import Score, judge

#: A rival less likely than this is not worth scoring.
NEGLIGIBLE = 0.01


class Calls:
    """Compares measures with their tolerances, and remembers each call that noise could overturn."""

    def __init__(self, overturned: str | None = None) -> None:
        self._overturned = overturned
        #: By name, the probability that a call is wrong.
        self.close: dict[str, float] = {}

    def over(self, name: str, measure: float | None, limit: float, noise: float) -> bool:
        """Whether it is past the limit. `noise` is the standard deviation of the measure's error."""
        if measure is None:
            return False
        wrong = 0.5 * math.erfc(abs(measure - limit) / (noise * math.sqrt(2)))
        if wrong >= NEGLIGIBLE:
            self.close[name] = wrong
        return (measure > limit) != (name == self._overturned)

    def under(self, name: str, measure: float | None, limit: float, noise: float) -> bool:
        return self.over(name, None if measure is None else -measure, -limit, noise)

    def unsettled(self, name: str) -> bool:
        """For a question that the published rule leaves open: no, though yes is as likely."""
        self.close[name] = 0.5
        return name == self._overturned


def _differences(scores: Sequence[Score], findings: Any) -> list[tuple[Score, Score]]:
    others = judge((score.scale for score in scores), findings)
    return [pair for pair in zip(scores, others, strict=True) if pair[0].points != pair[1].points]


def of_rivals(scores: Sequence[Score], rivals: Iterable[tuple[Doubt, Any]]) -> list[Doubt]:
    """Each rival is what it says, with its probability as the size, and what the rules would be given.

    Those that change no score are dropped, and those that say the same of the same scales are added up.
    """
    merged: dict[object, Doubt] = {}
    for said, findings in rivals:
        if columns := tuple(score.scale.column for score, _ in _differences(scores, findings)):
            earlier = merged.get((said.key, columns))
            size = said.size if earlier is None else min(1.0, earlier.size + said.size)
            merged[said.key, columns] = replace(earlier or said, size=size, scales=columns)
    return list(merged.values())


def borderline(scores: Sequence[Score], calls: Calls, find: Callable[[Calls], Any]) -> Iterator[Doubt]:
    """`calls` are those that led to `scores`. `find` gives the rules' findings again, with one of them overturned."""
    for name, probability in calls.close.items():
        if differences := _differences(scores, find(Calls(name))):
            # The fault at issue is one that only the lower score has.
            higher, lower = sorted(
                differences[0], key=lambda s: -1 if s.points is None else s.points, reverse=True
            )
            shared = {fault.key for fault in higher.faults}
            fault = min(lower.faults, key=lambda fault: fault.key in shared)
            columns = tuple(score.scale.column for score, _ in differences)
            yield Doubt(
                "borderline", "it is borderline whether {what}", str(fault), probability, fault.place, columns
            )
