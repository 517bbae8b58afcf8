"""Store the machine's results for a page, and give them back. No score is ever changed."""

import io
import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from PIL import Image

from cogdraw.core.picture import Illustration
from cogdraw.core.prediction import predictions_in
from cogdraw.core.result import Result
from cogdraw.core.scorer import Layout
from cogdraw.registry import declared
from cogdraw.study import drawings, owners, reasons, settings
from cogdraw.study.items import Item
from cogdraw.study.sql import Study, insert, now, value


@dataclass(frozen=True)
class Search:
    """How a page was last searched for a test."""

    version: str
    model: str
    settings: dict[str, Any]
    #: What the person was asked to draw. The score is out of date if `settings` says otherwise.
    asked: str
    #: The fields of the row that says that the test is not on the page.
    absent: str | None
    failed: bool

    def repeats(self, layout: Layout) -> bool:
        """Whether scoring the page again with this layout would only give the same."""
        names = {*layout.settings, "scales", "review_below"}
        same = all(self.settings.get(name) == layout.settings.get(name) for name in names)
        return same and (self.version, self.model) == (layout.version, layout.model)

    def outweighs(self, layout: Layout, asked_given: bool) -> bool:
        """Whether the page was scored with something particular to it, which this run has not been told."""
        if settings.PEN_OPTIONS & (self.settings.keys() - layout.settings.keys()):
            return True
        return not asked_given and self.asked != settings.asked_in(layout.test, layout.settings)


def search_of(study: Study, page: int, test: str) -> Search | None:
    row = study.execute(
        "SELECT version, model, settings, asked, absent, "
        "EXISTS (SELECT 1 FROM drawing WHERE page = ?1 AND test = ?2 AND state = 'error') "
        "FROM search JOIN method ON id = method WHERE page = ?1 AND test = ?2",
        [page, test],
    ).fetchone()
    return row and Search(row[0], row[1], json.loads(row[2]), row[3], row[4], bool(row[5]))


def _method(study: Study, layout: Layout) -> int:
    key = [layout.version, layout.model, json.dumps(layout.settings, sort_keys=True)]
    study.execute("INSERT OR IGNORE INTO method (version, model, settings) VALUES (?, ?, ?)", key)
    return int(value(study, "SELECT id FROM method WHERE version = ? AND model = ? AND settings = ?", key))


def _fields(result: Result, layout: Layout) -> str:
    return json.dumps(
        {name: getattr(result, name) for name in layout.columns if name not in ("file", "page")}
    )


def note_search(study: Study, page: int, layout: Layout, absent: Result | None) -> None:
    """Within `changing`."""
    asked = settings.asked_in(layout.test, layout.settings)
    search = [page, layout.test, asked, _method(study, layout), absent and _fields(absent, layout)]
    study.execute("INSERT OR REPLACE INTO search VALUES (?, ?, ?, ?, ?)", search)


def add_score(study: Study, number: int, result: Result, layout: Layout) -> None:
    """Within `changing`."""
    insert(
        study,
        "score",
        drawing=number,
        scored_at=now(),
        method=_method(study, layout),
        columns=_fields(result, layout),
        reasons=reasons.encoded(result.scores, result.doubts),
    )
    study.execute("DELETE FROM picture WHERE drawing = ?", [number])
    if result.picture is not None:
        plain = (result.encoded and result.encoded.plain) or result.picture.without_marks().jpeg
        insert(study, "picture", drawing=number, plain=plain, evidence=result.picture.jpeg)


def add_drawing(study: Study, page: int, item: Item, result: Result, layout: Layout, **more: object) -> int:
    """Within `changing`."""
    number = insert(
        study, "drawing", page=page, test=item.test, condition=item.condition, added_at=now(), **more
    )
    add_score(study, number, result, layout)
    owners.give_instances(study, page)
    return number


def found_as(result: Result, test: str) -> str:
    return Item.of(test, result.condition).condition


def _paired(
    known: list[sqlite3.Row], results: list[Result], test: str
) -> list[tuple[sqlite3.Row | None, Result | None]]:
    """Each drawing with its new result: that of the same condition, or else any that is left."""
    pairs: list[tuple[sqlite3.Row | None, Result | None]] = []
    for result in results:
        pairs.append(
            (next((row for row in known if row["found_as"] == found_as(result, test)), None), result)
        )
        known = [row for row in known if row is not pairs[-1][0]]
    pairs = [(row or (known.pop(0) if known else None), result) for row, result in pairs]
    return [*pairs, *((row, None) for row in known)]


def _gone(layout: Layout) -> Result:
    return declared(layout.test).result_type(
        status="absent", message="this drawing is no longer found", model=layout.model
    )


def store(
    study: Study,
    page: int,
    layout: Layout,
    results: Sequence[Result],
    anew: bool,
    condition: str | None = None,
) -> list[int]:
    """Within `changing`. One test's results for a page. Returns the drawings that are new.

    Those that the page already has are scored again only if `anew`. A new one gets `condition`, if that is known.
    """
    test, added = layout.test, []
    found = [result for result in results if result.status != "absent"]
    known = study.execute(
        "SELECT * FROM drawing WHERE page = ? AND test = ? ORDER BY id", [page, test]
    ).fetchall()
    for row, result in _paired(known, found, test):
        if row is None and result is not None:
            item = Item.of(test, result.condition if condition is None else condition)
            added.append(add_drawing(study, page, item, result, layout, found_as=found_as(result, test)))
        elif row is None or not anew or row["box"] is not None:
            continue
        # If the machine no longer finds what a person has rated, it is the machine that is wrong.
        elif result is not None or not drawings.existing(study, row["id"]).standing_ratings:
            add_score(study, row["id"], result or _gone(layout), layout)
    if anew:
        note_search(study, page, layout, results[0] if results and not found else None)
    return added


class _StoredPicture(Illustration):
    def __init__(self, jpeg: bytes) -> None:
        self._jpeg = jpeg

    def image(self) -> Image.Image:
        return Image.open(io.BytesIO(self.jpeg))

    @property
    def wide(self) -> bool:
        return self.image().width > 1.4 * self.image().height


def _result(test: str, fields: dict[str, Any]) -> Result:
    """An older version's row may have fields that this one lacks."""
    kind, scales = declared(test).result_type, declared(test).judged
    known = (*kind.field_columns(), "prediction", "probability")
    unreported = tuple(name for name in scales if name not in fields)
    own = {name: fields[name] for name in known if name in fields}
    return kind(test=test, unreported=unreported, predictions=predictions_in(fields), **own)


def stored_results(study: Study, page: int, test: str, search: Search, pictures: bool) -> list[Result]:
    results = []
    for one in drawings.on_page(study, page):
        if one.test == test and one.fields["status"] != "absent":
            evidence = drawings.picture(study, one.id, "evidence") if pictures else None
            picture = None if evidence is None else _StoredPicture(evidence)
            result = _result(test, one.fields)
            results.append(replace(result, every_score=one.scores, doubts=one.doubts, picture=picture))
    if not results and search.absent is not None:
        return [_result(test, reasons.decoded_fields(search.absent))]
    return results
