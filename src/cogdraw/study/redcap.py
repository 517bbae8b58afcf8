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

from cogdraw.core.errors import UsageError
from cogdraw.core.result import Cell
from cogdraw.output.atomic import replacing
from cogdraw.output.earlier import TableKind, check_table, reading_as, refuse_to_destroy, would_be_lost
from cogdraw.output.tables import write_csv_row
from cogdraw.study.database import Study
from cogdraw.study.drawings import Drawing, every_drawing, rated_scales
from cogdraw.study.export import chosen_tests, final_scales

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
}
_UNSCORABLE = (6, "A person found nothing to score: any score here is out of date", 2)
_REPLACED = (7, "Replaced by a later scan: any score here is out of date", 0)
#: REDCap advises names of at most 26 characters.
_PREFIXES = {"clock": "cdc", "pentagons": "cdp", "handwriting": "cdh"}
_MEASURES = {
    "clock": (),
    "pentagons": ("total_area_mm2", "intersection_pct", "balance_pct", "area_of_model_pct"),
    "handwriting": (
        "loops",
        "height_mm",
        "loop_duration_s",
        "velocity_peaks",
        "normalised_jerk",
        "stops",
        "in_air_s",
    ),
}
#: The scale that says whether a test's measures mean anything.
_MEASURES_NEED = {"pentagons": "mmse_pentagons", "handwriting": "usable"}


@dataclass(frozen=True)
class Exported:
    rows: int
    #: REDCap files a row under a record, so a drawing with no participant (or no event) cannot go.
    left_out: int
    instruments: list[Path]


def _fields(test: str) -> dict[str, tuple[str, str, str]]:
    """For each field: its type, its choices and its validation."""
    states = " | ".join(f"{code}, {label}" for code, label, _ in (*_STATES.values(), _UNSCORABLE, _REPLACED))
    fields = {"visit": ("text", "", ""), "drawing": ("text", "", "integer"), "status": ("radio", states, "")}
    for scale in final_scales(test):
        allowed = rated_scales(test).get(scale)
        fields[scale] = (
            ("dropdown", " | ".join(f"{n}, {n}" for n in allowed), "") if allowed else ("text", "", "integer")
        )
    return fields | dict.fromkeys(_MEASURES[test], ("text", "", "number")) | {"version": ("text", "", "")}


def _instrument(test: str) -> bytes:
    table, content, header = io.BytesIO(), io.BytesIO(), _DICTIONARY.split("|")
    write_csv_row(table, header)
    for name, (kind, choices, validation) in _fields(test).items():
        cells = [
            f"{_PREFIXES[test]}_{name}",
            f"cogdraw_{test}",
            "",
            kind,
            name.replace("_", " ").capitalize(),
            choices,
            "",
            validation,
        ]
        write_csv_row(table, cells + [""] * (len(header) - len(cells)))
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("instrument.csv", table.getvalue())
    return content.getvalue()


def _check_instrument(path: Path, test: str) -> None:
    """Refuse anything at `path` but this test's instrument, with no field that someone else has added."""
    if not path.exists():
        return
    with reading_as(path, "an instrument"), zipfile.ZipFile(path) as archive:
        parts, table = archive.namelist(), archive.read("instrument.csv").decode("utf-8-sig")
        fields = {row[0] for row in list(csv.reader(io.StringIO(table)))[1:] if row}
    if len(parts) > 1 or not fields <= {f"{_PREFIXES[test]}_{name}" for name in _fields(test)}:
        raise would_be_lost(path, "is not an instrument as cogdraw wrote it")


def _cells(drawing: Drawing) -> dict[str, Cell]:
    found, columns, test = drawing.finals, drawing.columns, drawing.test
    sources = {final.source for final in found.values()}
    unscorable = drawing.state == "rated" and all(final.score is None for final in found.values())
    code, _, complete = (
        _REPLACED if drawing.replaced_by else _UNSCORABLE if unscorable else _STATES[drawing.state]
    )
    if complete == 2 and not sources <= {"human", "settled"}:  # A person has seen only some of the scales.
        complete = 0 if "unreviewed" in sources else 1
    # Measures are data only if the machine was sure, or a person agreed with what it saw.
    judged = found.get(_MEASURES_NEED.get(test, ""))
    trusted = (
        judged is not None
        and judged.score is not None
        and judged.score == columns.get(_MEASURES_NEED[test], 1)
    )
    values: dict[str, Cell] = {
        "visit": drawing.visit,
        "drawing": drawing.id,
        "status": code,
        "version": f"{columns['version']} {columns['model']}",
    }
    if not drawing.replaced_by:
        values |= {scale: final.score for scale, final in found.items()}
        values |= {name: columns.get(name) for name in _MEASURES[test] if trusted}
    # The status is never blank: REDCap keeps the old value under a blank, so only the status can say that it is stale.
    return {f"{_PREFIXES[test]}_{name}": value for name, value in values.items()} | {
        f"cogdraw_{test}_complete": complete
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
    columns = [
        name
        for one in tests
        for name in (*(f"{_PREFIXES[one]}_{field}" for field in _fields(one)), f"cogdraw_{one}_complete")
    ]
    rows = left_out = 0
    for path in (out, *instruments):
        refuse_to_destroy(path, [study_path])
    if not overwrite:
        name = f"a REDCap import of {' and '.join(tests)} drawings"
        check_table(out, TableKind(name, keys + columns, keys[-2:], ("record_id", "redcap_event_name")))
        for one, path in zip(tests, instruments, strict=True):
            _check_instrument(path, one)
    with ExitStack() as files:
        table = files.enter_context(replacing(out))
        write_csv_row(table, keys + columns)
        for drawing in every_drawing(study, test):
            if drawing.participant is None or (events and drawing.visit is None):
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
            files.enter_context(replacing(path)).write(_instrument(one))
    return Exported(rows, left_out, instruments)
