"""The scores that a measure's model uses, and why each other row is left out."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from cogdraw.cohort.matching import matched
from cogdraw.cohort.people import People, Visit
from cogdraw.cohort.usable import of_one_condition, why_not
from cogdraw.core.content import is_database
from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Floats, Indices
from cogdraw.registry import TESTS
from cogdraw.study.database import open_study
from cogdraw.study.drawings import every_drawing
from cogdraw.study.exports.table import cells_of
from cogdraw.tables import cells
from cogdraw.tables.table import Row, Table, column_key, read_table, table_bytes

PerVisit = Literal["mean", "first", "last"]


@dataclass(frozen=True)
class Observations:
    measure: str
    values: Floats
    participants: list[str]
    lag: Floats
    #: By term, at each participant's first visit.
    covariates: dict[str, Floats]
    left_out: dict[str, int]

    @cached_property
    def baseline(self) -> Indices:
        """The index of each participant's earliest observation."""
        order = np.argsort(self.lag, kind="stable")
        return order[np.unique(np.array(self.participants)[order], return_index=True)[1]]


def _as_table(path: Path, records: Iterable[Mapping[str, object]]) -> Table:
    texts = [
        {name: "" if value is None else str(value) for name, value in record.items()} for record in records
    ]
    columns = tuple(dict.fromkeys(name for record in texts for name in record))
    return Table(
        path,
        columns,
        tuple(Row(number, dict.fromkeys(columns, "") | record) for number, record in enumerate(texts, 1)),
    )


def read_scores(path: Path) -> Table:
    """A score table in any of its formats, an export, or a study."""
    if is_database(path):
        with open_study(path, reading=True) as study:
            return _as_table(path, map(cells_of, every_drawing(study)))
    if path.suffix.lower() != ".jsonl":
        return read_table(path, ["file"])
    try:
        table = _as_table(path, (json.loads(line) for line in table_bytes(path).splitlines() if line.strip()))
    except (ValueError, AttributeError) as error:
        raise UsageError(f"{path} is not a table of scores in JSON Lines ({error})") from None
    if "file" not in table.columns:
        raise UsageError(f"{path} has no column called file")
    return table


def of_test(scores: Table, test: str | None) -> Table:
    """A table with no column of tests is all of one."""
    if test is None or "test" not in scores.columns:
        return scores
    rows = tuple(row for row in scores.rows if row.cells["test"] == test)
    if not rows:
        raise UsageError(f"{scores.path} has no drawing of a test called {test!r}")
    return replace(scores, rows=rows)


def rows_with(scores: Table, values: Mapping[str, str]) -> Table:
    for name, value in values.items():
        if (column := column_key(name)) not in scores.columns:
            raise UsageError(
                f"{scores.path} has no column called {name}. It has: {', '.join(scores.columns)}"
            )
        rows = tuple(row for row in scores.rows if row.cells[column].casefold() == value.strip().casefold())
        if not rows:
            raise UsageError(f"{scores.path} has no row whose {name} is {value!r}")
        scores = replace(scores, rows=rows)
    return scores


def _of_its_test(scores: Table, measure: str) -> Table:
    """A column that several tests fill, such as `final_score`, is on another scale in each."""
    names = (measure, f"final_{measure}")
    tests = {
        row.cells.get("test", "") for row in scores.rows if any(map(row.cells.get, names))
    } & TESTS.keys()
    if len(tests) > 1:
        raise UsageError(
            f"{scores.path} has {measure} for {' and '.join(sorted(tests))}, which cannot be modelled together. "
            "Choose one with --test"
        )
    return of_test(scores, min(tests, default=None))


def _one_for_each_visit(
    drawings: list[tuple[Row, float, Visit]], per_visit: PerVisit | None
) -> list[tuple[float, Visit]]:
    """The model takes each value for a visit of its own, so several from one visit would narrow its intervals."""
    visits = defaultdict(list)
    for row, value, visit in drawings:
        visits[visit.participant, visit.lag, visit.name].append((row, value, visit))
    kept = []
    for rows, values, (visit, *_) in (zip(*drawn, strict=True) for drawn in visits.values()):
        if len(rows) > 1 and per_visit is None:
            names = " and ".join(
                f"{row.cells['file']}, page {row.cells.get('page') or 1}" for row in rows[:2]
            )
            raise UsageError(
                f"participant {visit.participant} has {len(rows)} drawings for one visit: {names}. List only one in "
                "the participants' table, keep one kind with --where, or give --per-visit mean, first or last"
            )
        value = {"mean": float(np.mean(values)), "first": values[0], "last": values[-1]}[per_visit or "first"]
        kept.append((value, visit))
    return kept


def observe(
    scores: Table, people: People, measure: str, test: str | None = None, per_visit: PerVisit | None = None
) -> Observations:
    if measure not in scores.columns:
        raise UsageError(f"{scores.path} has no column called {measure}. It has: {', '.join(scores.columns)}")
    one_test = _of_its_test(of_test(scores, test), measure)
    own = of_one_condition(one_test)
    matches = matched(own, people.table)
    latest = {
        key: row for row, (key, _) in zip(own.rows, matches, strict=True) if not row.cells.get("replaced_by")
    }
    values = cells.numbers(own, f"final_{measure}" if f"final_{measure}" in own.columns else measure)
    left_out = Counter({"another test": len(scores.rows) - len(one_test.rows)})
    left_out["another condition, which --where can choose"] = len(one_test.rows) - len(own.rows)
    usable = []
    for row, (key, listed), value in zip(own.rows, matches, values, strict=True):
        if listed is None:
            left_out["not in the participants' table"] += 1
            continue
        visit = people.visits[listed.number]
        if row.cells.get("replaced_by"):
            left_out["replaced by a later scan"] += 1
            continue
        if row is not latest[key]:
            # Earlier scans are not marked if they have no participant, or were added under schema 1.
            if "drawing" not in row.cells or any(
                row.cells.get(n) != latest[key].cells.get(n) for n in ("participant", "visit")
            ):
                raise UsageError(
                    f"{scores.path} has {row.cells['file']}, page {row.cells.get('page') or 1}, more than once. "
                    "Give each drawing a name of its own, or keep one kind with --where"
                )
            left_out["replaced by a later scan"] += 1
            continue
        facts = {measure: value, "visit date": visit.lag, **visit.covariates}
        lacking = (
            "participant"
            if not visit.participant
            else next((name for name, x in facts.items() if math.isnan(x)), None)
        )
        if why := why_not(row.cells, measure) or (lacking and f"no {lacking.partition('=')[0]}"):
            left_out[why] += 1
        else:
            usable.append((row, value, visit))
    used = _one_for_each_visit(usable, per_visit)
    left_out[f"a further drawing of one visit, whose {per_visit} value is used"] = len(usable) - len(used)
    scored = {listed.number for _, listed in matches if listed}
    left_out["in the participants' table, with no score"] = len(people.table.rows) - len(scored)
    return Observations(
        measure,
        np.array([value for value, _ in used]),
        [visit.participant for _, visit in used],
        np.array([visit.lag for _, visit in used]),
        {term: np.array([visit.covariates[term] for _, visit in used]) for term in people.terms},
        dict(+left_out),
    )
