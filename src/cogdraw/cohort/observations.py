"""The scores that a measure's model uses, and why each other row is left out."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from cogdraw.cohort.matching import matched
from cogdraw.cohort.people import People, Visit
from cogdraw.cohort.usable import AWAITING_A_PERSON, of_one_condition, pass_mark, why_not
from cogdraw.core.content import is_database
from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Floats, Indices
from cogdraw.registry import TESTS
from cogdraw.study.database import open_study
from cogdraw.study.drawings import every_drawing
from cogdraw.study.exports.table import cells_of
from cogdraw.tables import cells
from cogdraw.tables.frame import Frame, read_source
from cogdraw.tables.table import MissingColumn, Row, Table, column_key, table_bytes

PerVisit = Literal["mean", "first", "last"]


@dataclass(frozen=True)
class Observations:
    """The values of one measure that a model was fitted to, one for each visit."""

    #: The measure's column.
    measure: str
    #: The values.
    values: Floats = field(repr=False)
    #: Whose each value is.
    participants: list[str] = field(repr=False)
    #: The years from that person's first visit to each value.
    lag: Floats = field(repr=False)
    #: For each covariate, its value at that person's first visit.
    covariates: dict[str, Floats] = field(repr=False)
    #: The number of rows that were left out, for each reason.
    left_out: dict[str, int] = field(default_factory=dict)
    #: The score of a pass, if the measure is either that or 0.
    pass_mark: float | None = None
    #: The visits that were left out until a person has checked them, with cogdraw's suggested values.
    waiting: "Observations | None" = field(default=None, repr=False)

    def joined(self, other: "Observations") -> "Observations":
        return replace(
            self,
            values=np.append(self.values, other.values),
            participants=self.participants + other.participants,
            lag=np.append(self.lag, other.lag),
            covariates={
                term: np.append(own, other.covariates[term]) for term, own in self.covariates.items()
            },
        )

    def only(self, chosen: Indices) -> "Observations":
        return replace(
            self,
            values=self.values[chosen],
            participants=[self.participants[index] for index in chosen],
            lag=self.lag[chosen],
            covariates={term: values[chosen] for term, values in self.covariates.items()},
        )

    @cached_property
    def baseline(self) -> Indices:
        # The index of each participant's earliest observation.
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


def read_scores(path: Path | Frame) -> Table:
    """A score table in any of its formats, an export, or a study. A table with a row for each visit names no files."""
    if isinstance(path, Frame) or not (is_database(path) or path.suffix.lower() == ".jsonl"):
        try:
            return read_source(path, ["file"])
        except MissingColumn as error:
            with suppress(MissingColumn):
                return read_source(path, ["participant", "visit"])
            raise error from None
    if is_database(path):
        with open_study(path, reading=True) as study:
            return _as_table(path, map(cells_of, every_drawing(study)))
    try:
        table = _as_table(path, (json.loads(line) for line in table_bytes(path).splitlines() if line.strip()))
    except (ValueError, AttributeError) as error:
        raise UsageError(f"{path} is not a table of scores in JSON Lines ({error})") from None
    if "file" not in table.columns and "visit" not in table.columns:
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


def _named(row: Row) -> str:
    if "file" not in row.cells:
        return f"participant {row.cells['participant']}, visit {row.cells['visit']}"
    return f"{row.cells['file']}, page {row.cells.get('page') or 1}"


def _observations(measure: str, visits: Sequence[tuple[float, Visit]], people: People) -> Observations:
    return Observations(
        measure,
        np.array([value for value, _ in visits]),
        [visit.participant for _, visit in visits],
        np.array([visit.lag for _, visit in visits]),
        {term: np.array([visit.covariates[term] for _, visit in visits]) for term in people.terms},
    )


def _one_for_each_visit(
    drawings: list[tuple[Row, float, Visit]], per_visit: PerVisit | None
) -> list[tuple[float, Visit]]:
    """The model takes each value for a visit of its own, so several from one visit would narrow its intervals."""
    visits = defaultdict(list)
    for row, value, visit in drawings:
        visits[visit.key].append((row, value, visit))
    kept = []
    for rows, values, (visit, *_) in (zip(*drawn, strict=True) for drawn in visits.values()):
        if len(rows) > 1 and per_visit is None:
            names = " and ".join(map(_named, rows[:2]))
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
    # Until a person has rated a drawing, its final score is empty and the machine's is beside it.
    machines = measure.removeprefix("final_")
    suggested = cells.numbers(own, machines) if machines in own.columns else values
    usable, waiting = [], {}
    for row, (key, listed), value, guess in zip(own.rows, matches, values, suggested, strict=True):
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
                    f"{scores.path} has {_named(row)}, more than once. "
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
            if why in AWAITING_A_PERSON and visit.is_complete:
                waiting[visit.key] = (guess, visit)
        else:
            usable.append((row, value, visit))
    used = _one_for_each_visit(usable, per_visit)
    left_out[f"a further drawing of one visit, whose {per_visit} value is used"] = len(usable) - len(used)
    scored = {listed.number for _, listed in matches if listed}
    left_out["in the participants' table, with no score"] = len(people.table.rows) - len(scored)
    seen = {visit.key for _, visit in used}
    unseen = [one for key, one in waiting.items() if key not in seen]
    return replace(
        _observations(measure, used, people),
        left_out=dict(+left_out),
        pass_mark=pass_mark(measure, [value for _, value, _ in usable]),
        waiting=_observations(measure, unseen, people) if unseen else None,
    )
