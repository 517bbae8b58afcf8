"""The command line."""

import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from cogdraw import batch, registry
from cogdraw.errors import CogdrawError, UsageError
from cogdraw.inputs.find import find_inputs
from cogdraw.output import tables, terminal
from cogdraw.version import __version__

# A traceback's local variables would show patients' file names and pixels.
app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"cogdraw {__version__}")
        raise typer.Exit


@app.callback()
def cogdraw(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Score the drawing tests of dementia screening, offline, with the evidence drawn on the picture."""


@app.command()
def score(
    test: Annotated[str, typer.Argument(metavar="TEST", help=f"One of: {', '.join(registry.TESTS)}.")],
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH...", help="Files, or folders to search to any depth.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The table to write: .csv, .xlsx or .jsonl.")] = None,
    report: Annotated[
        Path | None, typer.Option(help="A folder for an HTML report with the pictures.")
    ] = None,
    time: Annotated[str | None, typer.Option(help="Clock: the time asked for.", show_default="11:10")] = None,
    method: Annotated[
        str | None,
        typer.Option(help="Pentagons: detector, or qip for the published areas.", show_default="detector"),
    ] = None,
    tolerances: Annotated[Path | None, typer.Option(help="A TOML file of your site's tolerances.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Cores to use.", show_default="all")] = None,
    examples: Annotated[
        bool, typer.Option("--examples", help="Score the bundled simulated drawings.")
    ] = False,
) -> None:
    """Score drawings, one row for each page.

    Exit status: 0 every input was read, 1 some could not be (the rest are written), 2 wrong usage.
    """
    scorer = registry.scorer_for(test, time=time, method=method, tolerances=tolerances)
    paths = [*(paths or []), *([str(registry.examples_of(test))] if examples else [])]
    if not paths:
        raise UsageError("name the files or folders to score, or try --examples")
    found = find_inputs(paths)
    statuses: Counter[str] = Counter()
    # Outputs are opened first, so that a bad path is refused before the work and not after it.
    with ExitStack() as stack:
        sinks = []
        if report is not None:
            from cogdraw.output.report import open_report

            sinks.append(stack.enter_context(open_report(report, scorer)))
        table = terminal.open_stdout(scorer) if out is None else tables.open_table(out, scorer, found.files)
        sinks.append(stack.enter_context(table))
        results = batch.run(scorer, found.files, jobs, pictures=report is not None)
        for result in terminal.with_progress(results, len(found.files)):
            statuses[result.status] += 1
            for sink in sinks:
                sink(result)
    terminal.summarise(statuses, found.passed_over, [out, report and report / "index.html"])
    raise typer.Exit(1 if statuses["error"] else 0)


def main() -> None:
    try:
        app()
    except CogdrawError as error:
        terminal.say(f"cogdraw: {error}")
        sys.exit(2)
