"""The final score: the human one if there is one, else the machine's if it was sure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from cogdraw.core.result import Cell

Source = Literal["machine", "human", "settled", "disputed", "unreviewed", "error"]
State = Literal["ok", "review", "rated", "disputed", "error"]
#: Totals are not rated. They follow from their parts.
TOTALS = {"moca_clock": ("moca_contour", "moca_numbers", "moca_hands")}
#: A total's source is the first of these among its parts'.
_GRAVEST_FIRST: tuple[Source, ...] = ("error", "disputed", "unreviewed", "settled", "human", "machine")


@dataclass(frozen=True)
class Rating:
    id: int
    rater: str
    rated_at: str
    #: The scales that were rated. None says that there is nothing to score on that scale.
    scores: dict[str, int | None]
    note: str
    #: Whether the machine's score was hidden, and whether this settles a disagreement.
    blind: bool
    settles: bool
    withdrawn_at: str | None


@dataclass(frozen=True)
class Final:
    score: int | None
    source: Source


def suggested(scale: str, columns: Mapping[str, Cell]) -> int | None:
    """The machine's score. A test with no score of its own is rated for whether its measures are usable."""
    score = 1 if scale == "usable" and columns.get("loops") else columns.get(scale)
    return score if isinstance(score, int) else None


def standing(ratings: Sequence[Rating], scale: str) -> list[Rating]:
    """Each rater's last word on a scale, oldest first."""
    latest = {r.rater.casefold(): r for r in ratings if r.withdrawn_at is None and scale in r.scores}
    return sorted(latest.values(), key=lambda rating: rating.id)


def _final(scale: str, columns: Mapping[str, Cell], ratings: Sequence[Rating]) -> Final:
    if said := standing(ratings, scale):
        if len({rating.scores[scale] for rating in said}) == 1:
            return Final(said[0].scores[scale], "human")
        # A settlement covers what was said before it. Someone who disagrees later opens the question again.
        last = max((index for index, rating in enumerate(said) if rating.settles), default=None)
        if last is not None and len({rating.scores[scale] for rating in said[last:]}) == 1:
            return Final(said[last].scores[scale], "settled")
        return Final(None, "disputed")
    if columns["status"] == "ok":
        return Final(suggested(scale, columns), "machine")
    return Final(None, "unreviewed" if columns["status"] == "review" else "error")


def finals(scales: Sequence[str], columns: Mapping[str, Cell], ratings: Sequence[Rating]) -> dict[str, Final]:
    found = {scale: _final(scale, columns, ratings) for scale in scales}
    for total, names in TOTALS.items():
        if parts := [found[name] for name in names if name in found]:
            scores = [part.score for part in parts if part.score is not None]
            source = min((part.source for part in parts), key=_GRAVEST_FIRST.index)
            found[total] = Final(sum(scores) if len(scores) == len(parts) else None, source)
    return found


def state_of(found: Mapping[str, Final]) -> State:
    sources = {final.source for final in found.values()}
    if "disputed" in sources:
        return "disputed"
    return (
        "rated"
        if sources & {"human", "settled"}
        else "review"
        if "unreviewed" in sources
        else "error"
        if "error" in sources
        else "ok"
    )
