"""Which scales a run reports, and which of them a person should check."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from cogdraw.core.doubt import Doubt, confidence_in
from cogdraw.core.errors import UsageError
from cogdraw.core.fault import Fault
from cogdraw.core.result import Result
from cogdraw.core.scale import Scale, Score, with_parts

#: A scale that is less likely than this to be right is doubtful.
REVIEW_BELOW = 0.8
#: A doubt under this share of the largest on its scale is not worth a reader's time.
_WORTH_SAYING = 0.25

_Result = TypeVar("_Result", bound=Result)


def _with_their_scales(scores: Sequence[Score]) -> list[Score]:
    """Each fault is told on which scales it cost a point."""
    costs: dict[tuple[str, str], list[str]] = {}
    for score in scores:
        for fault in score.faults:
            costs.setdefault(fault.key, []).append(score.scale.column)

    def told(fault: Fault) -> Fault:
        return replace(fault, scales=tuple(costs[fault.key]))

    return [replace(s, faults=tuple(map(told, s.faults))) if s.faults else s for s in scores]


def _reasons_for(doubtful: Iterable[str], doubts: Sequence[Doubt]) -> tuple[Doubt, ...]:
    """The doubts that matter to these columns, each once and the gravest first."""
    reasons: set[Doubt] = set()
    for column in doubtful:
        bearing = [doubt for doubt in doubts if doubt.bears_on([column])]
        largest = max((doubt.size for doubt in bearing), default=0)
        reasons.update(doubt for doubt in bearing if doubt.size >= _WORTH_SAYING * largest)
    once: dict[tuple[str, str], Doubt] = {}
    for doubt in sorted((doubt for doubt in doubts if doubt in reasons), key=lambda doubt: -doubt.size):
        once.setdefault(doubt.key, doubt)
    return tuple(once.values())


def _message(row: Result) -> str:
    doubts = f"Check: {'; '.join(map(str, row.doubts))}" if row.doubts else ""
    faults = "; ".join(dict.fromkeys(map(str, row.faults)))
    return ". ".join(filter(None, (doubts, faults, "; ".join(row.notes))))


def wholly_doubted(row: _Result, doubt: Doubt) -> _Result:
    """A finished row with every reported scale doubtful, for a reason that only its whole file shows."""
    left = 1 - doubt.size
    return replace(
        row,
        status="review",
        message=". ".join(filter(None, (f"Check: {doubt}", row.message))),
        doubtful=tuple(scale.column for scale in row.scales if scale.column not in row.unreported),
        confidence=left * (row.confidence or 0),
        every_score=tuple(replace(s, confidence=left * s.confidence, doubtful=True) for s in row.every_score),
        every_doubt=(doubt, *row.every_doubt),
        doubts=(doubt, *row.doubts),
    )


@dataclass(frozen=True)
class Reporting:
    scales: tuple[Scale, ...]
    review_below: float = REVIEW_BELOW

    @classmethod
    def of(
        cls, offered: Sequence[Scale], asked: str | Iterable[str] | None, review_below: float | None = None
    ) -> "Reporting":
        """`asked` names columns, in a list or with commas between them. A total brings its parts."""
        if review_below is not None and not 0.5 < review_below <= 1:
            raise UsageError(f"--review-below is a probability above 0.5 and at most 1, not {review_below}")
        if asked is None:
            names = [scale.column for scale in offered if scale.by_default]
        else:
            names = (asked if isinstance(asked, str) else ",".join(asked)).replace(",", " ").lower().split()
        known = [scale.column for scale in offered]
        for name in names or [""]:
            if name not in known:
                raise UsageError(f"there is no scale called {name!r}. Choose from: {', '.join(known)}")
        chosen = with_parts(scale for scale in offered if scale.column in names)
        return cls(tuple(scale for scale in offered if scale in chosen), review_below or REVIEW_BELOW)

    def unreported(self, offered: Iterable[Scale]) -> tuple[str, ...]:
        reported = {scale.column for scale in self.scales}
        return tuple(scale.column for scale in offered if scale.column not in reported)

    def concluded(self, row: _Result, doubts: Iterable[Doubt] = ()) -> _Result:
        """The row with these further doubts, and the status, confidence and message that follow from all."""
        every_doubt = (*row.every_doubt, *doubts)
        # A trained model's prediction can be doubtful by itself.
        reported = [scale.column for scale in self.scales if not scale.parts]
        reported += ["prediction"] if row.predictions else []
        unsure = [c for c in reported if confidence_in([c], every_doubt) < self.review_below]
        totals = [s.column for s in self.scales if any(part.column in unsure for part in s.parts)]
        scores = []
        for score in _with_their_scales(row.every_score):
            confidence = confidence_in([score.scale.column], every_doubt)
            scores.append(replace(score, confidence=confidence, doubtful=confidence < self.review_below))
        in_order = [*(scale.column for scale in self.scales), "prediction"]
        row = replace(
            row,
            status="review" if unsure else "ok",
            doubtful=tuple(column for column in in_order if column in unsure + totals),
            confidence=round(confidence_in(reported, every_doubt), 3),
            every_score=tuple(scores),
            unreported=self.unreported(row.scales),
            every_doubt=every_doubt,
            doubts=_reasons_for(unsure, every_doubt),
        )
        return replace(row, message=_message(row))
