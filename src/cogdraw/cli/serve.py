"""`cogdraw serve`."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cogdraw.cli import options
from cogdraw.core.errors import UsageError
from cogdraw.output.scratch import scratch_folder
from cogdraw.output.terminal import say

_USUAL = Path("study.cogdraw")


@contextmanager
def _study_to_serve(study: Path | None, examples: bool) -> Iterator[Path]:
    if not examples:
        yield study or _USUAL
        return
    if study is not None:
        raise UsageError(
            f"--examples opens a study of its own, and adds nothing to {study}. Give one or the other"
        )
    from cogdraw.web.examples import fill

    with scratch_folder() as folder:
        fill(path := folder / "examples.cogdraw")
        say(
            "This study of simulated drawings is deleted when cogdraw stops, with anything that you add to it."
        )
        yield path


def serve(
    study: Annotated[
        Path | None,
        Argument(
            metavar="STUDY", help="The study file, which is made if it is new.", show_default=str(_USUAL)
        ),
    ] = None,
    examples: Annotated[
        bool, Option("--examples", help="Open a study of simulated drawings, to try the page with.")
    ] = False,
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
    """Open a study in your browser, where you can add drawings, review them and print reports."""
    from cogdraw.web import server

    tablets = None
    if tablet is not None:
        if certificate is None or key is None:
            raise UsageError(
                "--tablet sends drawings over the network, so it needs TLS. Give --certificate and --key"
            )
        tablets = server.Tablets(tablet, tablet_port, certificate, key)
    with _study_to_serve(study, examples) as path, server.serve(path, port, tablets, tolerances) as running:
        print(running.address, flush=True)
        say(f"Serving {study or path.name} at that address. Press Ctrl+C to stop.")
        if running.tablet_origin:
            say(
                f"Tablets connect to {running.tablet_origin}, by the QR code that the page shows for each visit."
            )
        with server.opened_in_browser(running) if browser else nullcontext(), suppress(KeyboardInterrupt):
            while not threading.Event().wait(1):
                pass
