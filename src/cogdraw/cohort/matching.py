"""Which row of the participants' table each score belongs to: by its file, or by its participant and visit."""

import math
from collections.abc import Hashable
from dataclasses import replace

from cogdraw.core.errors import UsageError
from cogdraw.tables import cells
from cogdraw.tables.join import rows_for
from cogdraw.tables.table import Row, Table


def _plain(name: str) -> str:
    """A spreadsheet drops leading zeros."""
    return name.casefold().lstrip("0") or name[:1]


def _by_visit(scores: Table, people: Table) -> list[Row | None]:
    column = next((name for name in ("visit", "visit_date") if name in people.columns), None)
    if column is None or not {"participant", "visit"} <= set(scores.columns):
        raise UsageError(
            f"{people.path} and {scores.path} cannot be matched. Give both a column called file, or both the "
            "columns participant and visit, with each visit named alike"
        )
    names = {row.cells["participant"].casefold() for row in scores.rows}
    person = _plain if len(set(map(_plain, names))) == len(names) else str.casefold
    visits: dict[tuple[str, str], Row] = {}
    for row in (row for row in people.rows if row.cells["participant"] and row.cells[column]):
        first = visits.setdefault((person(row.cells["participant"]), _plain(row.cells[column])), row)
        if first.cells != row.cells:
            raise UsageError(
                f"{people.path}, row {row.number}: that visit is already in row {first.number}. Keep one"
            )
    return [visits.get((person(row.cells["participant"]), _plain(row.cells["visit"]))) for row in scores.rows]


def _has_several_visits_in_a_file(scores: Table) -> bool:
    """As a table of packets may, which then has no pages to tell its rows apart."""
    files = {row.cells["file"] for row in scores.rows}
    return "page" not in scores.columns and "visit" in scores.columns and len(files) < len(scores.rows)


def matched(scores: Table, people: Table) -> list[tuple[Hashable, Row | None]]:
    """For each score: what makes it the same drawing as another, and its row among the people."""
    pages = cells.numbers(scores, "page") if "page" in scores.columns else [1] * len(scores.rows)
    keys = [
        (row.cells.get("file", ""), 1 if math.isnan(page) else int(page))
        for row, page in zip(scores.rows, pages, strict=True)
    ]
    if "file" not in people.columns or "file" not in scores.columns or _has_several_visits_in_a_file(scores):
        return [
            ((key, row and row.number), row) for key, row in zip(keys, _by_visit(scores, people), strict=True)
        ]
    if "page" not in scores.columns and "page" in people.columns:  # Each row is of a whole file.
        people = replace(people, rows=tuple(replace(r, cells=r.cells | {"page": ""}) for r in people.rows))
    rows = rows_for(people, keys)[0]
    current = {
        key: row for key, row in zip(keys, scores.rows, strict=True) if not row.cells.get("replaced_by")
    }
    for key, score in current.items():
        one, other = score.cells.get("participant"), key in rows and rows[key].cells["participant"]
        if one and other and _plain(one) != _plain(other):
            raise UsageError(
                f"{people.path}, row {rows[key].number}: {key[0]} is participant {other}'s here, "
                f"and {one}'s in {scores.path}. Correct one of them"
            )
    return [(key, rows.get(key)) for key in keys]
