"""What a study remembers: its tests, how each is scored, and a few things about the site.

A test's settings are kept as a scorer states them, but only where they differ from cogdraw's own.
"""

import json
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import Any

from cogdraw.core.errors import UsageError
from cogdraw.core.reporting import REVIEW_BELOW, Reporting
from cogdraw.core.scorer import Scorer
from cogdraw.core.tolerances import StoredTolerances
from cogdraw.pen.strokes import PenOptions
from cogdraw.registry import TESTS, declared, scorer_for
from cogdraw.study.sql import Study, insert, now, value
from cogdraw.tables.cells import DateOrder

Settings = Mapping[str, Any]
#: These describe some files, and not the study. A page keeps those that it was scored with.
PEN_OPTIONS = frozenset(field.name for field in fields(PenOptions))
_REPORTING = ("scales", "review_below")


def get(study: Study, name: str, default: Any = None) -> Any:
    """Any JSON value, such as a site's own instructions."""
    text = value(study, "SELECT value FROM setting WHERE name = ?", [name])
    return default if text is None else json.loads(text)


def put(study: Study, name: str, content: object) -> None:
    study.execute("INSERT OR REPLACE INTO setting VALUES (?, ?)", [name, json.dumps(content)])


def note_change(study: Study, what: str) -> None:
    insert(study, "setting_change", changed_at=now(), what=what)


def changes(study: Study) -> list[tuple[str, str]]:
    """When each was made, and what it was. The latest comes first."""
    return [tuple(row) for row in study.execute("SELECT * FROM setting_change ORDER BY rowid DESC")]


@cache
def defaults(test: str) -> Settings:
    scales = ",".join(scale.column for scale in Reporting.of(declared(test).scales, None).scales)
    return {"scales": scales, "review_below": REVIEW_BELOW, **scorer_for(test).settings}


def in_full(test: str, stated: Settings) -> dict[str, Any]:
    """Every setting that a study remembers for the test, from some of them among others."""
    return {name: stated.get(name, usual) for name, usual in defaults(test).items()}


def of_tests(study: Study) -> dict[str, dict[str, Any]]:
    """The study's tests, each with its settings. It has none until it is told, or is given a drawing."""
    stored = get(study, "tests", {})
    return {test: in_full(test, stored[test]) for test in TESTS if test in stored}


def unwanted(study: Study) -> set[str]:
    """The tests that the study was told to leave out, for which a packet is then not searched."""
    return set(get(study, "unwanted", [])) - of_tests(study).keys()


def of_test(study: Study, test: str) -> dict[str, Any]:
    return in_full(test, get(study, "tests", {}).get(test, {}))


def store(study: Study, test: str, stated: Settings) -> None:
    """Within `changing`. The scales are always kept, so that a later version's defaults do not add to them."""
    full = in_full(test, stated)
    own = {name: one for name, one in full.items() if name == "scales" or one != defaults(test)[name]}
    put(study, "tests", get(study, "tests", {}) | {test: own})


def in_use(study: Study, test: str) -> bool:
    return bool(value(study, "SELECT 1 FROM search WHERE test = ?", [test]))


def asked_names(test: str) -> list[str]:
    return [option.name for option in declared(test).asked]


def asked_in(test: str, stated: Settings) -> str:
    """What the person was asked to draw, as it is stored with their page."""
    return json.dumps({name: in_full(test, stated)[name] for name in asked_names(test)}, sort_keys=True)


def as_options(test: str, stated: Settings) -> dict[str, Any]:
    """For `scorer_for`."""
    own = {name: one for name, one in in_full(test, stated).items() if one != defaults(test)[name]}
    options = {name: own.pop(name) for name in (*_REPORTING, *declared(test).options) if name in own}
    options |= {name: stated[name] for name in PEN_OPTIONS if name in stated}
    return options | ({"tolerances": StoredTolerances(own)} if own else {})


def scorer_with(test: str, stated: Settings) -> Scorer:
    return scorer_for(test, **as_options(test, stated))


def differences(test: str, old: Settings, new: Settings) -> dict[str, str]:
    """For each setting that differs, a phrase that says how."""
    before, after = in_full(test, old), in_full(test, new)
    return {
        name: f"{name} from {before[name]} to {after[name]}" for name in before if before[name] != after[name]
    }


def _merged(study: Study, test: str, given: Settings) -> dict[str, Any]:
    return as_options(test, of_test(study, test)) | {
        name: one for name, one in given.items() if one is not None
    }


def with_options(study: Study, test: str, given: Settings) -> dict[str, Any]:
    """The test's settings as they would be with these options of `scorer_for`."""
    return in_full(test, scorer_for(test, **_merged(study, test, given)).layout.settings)


def options_for(study: Study, test: str, given: Settings) -> dict[str, Any]:
    """The options of a run that adds to the study: the study's own, with those that were given and are not None.

    What a person was asked to draw may differ from page to page. Nothing else may, once the test has a page.
    """
    changed = differences(test, of_test(study, test), with_options(study, test, given))
    others = [phrase for name, phrase in changed.items() if name not in asked_names(test)]
    if others and in_use(study, test):
        raise UsageError(
            f"this would change the study's {test} settings ({'; '.join(others)}). Leave the option out to use "
            f"the study's own, or change them for every drawing with: cogdraw settings STUDY {test} and that option"
        )
    return _merged(study, test, given)


def checked(test: str, stated: Settings) -> dict[str, Any]:
    """As a scorer would state them, so that `8.20` becomes `8:20`. Raises `UsageError` for any that it would refuse."""
    for name, one in stated.items():
        if name not in defaults(test):
            raise UsageError(f"the {test} test has no setting {name!r}. It has: {', '.join(defaults(test))}")
        if isinstance(one, str) != isinstance(defaults(test)[name], str):
            raise UsageError(f"{name} cannot be {one!r}. It is usually {defaults(test)[name]!r}")
    return in_full(test, scorer_with(test, stated).layout.settings)


def set_date_order(study: Study, order: DateOrder | None) -> None:
    """Within `changing`. Whether visits such as 03/04/2024 have the day or the month first. None leaves it as it is."""
    if order not in (None, get(study, "dates")):
        put(study, "dates", order)
        note_change(study, f"Dates are read with the {'day' if order == 'dmy' else 'month'} first")
