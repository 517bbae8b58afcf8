"""`cogdraw serve`, `cogdraw export` and `cogdraw remove`."""

import threading
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from cogdraw.api import scoring_for
from cogdraw.cli import options
from cogdraw.core.errors import UsageError
from cogdraw.core.scorer import Scoring
from cogdraw.output.terminal import say
from cogdraw.registry import PACKET

Study = Annotated[Path, Argument(metavar="STUDY", help="The study file.")]


def with_its_settings(study: Path, scoring: Scoring, model: Path | None, given: dict[str, Any]) -> Scoring:
    """The scorer of a run that adds to a study, with the study's own settings for those that were not given."""
    from cogdraw.study import settings
    from cogdraw.study.database import open_study

    if not study.is_file() or not study.stat().st_size:
        return scoring
    with open_study(study) as opened:
        if scoring.test.name != PACKET:
            own = settings.options_for(opened, scoring.test.name, given)
            return scoring_for(scoring.test.name, model, **own)
        from cogdraw.packet.scorer import configured, options_by_test

        unwanted = settings.unwanted(opened)
        wanted = {test: own for test, own in options_by_test(**given).items() if test not in unwanted}
        packet = configured({test: settings.options_for(opened, test, own) for test, own in wanted.items()})
    if model is None:
        return packet
    from cogdraw.learning.with_model import models_beside

    return models_beside(packet, [model])


def serve(
    study: Annotated[
        Path, Argument(metavar="STUDY", help="The study file, which is made if it is new.")
    ] = Path("study.cogdraw"),
    port: Annotated[int, Option(min=0, max=65535, help="On this computer. 0 is any free one.")] = 8642,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    tablet: Annotated[
        str | None,
        Option(
            metavar="HOST", help="Also serve the drawing page to tablets, at this computer's name or address."
        ),
    ] = None,
    tablet_port: Annotated[int, Option(min=0, max=65535)] = 8643,
    certificate: Annotated[Path | None, Option(help="With --tablet: the TLS certificate.")] = None,
    key: Annotated[Path | None, Option(help="With --tablet: its private key.")] = None,
    tolerances: options.Tolerances = None,
) -> None:
    """Open the page: upload or draw, review, correct, print and export."""
    from cogdraw.web import server

    tablets = None
    if tablet is not None:
        if certificate is None or key is None:
            raise UsageError(
                "--tablet sends drawings over the network, so it needs TLS. Give --certificate and --key"
            )
        tablets = server.Tablets(tablet, tablet_port, certificate, key)
    with server.serve(study, port, tablets, tolerances) as running:
        print(running.address, flush=True)
        say(f"Serving {study} at that address. Press Ctrl+C to stop.")
        if running.tablet_origin:
            say(
                f"Tablets connect to {running.tablet_origin}, by the QR code that the page shows for each visit."
            )
        with server.opened_in_browser(running) if browser else nullcontext(), suppress(KeyboardInterrupt):
            while not threading.Event().wait(1):
                pass


def export(
    study: Study,
    out: Annotated[Path, Option(help="The table to write: .csv, .xlsx or .jsonl.")],
    test: Annotated[str | None, Option(help="Only this test's drawings.")] = None,
    redcap: Annotated[
        bool, Option("--redcap", help="Write a REDCap import file, and an instrument for each test.")
    ] = False,
    record_field: Annotated[str, Option(help="REDCap: the project's first field.")] = "record_id",
    events: Annotated[
        bool, Option("--events", help="REDCap: visits are the unique names of events.")
    ] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a study's drawings with their final scores."""
    from cogdraw.study.database import open_study
    from cogdraw.study.exports.redcap import export_redcap
    from cogdraw.study.exports.table import export_table

    with open_study(study, reading=True) as opened:
        if not redcap:
            say(f"Wrote {export_table(opened, study, out, test, overwrite):,} rows to {out}")
            return
        done = export_redcap(opened, study, out, test, record_field, events, overwrite)
    say(f"Wrote {done.rows:,} rows to {out}")
    for instrument in done.instruments:
        say(f"Wrote {instrument}. Add it once in the Online Designer, and make it a repeating instrument.")
    if done.left_out:
        say(f"Left out, having no participant{' or no visit' * events}: {done.left_out:,}")
        raise typer.Exit(1)


def remove(
    study: Study,
    participant: Annotated[
        str | None, Option(help="All the drawings of the one with this identifier.")
    ] = None,
    drawing: Annotated[
        int | None, Option(min=1, max=2**62, help="One drawing, by its number in an export.")
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Remove a participant or a drawing from a study, with all their scores and ratings."""
    from cogdraw.study import removal
    from cogdraw.study.database import open_study

    if (participant is None) == (drawing is None):
        raise UsageError("give either --participant or --drawing")
    with open_study(study) as opened:
        if not yes:
            what = f"drawing {drawing}" if participant is None else repr(participant)
            typer.confirm(f"Remove {what} for good?", abort=True, err=True)
        if drawing is not None:
            removal.remove_drawing(opened, drawing)
        count = 1 if participant is None else removal.remove_participant(opened, participant)
    say(f"Removed {count} drawing{'s' * (count != 1)}. Files and earlier exports are not touched.")
