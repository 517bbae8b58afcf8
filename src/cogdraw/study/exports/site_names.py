"""A table by visit under the names that a site's own database has for its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cogdraw.core.errors import UsageError
from cogdraw.study.chronology import same_visit
from cogdraw.study.exports.dataset import Cells, Dataset, Variable
from cogdraw.study.exports.redcap import FIELD_NAME
from cogdraw.tables.table import column_key, read_table


@dataclass(frozen=True)
class SiteField:
    name: str
    variable: Variable
    #: The one visit that it is for, in a database that has a field for each.
    visit: str | None = None

    def holds(self, visit: str | None) -> bool:
        return self.visit is None or (visit is not None and same_visit(self.visit, visit))


def read_fields(path: Path, dataset: Dataset) -> list[SiteField]:
    """The table has `column` and `field`, and may have `visit`. A row with no field is passed over."""
    known = {variable.name: variable for variable in dataset.variables}
    found: dict[str, SiteField] = {}
    for row in read_table(path, ["column", "field"]).rows:
        column, name = column_key(row.cells["column"]), row.cells["field"].lower()
        where = f"{path}, row {row.number}"
        if not name:
            continue
        if column not in known:
            raise UsageError(
                f"{where}: this export has no column {row.cells['column']!r}. It has: {', '.join(known)}"
            )
        if not FIELD_NAME.fullmatch(name):
            raise UsageError(
                f"{where}: a field's name is letters, figures and _, like mc_hands, not {name!r}"
            )
        field = SiteField(name, known[column], row.cells.get("visit") or None)
        if found.setdefault(name, field) != field:
            raise UsageError(f"{where}: an earlier row names the field {name} too. Give each its own")
    if not found:
        raise UsageError(f"{path} names no field. Put your own name for a column beside it, under `field`")
    return list(found.values())


def renamed(dataset: Dataset, fields: Sequence[SiteField]) -> Dataset:
    """Only the columns that have a field, after the participant and the visit."""
    if any(field.visit for field in fields):
        raise UsageError("fields for single visits are for --redcap. Here each visit has its own row")
    named = {field.variable.name for field in fields} | {field.name for field in fields}
    every = [*(SiteField(key.name, key) for key in dataset.variables[:2] if key.name not in named), *fields]

    def rows() -> Iterator[Cells]:
        return ({field.name: row.get(field.variable.name) for field in every} for row in dataset.rows())

    variables = [replace(field.variable, name=field.name) for field in every]
    return Dataset("this export by visit", variables, rows, [field.name for field in every])
