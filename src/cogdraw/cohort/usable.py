"""What the tests declare of a table's columns: which to follow, and whether a row's value can be trusted."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache

from cogdraw.core.errors import UsageError
from cogdraw.core.prediction import is_prediction_column
from cogdraw.core.scale import Scale
from cogdraw.core.test import Test
from cogdraw.registry import TESTS, declared, totals
from cogdraw.tables.table import Table

_WAITING = "waiting for review"
#: By the source of a final score, or the status of a row.
_UNUSABLE = {
    "disputed": "raters disagree",
    "unreviewed": _WAITING,
    "error": "could not be read",
    "absent": "the page has no such drawing",
}
_BY_PEOPLE = ("human", "settled")
AWAITING_A_PERSON = (_WAITING, _UNUSABLE["disputed"])


@cache
def _declared(names: tuple[str, ...]) -> tuple[Test, ...]:
    return tuple(map(declared, names))


def _tests() -> tuple[Test, ...]:
    return _declared(tuple(TESTS))


def default_measures(scores: Table) -> list[str]:
    """For each test, those that it follows and that have values, or else its first score that has."""

    def filled(column: str) -> bool:
        return any(row.cells.get(column) or row.cells.get(f"final_{column}") for row in scores.rows)

    found = [scale.column for scale in totals() if filled(scale.column)]
    for test in _tests():
        found += list(filter(filled, test.followed)) or list(filter(filled, test.judged))[:1]
    if not found:
        raise UsageError(f"{scores.path} has none of the usual measures. Name one with --measure")
    return found


def _scale_of(measure: str) -> Scale | None:
    """Under its own name, or after a prefix such as `final_` or a condition."""
    scales = (*totals(), *(scale for test in _tests() for scale in test.judged.values()))
    return next((scale for scale in scales if f"_{measure}".endswith(f"_{scale.column}")), None)


def pass_mark(measure: str, values: Collection[float]) -> float | None:
    """The higher value of a measure that can take only that or 0."""
    scale = _scale_of(measure)
    if scale is not None and len(scale.allowed) > 2:
        return None
    top = 1 if scale is None else scale.out_of
    return float(top) if set(values) <= {0, top} else None


def of_one_condition(scores: Table) -> Table:
    """Drawings made under different conditions are different items, so of a mixture only the usual one is kept."""
    if len({row.cells.get("condition") or None for row in scores.rows} - {None}) < 2:
        return scores
    others = {condition for test in _tests() for condition in test.conditions[1:]}
    return replace(scores, rows=tuple(row for row in scores.rows if row.cells["condition"] not in others))


def _is_doubtful(row: Mapping[str, str], measure: str) -> bool:
    """A scale answers for itself. Any other measure rests on the whole reading, and so on every scale."""
    doubtful = set(row.get("doubtful", "").split())
    if not doubtful:  # A table that does not say which scales are in doubt.
        return (row.get("status") or "ok").casefold() != "ok"
    if is_prediction_column(measure):
        return "prediction" in doubtful
    if _scale_of(measure) is not None:
        return measure in doubtful
    return doubtful != {"prediction"}


def _machine_said(row: Mapping[str, str], scale: Scale) -> str:
    return row.get(scale.column, "") if scale.vouched_by is None else "1"


def _why_not_the_machines(row: Mapping[str, str], measure: str) -> str | None:
    """Its measures stand if a person agreed with its main score, or if it had no doubt."""
    if why := _UNUSABLE.get(row.get("status", "").casefold()):
        return why
    scales = [scale for test in _tests() for scale in test.scales]
    main = next((s for s in scales if row.get(f"final_{s.column}_source") and _machine_said(row, s)), None)
    if main is not None:
        source = row[f"final_{main.column}_source"]
        if source == "disputed":
            return _UNUSABLE[source]
        if source in _BY_PEOPLE and row[f"final_{main.column}"] != _machine_said(row, main):
            return "a rater overruled the machine, so its measures are in doubt"
        if source in _BY_PEOPLE and measure not in row.get("doubtful", "").split():
            return None
    return _WAITING if _is_doubtful(row, measure) else None


def why_not(row: Mapping[str, str], measure: str) -> str | None:
    """Why a row's value of a measure cannot be modelled. A study's final score stands in for the machine's."""
    name = measure.removeprefix("final_")
    if source := row.get("final_source" if measure == "final_score" else f"final_{name}_source"):
        return _UNUSABLE.get(source)
    if why := _why_not_the_machines(row, measure):
        return why
    for test in (test for test in _tests() if measure in test.only_if_passed):
        main = test.scales[0]
        if main.column in row and row[main.column].removesuffix(".0") != str(main.out_of):
            return "failed the test, and this measure is modelled on passed drawings"
    return None
