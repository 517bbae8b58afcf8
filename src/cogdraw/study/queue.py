"""The drawings that wait for a rater."""

from collections.abc import Sequence
from typing import Literal

from cogdraw.study.drawings import Drawing, numbered
from cogdraw.study.sql import Study, column, listed, value

#: `all` is every drawing that this rater has not rated on all its scales, as a second rater needs.
#: `empty` is those of `review` in which the machine found nothing.
Scope = Literal["review", "disputed", "all", "empty"]
_CONDITIONS: dict[Scope, str] = {
    "review": "state = 'review'",
    "empty": "state = 'review' AND NOT drawn",
    "disputed": "state = 'disputed'",
    "all": "+state IN ('ok', 'review', 'rated', 'disputed') "
    "AND NOT EXISTS (SELECT 1 FROM rated_whole WHERE drawing = id AND rater_key = :rater)",
}


def _where(scope: Scope, rater: str, test: str | None) -> tuple[str, dict[str, object]]:
    condition = f"{_CONDITIONS[scope]} AND +test = coalesce(:test, test)"
    return condition, {"rater": rater.strip().casefold(), "test": test}


def length(study: Study, scope: Scope, rater: str, test: str | None = None) -> int:
    condition, values = _where(scope, rater, test)
    return int(value(study, f"SELECT count(*) FROM drawing WHERE {condition}", values))


def waiting(
    study: Study,
    scope: Scope,
    rater: str,
    test: str | None = None,
    skipped: Sequence[int] = (),
    limit: int = 1,
) -> list[Drawing]:
    """The most doubtful first. But `all` goes in the order of adding, which tells a blind rater nothing."""
    condition, values = _where(scope, rater, test)
    order = "id" if scope == "all" else "confidence, id"
    query = f"SELECT id FROM drawing WHERE {condition} AND id NOT IN {listed(skipped)} ORDER BY {order} LIMIT :limit"
    return numbered(study, column(study, query, values | {"limit": limit}))
