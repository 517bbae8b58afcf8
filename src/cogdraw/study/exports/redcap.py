"""A study for REDCap: a file for the Data Import Tool, and an instrument to add for each test.

Never a data dictionary, since uploading one replaces all of a project's forms.
"""

import csv
import io
import re
import zipfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cogdraw.core.errors import UsageError
from cogdraw.core.result import Cell
from cogdraw.core.scale import Scale
from cogdraw.core.test import Test
from cogdraw.output.atomic import replacing
from cogdraw.output.earlier import TableKind, check_table, reading_as, refuse_to_destroy, would_be_lost
from cogdraw.output.tables import write_csv_row
from cogdraw.registry import declared
from cogdraw.study.drawings import Drawing, every_drawing
from cogdraw.study.exports.table import chosen_tests
from cogdraw.study.final import final_scales
from cogdraw.study.sql import Study

_DICTIONARY = (
    "Variable / Field Name|Form Name|Section Header|Field Type|Field Label|Choices, Calculations, OR Slider Labels|Field Note|"
    "Text Validation Type OR Show Slider Number|Text Validation Min|Text Validation Max|Identifier?|"
    "Branching Logic (Show field only if...)|Required Field?|Custom Alignment|Question Number (surveys only)|"
    "Matrix Group Name|Matrix Ranking?|Field Annotation"
)
#: For each state: its code, its label, and the form's status (0 incomplete, 1 unverified, 2 complete).
_STATES = {
    "ok": (1, "Scored by the machine", 1),
    "rated": (2, "Rated by a person", 2),
    "review": (3, "Waiting for review: any score here is out of date", 0),
    "disputed": (4, "Raters disagree: any score that they dispute is out of date", 0),
    "error": (5, "Unreadable", 0),
    "absent": (6, "Nothing to score: any score here is out of date", 2),
    "replaced": (7, "Replaced by another drawing: any score here is out of date", 0),
}


@dataclass(frozen=True)
class Exported:
    rows: int
    #: REDCap files a row under a record, so a drawing with no participant (or no event) cannot go.
    left_out: int
    instruments: list[Path]


class _Field(NamedTuple):
    label: str
    kind: str = "text"
    choices: str = ""
    validation: str = ""


def _name(test: Test, field: str | Scale) -> str:
    return f"{test.redcap_prefix}_{field if isinstance(field, str) else field.redcap_name or field.column}"


def _fields(test: Test) -> dict[str, _Field]:
    states = " | ".join(f"{code}, {label}" for code, label, _ in _STATES.values())
    fields: dict[str | Scale, _Field] = {
        "visit": _Field("Visit"),
        "drawing": _Field("Drawing", validation="integer"),
        "status": _Field("Status", "radio", states),
    }
    for scale in final_scales(test):
        choices = " | ".join(f"{points}, {points}" for points in scale.allowed)
        fields[scale] = (
            _Field(scale.title, "dropdown", choices)
            if scale.rated
            else _Field(scale.title, validation="integer")
        )
    fields |= {
        m.redcap_name or m.column: _Field(m.title, validation="number") for m in test.measures if m.redcap
    }
    fields["version"] = _Field("Version")
    return {_name(test, key): field for key, field in fields.items()}


def _instrument(test: Test) -> bytes:
    table, content, header = io.BytesIO(), io.BytesIO(), _DICTIONARY.split("|")
    write_csv_row(table, header)
    for name, field in _fields(test).items():
        cells = [
            name,
            f"cogdraw_{test.name}",
            "",
            field.kind,
            field.label,
            field.choices,
            "",
            field.validation,
        ]
        write_csv_row(table, cells + [""] * (len(header) - len(cells)))
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("instrument.csv", table.getvalue())
    return content.getvalue()


def _check_instrument(path: Path, test: Test) -> None:
    """Refuse anything at `path` but this test's instrument, with no field that someone else has added."""
    if not path.exists():
        return
    with reading_as(path, "an instrument"), zipfile.ZipFile(path) as archive:
        parts, table = archive.namelist(), archive.read("instrument.csv").decode("utf-8-sig")
        fields = {row[0] for row in list(csv.reader(io.StringIO(table)))[1:] if row}
    if len(parts) > 1 or not fields <= _fields(test).keys():
        raise would_be_lost(path, "is not an instrument as cogdraw wrote it")


def _cells(drawing: Drawing) -> dict[str, Cell]:
    found, columns, test = drawing.finals, drawing.columns, declared(drawing.test)
    sources = {final.source for final in found.values()}
    unscorable = drawing.state == "rated" and all(final.points is None for final in found.values())
    waits = drawing.question is not None and drawing.state in ("ok", "rated")
    code, _, complete = _STATES["absent" if unscorable else "review" if waits else drawing.state]
    if complete == 2 and not sources <= {"human", "settled"}:  # A person has seen only some of the scales.
        complete = 0 if "unreviewed" in sources else 1
    values: dict[str | Scale, Cell] = {
        "visit": drawing.visit,
        "drawing": drawing.id,
        "status": code,
        "version": f"{columns['version']} {columns['model']}",
    }
    if not drawing.replaced_by and drawing.question is None:
        values |= {final.scale: final.points for final in found.values()}
        if drawing.upheld:
            values |= {m.redcap_name or m.column: columns.get(m.column) for m in test.measures if m.redcap}
    # The status is never blank: REDCap keeps the old value under a blank, so only the status can say that it is stale.
    return {_name(test, key): value for key, value in values.items()} | {
        f"cogdraw_{test.name}_complete": complete
    }


def export_redcap(
    study: Study,
    study_path: Path,
    out: Path,
    test: str | None,
    record_field: str,
    events: bool,
    overwrite: bool = False,
) -> Exported:
    """With `events`, each visit is the unique name of an event in a longitudinal project."""
    if out.suffix.lower() != ".csv":
        raise UsageError(f"REDCap imports CSV, so --out must end in .csv, and {out} does not")
    if not re.fullmatch(r"[a-z][a-z0-9_]*", record_field):
        raise UsageError(
            f"--record-field is the name of the project's first field, like record_id, not {record_field!r}"
        )
    tests = chosen_tests(study, test)
    instruments = [out.with_name(f"{out.stem}-{one}-instrument.zip") for one in tests]
    keys = [
        record_field,
        *["redcap_event_name"] * events,
        "redcap_repeat_instrument",
        "redcap_repeat_instance",
    ]
    columns = [name for one in tests for name in (*_fields(declared(one)), f"cogdraw_{one}_complete")]
    rows = left_out = 0
    for path in (out, *instruments):
        refuse_to_destroy(path, [study_path])
    if not overwrite:
        name = f"a REDCap import of {' and '.join(tests)} drawings"
        check_table(out, TableKind(name, keys + columns, keys[-2:], ("record_id", "redcap_event_name")))
        for one, path in zip(tests, instruments, strict=True):
            _check_instrument(path, declared(one))
    with ExitStack() as files:
        table = files.enter_context(replacing(out))
        write_csv_row(table, keys + columns)
        for drawing in every_drawing(study, test):
            if (
                drawing.participant is None
                or drawing.question == "participant"
                or (events and drawing.visit is None)
            ):
                left_out += 1
                continue
            cells, rows = _cells(drawing), rows + 1
            write_csv_row(
                table,
                [
                    drawing.participant,
                    *[drawing.visit] * events,
                    f"cogdraw_{drawing.test}",
                    drawing.instance,
                    *map(cells.get, columns),
                ],
            )
        if not rows:
            raise UsageError(
                "no drawing has a participant, and REDCap needs one. Score them again with --pattern or --participants"
            )
        for one, path in zip(tests, instruments, strict=True):
            files.enter_context(replacing(path)).write(_instrument(declared(one)))
    return Exported(rows, left_out, instruments)
