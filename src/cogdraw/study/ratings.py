"""Add a person's ratings to a study, and withdraw them. None is ever changed."""

import json
from collections.abc import Mapping

from cogdraw.core.errors import UsageError
from cogdraw.output.tables import encodable
from cogdraw.registry import declared
from cogdraw.study.drawings import Drawing, existing
from cogdraw.study.names import clean_name
from cogdraw.study.sql import Study, changing, insert, now, value
from cogdraw.study.states import refresh

MAX_NOTE = 2000


def _check(drawing: Drawing, scores: Mapping[str, int | None]) -> None:
    scales = {scale.column: scale.allowed for scale in declared(drawing.test).rated}
    if drawing.state == "error":
        raise UsageError("this file could not be read, so there is nothing to rate")
    for scale, score in scores.items():
        if scale not in scales or (score is not None and score not in scales[scale]):
            offered = "; ".join(
                f"{known} {', '.join(map(str, allowed))}" for known, allowed in scales.items()
            )
            raise UsageError(f"{scale} cannot be {score}. The {drawing.test} test is rated on: {offered}")


def rate(
    study: Study,
    number: int,
    rater: str,
    scores: Mapping[str, int | None],
    note: str = "",
    blind: bool = False,
    settles: bool = False,
    key: str | None = None,
) -> int:
    """Returns the rating's number, by which it can be withdrawn.

    It `settles` only scales that are in dispute, so it never overrules in silence. One with a `key` is stored once.
    """
    name = clean_name(rater, "rater's name")
    if name is None or not scores or len(note) > MAX_NOTE:
        raise UsageError(
            f"a rating needs the rater's name and at least one score, and its note at most {MAX_NOTE} characters"
        )
    with changing(study):
        found = existing(study, number)
        _check(found, scores)
        same = "SELECT id FROM rating WHERE drawing = ? AND key = ? AND withdrawn_at IS NULL"
        if earlier := value(study, same, [number, key]):
            return int(earlier)
        disputed = [scale for scale, final in found.finals.items() if final.source == "disputed"]
        rating = insert(
            study,
            "rating",
            drawing=number,
            rater=name,
            rater_key=name.casefold(),
            rated_at=now(),
            scores=json.dumps(scores),
            note=encodable(note),
            blind=blind,
            settles=" ".join(scale for scale in disputed if settles and scale in scores),
            key=key,
        )
        refresh(study, [number])
    return rating


def dismiss(study: Study, numbers: list[int], rater: str, blind: bool = False) -> list[int]:
    """Say of each that there is nothing to score. Returns the ratings' numbers."""
    with changing(study):
        return [
            rate(
                study,
                number,
                rater,
                dict.fromkeys(existing(study, number).suggested),
                blind=blind,
                key=f"dismissed by {rater}",
            )
            for number in numbers
        ]


def withdraw(study: Study, rating: int, rater: str) -> int:
    """Undo one's own rating, and return the drawing's number."""
    with changing(study):
        own = "SELECT drawing FROM rating WHERE id = ? AND rater_key = ?"
        number = value(study, own, [rating, rater.strip().casefold()])
        if number is None:
            raise UsageError(f"{rater} has no rating {rating}, and can undo only their own")
        study.execute(
            "UPDATE rating SET withdrawn_at = coalesce(withdrawn_at, ?) WHERE id = ?", [now(), rating]
        )
        refresh(study, [number])
    return int(number)
