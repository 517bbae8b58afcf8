"""The final score: the human one if there is one, else the machine's on each scale that is not doubtful."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from cogdraw.core.scale import Scale, Score, total
from cogdraw.core.test import Test

State = Literal["ok", "review", "rated", "disputed", "error"]


@dataclass(frozen=True)
class Rating:
    id: int
    rater: str
    rated_at: str
    #: By column, the scales that were rated. No points says that there is nothing to score on that scale.
    scores: dict[str, Score]
    note: str
    #: Whether the machine's score was hidden, and whether this settles a disagreement.
    blind: bool
    settles: bool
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
    last = max((index for index, rating in enumerate(said) if rating.settles), default=None)
    if last is not None and len(set(points[last:])) == 1:
        return Score(scale, points[last], source="settled")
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
    sources = {final.source for final in found.values()}
    if "disputed" in sources:
        return "disputed"
    if sources & {"human", "settled"}:
        return "rated"
    if "unreviewed" in sources:
        return "review"
    return "error" if "error" in sources else "ok"
