"""Every way in which a study changes. Scores and ratings are only ever added, or go with their drawing."""

import json
from collections.abc import Mapping
from dataclasses import astuple, dataclass

from cogdraw.errors import UsageError
from cogdraw.output.tables import encodable
from cogdraw.result import Result
from cogdraw.scorer import Layout
from cogdraw.study.database import Study, changing, now
from cogdraw.study.drawings import Drawing, drawing, drawings_where, rated_scales
from cogdraw.study.final import state_of

MAX_NAME, MAX_NOTE = 100, 2000


@dataclass(frozen=True)
class Identity:
    test: str
    path: str
    page: int
    content: str


def clean_name(text: str | None, what: str) -> str | None:
    """Identifiers go into tables unchanged, so they must not be anything that a spreadsheet would run."""
    text = (text or "").strip()
    if len(text) > MAX_NAME or not text.isprintable() or text.startswith(("=", "+", "-", "@")):
        raise UsageError(
            f"the {what} {text[:30]!r} must be up to {MAX_NAME} plain characters, not starting with = + - or @"
        )
    return text or None


def settings_of(layout: Layout) -> str:
    return json.dumps(layout.settings, sort_keys=True)


def find(study: Study, identity: Identity) -> Drawing | None:
    return next(
        iter(drawings_where(study, "test = ? AND path = ? AND page = ? AND content = ?", astuple(identity))),
        None,
    )


def is_current(known: Drawing, layout: Layout) -> bool:
    """Whether scoring it again would only repeat its latest score."""
    made_by = known.fields["version"], known.fields["model"], known.settings
    return known.fields["status"] != "error" and made_by == (
        layout.version,
        layout.model,
        settings_of(layout),
    )


def _existing(study: Study, number: int) -> Drawing:
    found = drawing(study, number)
    if found is None:
        raise UsageError(f"the study has no drawing {number}")
    return found


def _refresh(study: Study, number: int) -> None:
    found = _existing(study, number)
    study.execute(
        "UPDATE drawing SET state = ?, doubts = ? WHERE id = ?",
        [state_of(found.finals), len(found.doubts), number],
    )


def assign(study: Study, number: int, participant: str | None, visit: str | None) -> None:
    """Within `changing`."""
    participant = clean_name(participant, "participant")
    study.execute(
        "UPDATE drawing SET participant = :who, instance = CASE WHEN :who IS NOT NULL THEN (SELECT coalesce(max(instance), 0) + 1 "
        "FROM drawing other WHERE other.participant = :who AND other.test = drawing.test) END WHERE id = :id AND participant IS NOT :who",
        {"who": participant, "id": number},
    )
    study.execute("UPDATE drawing SET visit = ? WHERE id = ?", [clean_name(visit, "visit"), number])


def complete(
    study: Study, number: int, participant: str | None, visit: str | None, corrects: bool = False
) -> None:
    """Within `changing`. Fills in what is not known; with `corrects`, also replaces what is. A blank changes nothing."""
    known = study.execute("SELECT participant, visit FROM drawing WHERE id = ?", [number]).fetchone()
    pairs = zip(known, (participant, visit), strict=True)
    assign(study, number, *((new or old) if corrects else (old or new) for old, new in pairs))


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
        added = "INSERT INTO drawing (test, path, page, content, file, added_at) VALUES (?, ?, ?, ?, ?, ?) RETURNING id"
        (number,) = study.execute(added, [*astuple(identity), encodable(result.file), now()]).fetchall()[0]
    else:
        number = known.id
    fields = {name: getattr(result, name) for name in layout.columns if name not in ("file", "page")}
    reasons = {"scores": [astuple(score) for score in result.scores], "doubts": result.doubts}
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
            json.dumps(reasons),
        ],
    )
    study.execute("DELETE FROM picture WHERE drawing = ?", [number])
    if (kept := result.kept) is not None:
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
        found = _existing(study, number)
        scales = rated_scales(found.test)
        if found.state == "error":
            raise UsageError("this file could not be read, so there is nothing to rate")
        for scale, score in scores.items():
            if scale not in scales or (score is not None and score not in scales[scale]):
                offered = "; ".join(
                    f"{known} {', '.join(map(str, allowed))}" for known, allowed in scales.items()
                )
                raise UsageError(f"{scale} cannot be {score}. The {found.test} test is rated on: {offered}")
        (rating,) = study.execute(
            "INSERT INTO rating (drawing, rater, rated_at, scores, note, blind, settles) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
            [number, name, now(), json.dumps(scores), encodable(note), blind, settles],
        ).fetchall()[0]
        _refresh(study, number)
    return int(rating)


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


def remove_drawing(study: Study, number: int) -> None:
    """With its scores and ratings, overwritten in the file."""
    with changing(study):
        _existing(study, number)
        study.execute("DELETE FROM drawing WHERE id = ?", [number])


def remove_participant(study: Study, participant: str) -> int:
    """Their drawings, scores, ratings and links, overwritten in the file. Returns how many drawings."""
    with changing(study):
        links = study.execute("DELETE FROM invitation WHERE participant = ?", [participant]).rowcount
        count = study.execute("DELETE FROM drawing WHERE participant = ?", [participant]).rowcount
    if not count and not links:
        raise UsageError(f"the study has no participant {participant!r}")
    return count
