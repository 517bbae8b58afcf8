"""`cogdraw export`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from cogdraw.cli import options
from cogdraw.cli.study import Study
from cogdraw.core.errors import UsageError
from cogdraw.output.terminal import say

_REDCAP = "REDCap"


def export(
    study: Study,
    out: Annotated[
        Path | None, Option(help="The table to write: .csv, .xlsx, .jsonl, .sav (SPSS) or .dta (Stata).")
    ] = None,
    test: Annotated[str | None, Option(help="Only this test's drawings.")] = None,
    by_visit: Annotated[
        bool, Option("--by-visit", help="One row for each participant and visit, and not for each drawing.")
    ] = False,
    measures: Annotated[bool, Option("--measures", help="With --by-visit: the main measures too.")] = False,
    fields: Annotated[
        Path | None, Option(help="With --by-visit: a table of column and field, which gives your own names.")
    ] = None,
    codebook: Annotated[Path | None, Option(help="A table to write that explains each column.")] = None,
    originals: Annotated[
        Path | None, Option(help="A new folder for the study's pictures and recordings.")
    ] = None,
    participant: Annotated[str | None, Option(help="With --originals: only this participant's.")] = None,
    redcap: Annotated[
        bool, Option("--redcap", help="Write an import file, and its instruments.", rich_help_panel=_REDCAP)
    ] = False,
    record_field: Annotated[
        str, Option(help="The project's first field.", rich_help_panel=_REDCAP)
    ] = "record_id",
    events: Annotated[
        bool, Option("--events", help="Visits are the unique names of events.", rich_help_panel=_REDCAP)
    ] = False,
    event: Annotated[
        list[str] | None,
        Option(
            metavar="VISIT=EVENT", help="The event of a visit. Repeat it for more.", rich_help_panel=_REDCAP
        ),
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a study's final scores, a codebook for them, or its pictures and recordings."""
    from cogdraw.study.database import open_study
    from cogdraw.study.exports import export as tables
    from cogdraw.study.exports.originals import write_originals
    from cogdraw.study.exports.redcap import Project, event_names

    if not (out or codebook or originals):
        raise UsageError("say what to write, with --out, --codebook or --originals")
    if participant is not None and (out or not originals):
        raise UsageError("--participant is only for --originals. A table has every participant")
    if event and not redcap:
        raise UsageError("--event is only for --redcap")
    project = Project(record_field, events or bool(event), event_names(event or ())) if redcap else None
    shape, done = tables.Shape(test, by_visit, measures, fields, project), tables.Exported()
    with open_study(study, reading=True) as opened:
        if out or codebook:
            done = tables.export(opened, study, shape, out, codebook, overwrite)
        if out:
            say(f"Wrote {done.rows:,} row{'s' * (done.rows != 1)} to {out}")
        if codebook:
            say(f"Wrote the codebook to {codebook}")
        if originals:
            say(
                f"Wrote {write_originals(opened, originals, participant):,} pictures and recordings to {originals}"
            )
    for instrument in done.instruments:
        repeating = "" if by_visit else ", and make it a repeating instrument"
        say(f"Wrote {instrument}. Add it once in the Online Designer{repeating}.")
    for sentence in done.left_out:
        say(sentence)
    if done.left_out:
        raise typer.Exit(1)
