"""SPSS and Stata files, with labels for their variables and their codes."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

from cogdraw.core.errors import OutputError, UsageError, how_to_install
from cogdraw.core.result import Cell
from cogdraw.output.atomic import writing_to
from cogdraw.output.earlier import would_be_lost
from cogdraw.output.scratch import scratch_folder
from cogdraw.output.tables import encodable
from cogdraw.study.exports.dataset import Dataset, Variable

SUFFIXES = (".sav", ".dta")
#: Stata's limit.
_LABEL_LENGTH = 80


def _readstat() -> Any:
    try:
        import pyreadstat
    except ModuleNotFoundError:
        raise UsageError(f"SPSS and Stata files need the stats extra. {how_to_install('stats')}") from None
    return pyreadstat


def _file_label(dataset: Dataset) -> str:
    return f"cogdraw: {dataset.name}"[:60]


def check(path: Path, dataset: Dataset) -> None:
    """Refuse anything at `path` but an earlier file of this kind, with no variable that someone has added."""
    readstat = _readstat()
    if not path.exists() or not path.stat().st_size:
        return
    read = readstat.read_sav if path.suffix.lower() == ".sav" else readstat.read_dta
    try:
        _, facts = read(path, metadataonly=True)
        ours = facts.file_label == _file_label(dataset).strip()
    except (readstat.ReadstatError, readstat.PyreadstatError):
        ours = False
    if not ours or not set(facts.column_names) <= {*dataset.columns, *dataset.optional}:
        raise would_be_lost(path, f"is not {dataset.name} as cogdraw wrote it")


def _series(variable: Variable, cells: Sequence[Cell]) -> Any:
    import pandas  # Other exports do not wait for it to load.

    if variable.kind == "date":
        return pandas.Series([cell and date.fromisoformat(str(cell)) for cell in cells], dtype=object)
    if variable.kind == "text" and not variable.meanings:
        return pandas.Series(["" if cell is None else encodable(str(cell)) for cell in cells], dtype=object)
    return pandas.Series(map(variable.coded, cells), dtype=float)


def write(dataset: Dataset, path: Path) -> int:
    """Returns the number of rows."""
    import pandas

    readstat = _readstat()
    variables, spss = dataset.variables, path.suffix.lower() == ".sav"
    columns: dict[str, list[Cell]] = {name: [] for name in dataset.columns}
    for row in dataset.rows():
        for name, cells in columns.items():
            cells.append(row.get(name))
    frame = pandas.DataFrame({one.name: _series(one, columns[one.name]) for one in variables})
    whole = [one.name for one in variables if one.kind == "integer" or one.meanings]
    target = path.resolve()
    with writing_to(path):
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with scratch_folder(target.parent) as scratch:
            try:
                (readstat.write_sav if spss else readstat.write_dta)(
                    frame,
                    scratch / "new",
                    file_label=_file_label(dataset),
                    column_labels=[one.label[:_LABEL_LENGTH] for one in variables],
                    variable_value_labels={one.name: one.labels for one in variables if one.meanings},
                    variable_format=dict.fromkeys(whole, "F8.0" if spss else "%8.0g"),
                )
            except (readstat.ReadstatError, readstat.PyreadstatError) as error:
                raise OutputError(f"{path} cannot be written ({error})") from None
            (scratch / "new").chmod(0o600)
            (scratch / "new").replace(target)
    return len(frame)
