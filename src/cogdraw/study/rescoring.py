"""Change a study's settings, and score its stored pages again."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cogdraw.batch.accounting import accounted_for
from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scorer
from cogdraw.core.sheet import Sheet
from cogdraw.registry import TESTS, declared
from cogdraw.study import choices, drawings, removal, scores, settings, sheets, states
from cogdraw.study.drawings import Drawing
from cogdraw.study.items import Item
from cogdraw.study.settings import Settings
from cogdraw.study.sql import Study, changing, column, value
from cogdraw.tables.cells import DateOrder


@dataclass(frozen=True)
class Change:
    """Of one final score. None is a score that is withheld, or on a scale that is not reported."""

    drawing: int
    participant: str | None
    visit: str | None
    scale: str
    before: int | None
    after: int | None


@dataclass
class Rescored:
    pages: int = 0
    changes: list[Change] = field(default_factory=list)
    #: Pages that could not be scored under the new settings, and keep their old scores.
    failures: list[str] = field(default_factory=list)


def change(study: Study, test: str, new: Settings, only_new: bool = False) -> list[str]:
    """Make these the test's settings, and return a phrase for each difference. Its pages are then `outdated`.

    Pages that were asked what the study used to ask, such as its time, follow it, unless it is for `only_new` ones.
    """
    with changing(study):
        old, joins = settings.of_test(study, test), test not in settings.of_tests(study)
        phrases = list(settings.differences(test, old, new).values())
        settings.store(study, test, new)
        if not only_new:
            asked = [settings.asked_in(test, new), test, settings.asked_in(test, old)]
            study.execute("UPDATE search SET asked = ? WHERE test = ? AND asked = ?", asked)
        if joins:
            settings.note_change(study, f"Added the {test} test")
        if phrases:
            settings.note_change(study, f"Changed the {test} test's {'; '.join(phrases)}")
    return phrases


def keep_tests(study: Study, tests: Collection[str]) -> None:
    """The study's other tests are no longer looked for or missed. One that has drawings cannot be dropped."""
    with changing(study):
        stored = settings.get(study, "tests", {})
        for test in [one for one in stored if one not in tests]:
            if value(study, "SELECT 1 FROM drawing WHERE test = ? AND drawn", [test]):
                raise UsageError(f"the study has {test} drawings, so it keeps that test")
            del stored[test]
            settings.note_change(study, f"Dropped the {test} test")
        settings.put(study, "tests", stored)
        settings.put(study, "unwanted", [test for test in TESTS if test not in tests])


def _wanted(study: Study, test: str, asked: str, scored_with: Settings) -> dict[str, Any]:
    own = {name: one for name, one in scored_with.items() if name in settings.PEN_OPTIONS}
    return {**settings.of_test(study, test), **json.loads(asked), **own}


def outdated(study: Study, version_too: bool = False) -> list[tuple[int, str]]:
    """Each page and test whose score was made under other settings, or with `version_too`, by another version."""
    found = []
    ways = study.execute(
        "SELECT * FROM (SELECT DISTINCT test, method, asked FROM search) JOIN method ON id = method"
    )
    for way in ways.fetchall():
        test, used = way["test"], json.loads(way["settings"])
        wanted = _wanted(study, test, way["asked"], used)
        layout = settings.scorer_with(test, wanted).layout
        # Another version's tolerances cannot be compared with this one's, but its model's name says if they were a site's.
        older = (way["version"], way["model"].split("+")[0].split()[0]) != (
            layout.version,
            layout.model.split("+")[0],
        )
        untouched = older and "+site-" not in way["model"] + layout.model
        compared = ("scales", "review_below", *declared(test).options) if untouched else wanted
        if (older and version_too) or any(
            name in compared for name in settings.differences(test, used, wanted)
        ):
            query = (
                "SELECT page FROM search JOIN sheet USING (page) WHERE test = ? AND method = ? AND asked = ?"
            )
            found += [(page, test) for page in column(study, query, [test, way["method"], way["asked"]])]
    return sorted(found)


def scorer_of_page(study: Study, page: int, test: str) -> Scorer:
    search = scores.search_of(study, page, test)
    stated = (
        settings.of_test(study, test)
        if search is None
        else _wanted(study, test, search.asked, search.settings)
    )
    return settings.scorer_with(test, stated)


@dataclass(frozen=True)
class Request:
    """A person's change of settings."""

    tests: Mapping[str, Settings]
    #: Whether those are all the study's tests.
    no_others: bool = False
    dates: DateOrder | None = None
    only_new: bool = False


@dataclass(frozen=True)
class Changed:
    #: A sentence for each.
    changes: list[str]
    #: How many pages are then to be scored again.
    outdated: int


def apply(study: Study, request: Request, preview: bool = False) -> Changed:
    """With `preview` it only says what would change."""
    with changing(study):
        before = len(settings.changes(study))
        if request.no_others:
            keep_tests(study, request.tests)
        for test, new in request.tests.items():
            change(study, test, new, request.only_new)
        settings.set_date_order(study, request.dates)
        changed = Changed(
            [what for _, what in reversed(settings.changes(study))][before:], len(outdated(study))
        )
        if preview:
            study.rollback()
    return changed


def _in_box(scorer: Scorer, sheet: Sheet, box: tuple[float, ...]) -> Result:
    """A person says that the drawing is there, so if the machine sees none it is for a person to score."""
    (result,) = accounted_for([scorer(sheets.within(sheet, box))])
    return result


def _changes(before: list[Drawing], after: list[Drawing]) -> list[Change]:
    return [
        Change(new.id, new.participant, new.visit, scale, points, new.final_points[scale])
        for old, new in zip(before, after, strict=True)
        for scale, points in old.final_points.items()
        if new.final_points.get(scale, points) != points
    ]


def rescore(study: Study, page: int, test: str, done: Rescored) -> None:
    """Score one stored page again, and add what changed to `done`. Ratings stand."""
    scorer, sheet = scorer_of_page(study, page, test), sheets.decoded(sheets.stored(study, page))
    before = [one for one in drawings.on_page(study, page) if one.test == test]
    try:
        results = scorer.results(sheet)
        boxed = {one.id: _in_box(scorer, sheet, one.box) for one in before if one.box}
    except InputError as error:
        done.failures.append(f"{value(study, 'SELECT file FROM page WHERE id = ?', [page])}: {error}")
        return
    # It may be the page that stands for a file without the test, and it must not vanish now.
    if any(one.state == "review" and not one.drawn for one in before):
        results = tuple(accounted_for(results))
    removed = partial(removal.removed_from, study, page, test)
    with changing(study):
        scores.store(
            study,
            page,
            scorer.layout,
            [r for r in results if not removed(scores.found_as(r, test))],
            anew=True,
        )
        for number, result in boxed.items():
            scores.add_score(study, number, result, scorer.layout)
        states.refresh_page(study, page)
        done.changes += _changes(before, drawings.numbered(study, [one.id for one in before]))
    done.pages += 1


def score_box(study: Study, page: int, item: Item, box: tuple[float, ...], instead_of: int | None) -> int:
    """Score the drawing that a person has boxed on a page, and return its number.

    A drawing that nobody has rated just moves to the box. Any other stays on record as replaced, with its ratings.
    """
    scorer, stored = scorer_of_page(study, page, item.test), sheets.stored(study, page)
    if not sheets.is_picture(stored) or not declared(item.test).takes_pictures:
        raise UsageError("only a picture can be boxed, and only for a test that is scored from one")
    result = _in_box(scorer, sheets.decoded(stored), box)
    with changing(study):
        old = None if instead_of is None else drawings.existing(study, instead_of)
        if old is not None and (old.page_id, old.item) == (page, item) and not old.ratings:
            number = old.id
            scores.add_score(study, number, result, scorer.layout)
        else:
            number = scores.add_drawing(study, page, item, result, scorer.layout)
            if (
                old is not None
                and old.item == item
                and old.page_id in (page, *states.occasion_of(study, page))
            ):
                choices.replace(study, [old.id], number)
        study.execute("UPDATE drawing SET box = ? WHERE id = ?", [json.dumps(box), number])
        if scores.search_of(study, page, item.test) is None:
            scores.note_search(study, page, scorer.layout, None)
        states.refresh(study, [number])
    return number
