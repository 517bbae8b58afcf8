"""The final score: the human one if there is one, else the machine's on each scale that is not doubtful."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from cogdraw.core.scale import Scale, Score, total
from cogdraw.core.test import Test

State = Literal["ok", "review", "rated", "disputed", "error", "absent", "replaced"]


@dataclass(frozen=True)
class Rating:
    id: int
    rater: str
    rated_at: str
    #: By column, the scales that were rated. No points says that there is nothing to score on that scale.
    scores: dict[str, Score]
    note: str
    #: Whether the machine's score was hidden, and the scales on which this settles a disagreement.
    blind: bool
    settles: tuple[str, ...]
    withdrawn_at: str | None


def final_scales(test: Test) -> list[Scale]:
    """Those that a person rates, and the totals that follow from them."""
    return [scale for scale in test.scales if scale.rated or scale.parts]


def standing(ratings: Sequence[Rating], scale: str) -> list[Rating]:
    """Each rater's last word on a scale, oldest first."""
    latest = {r.rater.casefold(): r for r in ratings if r.withdrawn_at is None and scale in r.scores}
    return sorted(latest.values(), key=lambda rating: rating.id)


def by_people(scale: Scale, ratings: Sequence[Rating]) -> Score | None:
    """What the raters agreed on or settled, or that they disagree. None if nobody has rated it."""
    if not scale.rated:
        parts = [by_people(part, ratings) or Score(part, None, source="unreviewed") for part in scale.parts]
        return total(scale, parts)
    said = standing(ratings, scale.column)
    points = [rating.scores[scale.column].points for rating in said]
    if len(set(points)) <= 1:
        return said[0].scores[scale.column] if said else None
    # A settlement covers what was said before it. Someone who disagrees later opens the question again.
    settlements = [r for r in ratings if r.withdrawn_at is None and scale.column in r.settles]
    if settlements:
        settled = settlements[-1].scores[scale.column].points
        if all(r.scores[scale.column].points == settled for r in said if r.id > settlements[-1].id):
            return Score(scale, settled, source="settled")
    return Score(scale, None, source="disputed")


def finals(test: Test, suggested: Mapping[str, Score], ratings: Sequence[Rating]) -> dict[str, Score]:
    """On each scale that the machine reported or a person rated, in the test's order."""
    found: dict[str, Score] = {}
    for scale in test.rated:
        machine = suggested.get(scale.column)
        if machine is not None and machine.doubtful:
            machine = Score(scale, None, source="unreviewed")
        if final := (by_people(scale, ratings) if ratings else None) or machine:
            found[scale.column] = final
    for scale in final_scales(test):
        if not scale.rated and all(part.column in found for part in scale.parts):
            found[scale.column] = total(scale, [found[part.column] for part in scale.parts])
    return {scale.column: found[scale.column] for scale in test.scales if scale.column in found}


def state_of(found: Mapping[str, Score]) -> State:
    """A drawing waits for as long as any of its scales does."""
    sources = {final.source for final in found.values()}
    if "disputed" in sources:
        return "disputed"
    if "unreviewed" in sources:
        return "review"
    if sources & {"human", "settled"}:
        return "rated"
    return "error" if "error" in sources else "ok"
