"""Find a study's participants, and the drawings that are nobody's."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from cogdraw.study.drawings import Drawing, drawings_where, numbered
from cogdraw.study.items import Item
from cogdraw.study.names import folded
from cogdraw.study.sql import Study, column, listed, value

#: `42` finds `0042`, and `p1` finds `P-01`.
_FOUND = "(instr(lower(name), lower(:text)) OR folded = :folded)"
_UNOWNED = "FROM page p CROSS JOIN drawing d ON d.page = p.id WHERE p.visit IS NULL AND d.state != 'absent'"
_CHUNK = 100


@dataclass(frozen=True)
class Person:
    participant: str
    visits: int
    drawings: int
    #: How many of their drawings wait for a person.
    waiting: int
    #: Each item that some of their visits lack, with how many do.
    missing: dict[Item, int]


def count(study: Study, containing: str = "") -> int:
    text = containing.strip()
    return int(
        value(
            study, f"SELECT count(*) FROM participant WHERE {_FOUND}", {"text": text, "folded": folded(text)}
        )
    )


def _person(study: Study, number: int, name: str, expected: list[Item]) -> Person:
    rows = study.execute(
        "SELECT coalesce(v.name, p.bundle) AS occasion, d.test, d.condition, d.drawn, d.state, "
        "d.state IN ('review', 'disputed') OR d.rivalled OR p.contested AS waits "
        "FROM visit v CROSS JOIN page p ON p.visit = v.id CROSS JOIN drawing d ON d.page = p.id "
        "WHERE v.participant = ? AND d.state NOT IN ('replaced', 'absent')",
        [number],
    ).fetchall()
    visits = {row["occasion"] for row in rows}
    had = {
        (row["occasion"], Item(row["test"], row["condition"])) for row in rows if row["drawn"] or row["waits"]
    }
    missing = {item: sum((visit, item) not in had for visit in visits) for item in expected}
    waiting = sum(row["waits"] for row in rows)
    return Person(
        name, len(visits), len(rows), waiting, {item: lacking for item, lacking in missing.items() if lacking}
    )


def find(study: Study, containing: str, expected: list[Item], limit: int, offset: int = 0) -> list[Person]:
    text = containing.strip()
    rows = study.execute(
        f"SELECT id, name FROM participant WHERE {_FOUND} ORDER BY folded, name LIMIT :limit OFFSET :offset",
        {"text": text, "folded": folded(text), "limit": limit, "offset": offset},
    )
    return [_person(study, number, name, expected) for number, name in rows.fetchall()]


def visits_of(study: Study, name: str) -> list[str]:
    query = "SELECT v.name FROM visit v JOIN participant w ON w.id = v.participant WHERE w.name = ? AND v.name IS NOT NULL"
    return column(study, query, [name])


def count_unowned(study: Study, test: str | None = None, containing: str = "") -> int:
    query = f"SELECT count(*) {_UNOWNED} AND d.test = coalesce(?, d.test) AND instr(lower(p.file), lower(?))"
    return int(value(study, query, [test, containing.strip()]))


def unowned(study: Study, containing: str, limit: int, offset: int) -> list[Drawing]:
    """Drawings with no participant, by a part of their file's name."""
    query = f"SELECT d.id {_UNOWNED} AND instr(lower(p.file), lower(?)) ORDER BY p.id LIMIT ? OFFSET ?"
    return numbered(study, column(study, query, [containing.strip(), limit, offset]))


def everyones_drawings(study: Study) -> Iterator[list[Drawing]]:
    """Each participant's in turn, in the order of their identifiers."""
    everyone = column(study, "SELECT id FROM participant ORDER BY folded, name")
    for start in range(0, len(everyone), _CHUNK):
        visits = f"SELECT id FROM visit WHERE participant IN {listed(everyone[start : start + _CHUNK])}"
        found = drawings_where(study, f"p.visit IN ({visits}) ORDER BY w.folded, w.name, d.id")
        yield from (list(theirs) for _, theirs in groupby(found, key=lambda one: one.participant))
