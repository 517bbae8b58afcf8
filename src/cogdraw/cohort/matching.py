"""Which row of the participants' table each score belongs to: by its file, or by its participant and visit."""

import math
from collections.abc import Hashable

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
            f"{people.path} needs a column called file. Without one, the scores must be a study or its export, "
            "and a column called visit must name each visit as the study does"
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


def matched(scores: Table, people: Table) -> list[tuple[Hashable, Row | None]]:
    """For each score: what makes it the same drawing as another, and its row among the people."""
    pages = cells.numbers(scores, "page") if "page" in scores.columns else [1] * len(scores.rows)
    keys = [
        (row.cells["file"], 1 if math.isnan(page) else int(page))
        for row, page in zip(scores.rows, pages, strict=True)
    ]
    if "file" not in people.columns:
        return [
            ((key, row and row.number), row) for key, row in zip(keys, _by_visit(scores, people), strict=True)
        ]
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
