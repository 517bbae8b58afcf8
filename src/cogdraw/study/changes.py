"""Add scores and ratings to a study. None is ever changed."""

import json
from collections.abc import Mapping
from dataclasses import astuple

from cogdraw.core.errors import UsageError
from cogdraw.core.result import Result
from cogdraw.core.scorer import Layout
from cogdraw.output.tables import encodable
from cogdraw.registry import declared
from cogdraw.study import reasons
from cogdraw.study.database import Study, changing, now
from cogdraw.study.drawings import Drawing, drawing
from cogdraw.study.final import state_of
from cogdraw.study.identity import Identity, find
from cogdraw.study.owners import clean_name

MAX_NOTE = 2000


def settings_of(layout: Layout) -> str:
    return json.dumps(layout.settings, sort_keys=True)


def is_current(known: Drawing, layout: Layout) -> bool:
    """Whether scoring it again would only repeat its latest score."""
    made_by = known.fields["version"], known.fields["model"], known.settings
    return known.fields["status"] != "error" and made_by == (
        layout.version,
        layout.model,
        settings_of(layout),
    )


def existing(study: Study, number: int) -> Drawing:
    found = drawing(study, number)
    if found is None:
        raise UsageError(f"the study has no drawing {number}")
    return found


def _refresh(study: Study, number: int) -> None:
    found = existing(study, number)
    study.execute(
        "UPDATE drawing SET state = ?, doubts = ? WHERE id = ?",
        [state_of(found.finals), round(1000 * (1 - (found.fields.get("confidence") or 0))), number],
    )


def _insert(study: Study, statement: str, values: list[object]) -> int:
    """The new row's number. RETURNING would give it too, but RHEL 9's SQLite is too old for that."""
    number = study.execute(statement, values).lastrowid
    assert number is not None
    return number


def add_score(study: Study, identity: Identity, result: Result, layout: Layout) -> int:
    """Within `changing`. Adds the drawing if it is new, and returns its number."""
    known = find(study, identity)
    if known is not None and (is_current(known, layout) or result.status == "error"):
        return known.id
    if known is None:
        # A file that could not be read, and has since been replaced, leaves nothing worth keeping.
        study.execute(
            "DELETE FROM drawing WHERE test = ? AND path = ? AND page = ? AND +state = 'error'",
            astuple(identity)[:3],
        )
        added = "INSERT INTO drawing (test, path, page, content, file, added_at) VALUES (?, ?, ?, ?, ?, ?)"
        number = _insert(study, added, [*astuple(identity), encodable(result.file), now()])
    else:
        number = known.id
    fields = {name: getattr(result, name) for name in layout.columns if name not in ("file", "page")}
    study.execute(
        "INSERT INTO score (drawing, scored_at, version, model, settings, status, columns, reasons) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            number,
            now(),
            result.version,
            result.model,
            settings_of(layout),
            result.status,
            json.dumps(fields),
            reasons.encoded(result),
        ],
    )
    study.execute("DELETE FROM picture WHERE drawing = ?", [number])
    if (kept := result.encoded) is not None:
        sheet = [number, kept.kind, kept.file_px_per_px, kept.mm_per_px, kept.data]
        study.execute("INSERT OR IGNORE INTO sheet VALUES (?, ?, ?, ?, ?)", sheet)
        if result.picture is not None:
            study.execute("INSERT INTO picture VALUES (?, ?, ?)", [number, kept.plain, result.picture.jpeg])
    _refresh(study, number)
    return int(number)


def rate(
    study: Study,
    number: int,
    rater: str,
    scores: Mapping[str, int | None],
    note: str = "",
    blind: bool = False,
    settles: bool = False,
) -> int:
    """Returns the rating's number, by which it can be withdrawn."""
    name = clean_name(rater, "rater's name")
    if name is None or not scores or len(note) > MAX_NOTE:
        raise UsageError(
            f"a rating needs the rater's name and at least one score, and its note at most {MAX_NOTE} characters"
        )
    with changing(study):
        found = existing(study, number)
        scales = {scale.column: scale.allowed for scale in declared(found.test).rated}
        if found.state == "error":
            raise UsageError("this file could not be read, so there is nothing to rate")
        for scale, score in scores.items():
            if scale not in scales or (score is not None and score not in scales[scale]):
                offered = "; ".join(
                    f"{known} {', '.join(map(str, allowed))}" for known, allowed in scales.items()
                )
                raise UsageError(f"{scale} cannot be {score}. The {found.test} test is rated on: {offered}")
        rating = _insert(
            study,
            "INSERT INTO rating (drawing, rater, rated_at, scores, note, blind, settles) VALUES (?, ?, ?, ?, ?, ?, ?)",
            [number, name, now(), json.dumps(scores), encodable(note), blind, settles],
        )
        _refresh(study, number)
    return rating


def withdraw(study: Study, rating: int, rater: str) -> int:
    """Undo one's own rating, and return the drawing's number."""
    with changing(study):
        row = study.execute(
            "SELECT drawing FROM rating WHERE id = ? AND rater = ?", [rating, rater.strip()]
        ).fetchone()
        if row is None:
            raise UsageError(f"{rater} has no rating {rating}, and can undo only their own")
        study.execute("INSERT OR IGNORE INTO withdrawal VALUES (?, ?)", [rating, now()])
        _refresh(study, row["drawing"])
    return int(row["drawing"])
