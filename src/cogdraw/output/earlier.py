"""Whether a table may take the place of the file that is already at its path."""

import csv
import json
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from cogdraw.core.content import is_database
from cogdraw.core.errors import UsageError
from cogdraw.core.prediction import is_prediction_column
from cogdraw.output.atomic import writing_to

_SHEET, _XML = "xl/worksheets/sheet1.xml", "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
#: All that our workbooks have in `xl/`. A spreadsheet program adds parts whenever it saves one.
_OUR_PARTS = {_SHEET, "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml", "xl/theme/theme1.xml"}
_UNNAMED = "(no heading)"

_Rows = Iterator[Mapping[str, object]]


@dataclass(frozen=True)
class TableKind:
    """One of cogdraw's tables, as its columns show it."""

    #: As in "is not ...".
    name: str
    #: The columns to write.
    columns: Sequence[str]
    #: Those that every version has written, whatever the options.
    always: Collection[str]
    #: Those that other options would have added.
    optional: Collection[str] = ()


class _NotOursError(ValueError):
    """Its text says why."""


def _csv_rows(path: Path) -> _Rows:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        lines = csv.reader(file)
        header = [name or _UNNAMED for name in next(lines, [])]
        if twice := [name for name, count in Counter(header).items() if count > 1]:
            raise _NotOursError(f"it has more than one column {twice[0][:60]!r}")
        yield dict.fromkeys(header)
        for cells in filter(any, lines):
            beyond = {_UNNAMED: None} if any(cells[len(header) :]) else {}
            yield dict(zip(header, cells, strict=False)) | beyond


def _jsonl_rows(path: Path) -> _Rows:
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(filter(str.strip, file)):
            row = dict(json.loads(line))
            if number == 0:
                yield dict.fromkeys(row)
            yield row


def _xlsx_rows(path: Path) -> _Rows:
    with zipfile.ZipFile(path) as book:
        if {name for name in book.namelist() if name.startswith("xl/")} != _OUR_PARTS:
            raise _NotOursError("it was last saved by another program")
        header: dict[str, str] = {}
        with book.open(_SHEET) as sheet:
            for _, element in ElementTree.iterparse(sheet):
                if element.tag == f"{_XML}row":
                    cells = {c.get("r", "").rstrip("0123456789"): "".join(c.itertext()) for c in element}
                    element.clear()
                    header = header or cells
                    yield {header.get(letters, _UNNAMED): text for letters, text in cells.items()}


#: Each gives the header, as the keys of a first row, and then the rows.
_READERS: dict[str, Callable[[Path], _Rows]] = {".csv": _csv_rows, ".jsonl": _jsonl_rows, ".xlsx": _xlsx_rows}


def would_be_lost(path: Path, why: str) -> UsageError:
    return UsageError(
        f"{path} {why}, and would be lost. Choose another name, or give --overwrite to replace it"
    )


@contextmanager
def reading_as(path: Path, name: str) -> Iterator[None]:
    """Refuse a file that cannot even be read as what it should be."""
    with writing_to(path):
        try:
            yield
        except _NotOursError as error:
            raise would_be_lost(path, f"is not {name} as cogdraw wrote it ({error})") from None
        except (
            *(ValueError, TypeError, KeyError, RuntimeError, EOFError),
            *(csv.Error, zipfile.BadZipFile, zlib.error, ElementTree.ParseError),
        ):
            raise would_be_lost(path, f"is not {name} as cogdraw wrote it") from None


def refuse_to_destroy(path: Path, inputs: Sequence[str | Path]) -> None:
    """What even `--overwrite` does not replace."""
    if not path.exists():
        return
    if not path.is_file():
        raise UsageError(f"{path} is not a plain file. Give --out another name")
    kinds = {
        "a study or another database": is_database(path),
        "one of the inputs": any(Path(given).exists() and path.samefile(given) for given in inputs),
        "named as a folder's labels are": path.stem.casefold() == "labels",
    }
    for kind, found in kinds.items():
        if found:
            raise UsageError(f"{path} is {kind}, and is never overwritten. Give --out another name")


def check_table(path: Path, kind: TableKind) -> bool:
    """Refuse anything at `path` but an earlier table of this kind. Returns whether that has a row that is no error."""
    if not path.exists() or not path.stat().st_size:
        return False
    known, has_results = {*kind.columns, *kind.optional}, False
    with reading_as(path, kind.name):
        for number, row in enumerate(_READERS[path.suffix.lower()](path)):
            if number == 0 and not row.keys() >= set(kind.always):
                raise _NotOursError(f"it has no column {next(n for n in kind.always if n not in row)!r}")
            foreign = [name for name in row if name not in known]
            if "prediction" in known and "prediction" in row:
                # Which further columns a model adds depends on its classes.
                foreign = [name for name in foreign if not is_prediction_column(name)]
            if foreign:
                raise _NotOursError(f"it has the column {foreign[0][:60]!r}")
            has_results = has_results or (number > 0 and row.get("status") != "error")
    return has_results


def nothing_to_replace_it(path: Path, first_error: str) -> UsageError:
    cause = f" ({first_error})" if first_error else ""
    return UsageError(
        f"this run has no results{cause}, so {path} was kept as it was. Give --overwrite to replace it all the same"
    )
