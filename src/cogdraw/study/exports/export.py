"""Write a study's scores in the shape and the format that were asked for."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from cogdraw.core.errors import UsageError
from cogdraw.core.result import Cell
from cogdraw.output.atomic import replacing
from cogdraw.output.earlier import TableKind, refuse_to_destroy
from cogdraw.output.tables import open_table
from cogdraw.study import people
from cogdraw.study.exports import redcap, site_names, statistical
from cogdraw.study.exports.by_visit import by_visit
from cogdraw.study.exports.dataset import Cells, Dataset, codebook
from cogdraw.study.exports.instrument import Instrument
from cogdraw.study.exports.redcap_visits import without_repeats
from cogdraw.study.exports.table import by_drawing
from cogdraw.study.sql import Study

_SUFFIXES = (".csv", ".xlsx", ".jsonl", *statistical.SUFFIXES)


@dataclass(frozen=True)
class Shape:
    """What the rows and the columns are."""

    test: str | None = None
    by_visit: bool = False
    #: These two are for a table by visit: whether it has the measures, and a table of the site's names for its columns.
    measures: bool = False
    fields: Path | None = None
    project: redcap.Project | None = None

    def __post_init__(self) -> None:
        if self.fields and not self.by_visit:
            raise UsageError("--fields names the columns of a table by visit, so give --by-visit too")


@dataclass
class Exported:
    rows: int = 0
    instruments: list[Path] = field(default_factory=list)
    #: A sentence for each kind of thing that is not in the table.
    left_out: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Row:
    cells: Cells

    def row(self, columns: Sequence[str] = ()) -> dict[str, Cell]:
        return {name: self.cells.get(name) for name in columns}


def _shaped(study: Study, shape: Shape, unplaced: list[str]) -> tuple[Dataset, list[Instrument]]:
    if not shape.by_visit:
        if shape.project is None:
            return by_drawing(study, shape.test), []
        return redcap.repeating(study, shape.test, shape.project, unplaced)
    visits = by_visit(study, shape.test, shape.measures or shape.fields is not None)
    fields = [] if shape.fields is None else site_names.read_fields(shape.fields, visits)
    if shape.project is not None:
        return without_repeats(study, visits, shape.project, fields, unplaced)
    return site_names.renamed(visits, fields) if fields else visits, []


def _write_table(files: ExitStack, dataset: Dataset, out: Path, inputs: list[Path], overwrite: bool) -> int:
    """A text file or a workbook appears only when `files` is closed."""
    if out.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"a table's name ends in {', '.join(_SUFFIXES)}, and {out} does not")
    if out.suffix.lower() in statistical.SUFFIXES:
        refuse_to_destroy(out, inputs)
        if not overwrite:
            statistical.check(out, dataset)
        return statistical.write(dataset, out)
    kind = TableKind(dataset.name, dataset.columns, dataset.always, dataset.optional)
    add, count = files.enter_context(open_table(out, kind, inputs, overwrite)), 0
    for row in dataset.rows():
        add(_Row(row))
        count += 1
    return count


def _left_out(study: Study, shape: Shape, unplaced: list[str]) -> list[str]:
    said = []
    if shape.by_visit and (nobodys := people.count_unowned(study, shape.test)):
        said.append(
            f"Drawings left out, having no participant: {nobodys:,}. They are under People on the page."
        )
    if unplaced:
        what = "Visits" if shape.by_visit else "Drawings"
        said.append(
            f"{what} left out, having no participant, event or field in REDCap, or an identifier that looks like "
            f"another's: {len(unplaced):,}, such as {unplaced[0]}"
        )
    return said


def export(
    study: Study,
    study_path: Path,
    shape: Shape,
    out: Path | None,
    codebook_out: Path | None = None,
    overwrite: bool = False,
) -> Exported:
    """Write the table, its codebook, or both. A REDCap import gets its instruments beside it."""
    if shape.project is not None and out is not None and out.suffix.lower() != ".csv":
        raise UsageError(f"REDCap imports CSV, so --out must end in .csv, and {out} does not")
    if out is not None and codebook_out is not None and out.resolve() == codebook_out.resolve():
        raise UsageError("--out and --codebook each need a file of their own")
    done, inputs = Exported(), [study_path, *filter(None, [shape.fields])]
    unplaced: list[str] = []
    dataset, instruments = _shaped(study, shape, unplaced)
    with ExitStack() as files:
        if codebook_out is not None:
            _write_table(files, codebook(dataset), codebook_out, inputs, overwrite)
        if out is None:
            return done
        for instrument in instruments:
            done.instruments.append(path := instrument.beside(out))
            refuse_to_destroy(path, inputs)
            if not overwrite:
                instrument.check(path)
            files.enter_context(replacing(path)).write(instrument.zipped())
        if shape.by_visit and not people.count(study):
            raise UsageError(
                "no drawing has a participant. Score them again with --pattern or --participants"
            )
        done.rows = _write_table(files, dataset, out, inputs, overwrite)
        done.left_out = _left_out(study, shape, unplaced)
        if not done.rows and shape.project is not None:
            raise UsageError(
                f"nothing has a place in REDCap. {' '.join(done.left_out)}. "
                "Drawings get their participant and visit from --pattern or --participants"
            )
    return done
