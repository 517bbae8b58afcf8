"""Whose a drawing is, and from which visit. A page has one owner, however many tests it was scored for."""

from typing import Literal

from cogdraw.core.errors import UsageError
from cogdraw.study.database import Study

MAX_NAME = 100
#: A participant and a visit.
Owner = tuple[str | None, str | None]


def clean_name(text: str | None, what: str) -> str | None:
    """Identifiers go into tables unchanged, so they must not be anything that a spreadsheet would run."""
    text = (text or "").strip()
    if len(text) > MAX_NAME or not text.isprintable() or text.startswith(("=", "+", "-", "@")):
        raise UsageError(
            f"the {what} {text[:30]!r} must be up to {MAX_NAME} plain characters, not starting with = + - or @"
        )
    return text or None


def _of_its_page(study: Study, number: int) -> list[tuple[int, str | None, str | None, int]]:
    """Each drawing's number, owner, and whether a person gave that. The most authoritative comes first."""
    return study.execute(
        "SELECT o.id, o.participant, o.visit, o.assigned_by_hand FROM drawing d JOIN drawing o USING (content, page, path) "
        "WHERE d.id = ? ORDER BY o.assigned_by_hand DESC, o.participant IS NULL, o.id != d.id",
        [number],
    ).fetchall()


def assign(study: Study, number: int, owner: Owner, by_hand: bool = False) -> None:
    """Within `changing`."""
    names = {
        "who": clean_name(owner[0], "participant"),
        "visit": clean_name(owner[1], "visit"),
        "by_hand": by_hand,
    }
    for one, participant, visit, _ in _of_its_page(study, number):
        if (participant, visit) != (names["who"], names["visit"]):
            study.execute("UPDATE drawing SET replaced_by = NULL WHERE id = ?1 OR replaced_by = ?1", [one])
        study.execute(
            "UPDATE drawing SET participant = :who, visit = :visit, assigned_by_hand = :by_hand, instance = CASE "
            "WHEN participant IS :who THEN instance WHEN :who IS NOT NULL THEN (SELECT coalesce(max(instance), 0) + 1 "
            "FROM drawing other WHERE other.participant = :who AND other.test = drawing.test) END WHERE id = :id",
            names | {"id": one},
        )


def complete(
    study: Study, number: int, said: Owner, corrects: bool = False
) -> Literal["agrees", "corrected", "disagrees"]:
    """Within `changing`. Fills in what is not known. With `corrects` it replaces what is, unless a person gave that."""
    _, participant, visit, by_hand = _of_its_page(study, number)[0]
    pairs = (participant, said[0]), (visit, said[1])
    disowned = by_hand and said[0] and not participant
    differs, corrects = (
        disowned or any(old and new and old != new for old, new in pairs),
        corrects and not by_hand,
    )
    if corrects:
        participant, visit = said[0] or participant, said[1] or visit
    elif not differs:
        participant, visit = participant or said[0], visit or said[1]
    assign(study, number, (participant, visit), bool(by_hand))
    return "agrees" if not differs else "corrected" if corrects else "disagrees"


def under_several_people(study: Study) -> list[tuple[str, str]]:
    """Two names of each file that is in the study for more than one participant."""
    rows = study.execute(
        "SELECT min(file), max(file) FROM drawing WHERE state != 'error' "
        "GROUP BY content, page HAVING count(DISTINCT participant) > 1"
    )
    return list(dict.fromkeys(map(tuple, rows)))
