"""`cogdraw score` and `cogdraw explain`."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from cogdraw import batch, registry
from cogdraw.api import reader_for
from cogdraw.cli import options
from cogdraw.errors import UsageError
from cogdraw.inputs.find import find_inputs
from cogdraw.output import tables, terminal
from cogdraw.result import Result
from cogdraw.scorer import Reader


def _run(
    reader: Reader,
    paths: list[str],
    out: Path | None,
    report: Path | None,
    jobs: int | None,
    loops: Path | None = None,
) -> None:
    layout = reader.layout
    if loops is not None and (not layout.detail_columns or loops.resolve() == (out and out.resolve())):
        raise UsageError("--loops is for the handwriting test, and needs a file of its own")
    found = find_inputs(paths, layout.takes_pictures)
    statuses: Counter[str] = Counter()
    # Outputs are opened first, so that a bad path is refused before the work and not after it.
    with ExitStack() as stack:
        sinks: list[Callable[[Result], object]] = []
        if report is not None:
            from cogdraw.output.report import open_report

            sinks.append(stack.enter_context(open_report(report, layout)))
        table = (
            terminal.open_stdout(layout)
            if out is None
            else tables.open_table(out, layout.columns, found.files)
        )
        sinks.append(stack.enter_context(table))
        if loops is not None:
            add = stack.enter_context(tables.open_table(loops, layout.detail_columns, found.files))
            sinks.append(lambda result: [add(loop) for loop in result.details])
        results = batch.run(reader, found.files, jobs, pictures=report is not None)
        for result in terminal.with_progress(results, len(found.files)):
            statuses[result.status] += 1
            for sink in sinks:
                sink(result)
    terminal.summarise(statuses, found.passed_over, [out, loops, report and report / "index.html"])
    raise typer.Exit(1 if statuses["error"] else 0)


def score(
    test: options.Test,
    paths: options.Paths = None,
    out: Annotated[Path | None, Option(help="The table to write: .csv, .xlsx or .jsonl.")] = None,
    report: Annotated[Path | None, Option(help="A folder for an HTML report with the pictures.")] = None,
    loops: Annotated[
        Path | None, Option(help="Handwriting: a second table, with a row for each loop.")
    ] = None,
    model: options.Model = None,
    time: options.Time = None,
    method: Annotated[
        str | None,
        Option(help="Pentagons: detector, or qip for the published areas.", show_default="detector"),
    ] = None,
    tolerances: options.Tolerances = None,
    jobs: options.Jobs = None,
    axes: options.Axes = None,
    time_unit: options.TimeUnit = None,
    units_per_mm: options.UnitsPerMm = None,
    rate: options.Rate = None,
    examples: Annotated[bool, Option("--examples", help="Score the bundled simulated drawings.")] = False,
) -> None:
    """Score drawings, one row for each page."""
    reader = reader_for(test, model, method=method, **options.of_the_scorer(locals()))
    paths = [*(paths or []), *([str(registry.examples_of(test))] if examples else [])]
    if not paths:
        raise UsageError("name the files or folders to score, or try --examples")
    _run(reader, paths, out, report, jobs, loops)


def explain(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, or folders to search to any depth.")
    ],
    model: Annotated[
        list[Path], Option(help="A folder that `cogdraw train` wrote. Repeat it to see several side by side.")
    ],
    out: Annotated[Path, Option(help="A folder for the HTML report.")],
    reference: Annotated[
        Path | None, Option(metavar="DATA", help="Handwriting network: labelled recordings to compare with.")
    ] = None,
    label: options.LabelColumn = None,
    time: options.Time = None,
    tolerances: options.Tolerances = None,
    jobs: options.Jobs = None,
    axes: options.Axes = None,
    time_unit: options.TimeUnit = None,
    units_per_mm: options.UnitsPerMm = None,
    rate: options.Rate = None,
) -> None:
    """Show why trained models predict what they do: Score-CAM; DeepSHAP, TSR and CoMTE; or each measure's part."""
    from cogdraw.learning.with_model import explainers

    _run(
        explainers(model, reference, label, terminal.say, **options.of_the_scorer(locals())),
        paths,
        None,
        out,
        jobs,
    )
