"""The command line."""

import atexit
import gc
import signal
import sys
from typing import Annotated

import typer

from cogdraw.cli import cohort, examples, export, learning, scoring, serve, study
from cogdraw.core.errors import CogdrawError
from cogdraw.output import terminal
from cogdraw.output.scratch import clear_abandoned
from cogdraw.version import __version__

# A traceback's local variables would show patients' file names and pixels.
app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    scoring.score,
    learning.evaluate,
    learning.train,
    scoring.explain,
    serve.serve,
    export.export,
    study.settings,
    study.remove,
    cohort.cohort,
    examples.examples,
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"cogdraw {__version__}")
        raise typer.Exit


@app.callback()
def cogdraw(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Score the drawing tests of dementia screening, offline, with the evidence drawn on the picture.

    Exit status: 0 every input was read, 1 some could not be (the rest are written), 2 wrong usage.
    """


def main() -> None:
    # Searching the libraries' objects for garbage, above all on the way out, took a sixth of a first score's time.
    gc.freeze()
    atexit.register(gc.freeze)
    # A run that a scheduler or a shutdown stops still removes its unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    clear_abandoned()
    try:
        with terminal.checked_stdout():
            app()
    except CogdrawError as error:
        terminal.say(f"cogdraw: {error}")
        sys.exit(2)
