"""`cogdraw score` and `cogdraw explain`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from cogdraw import batch
from cogdraw.api import scoring_for
from cogdraw.cli import options
from cogdraw.core.errors import UsageError
from cogdraw.core.page import MAX_PAGES
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scoring
from cogdraw.inputs.find import find_inputs
from cogdraw.output import tables, terminal


@dataclass(frozen=True)
class _Outputs:
    out: Path | None = None
    report: Path | None = None
    loops: Path | None = None
    study: Path | None = None
    #: For the study: whose each drawing is.
    participants: Path | None = None
    pattern: str | None = None
    overwrite: bool = False
    #: What the run reads apart from the drawings.
    other_inputs: tuple[Path, ...] = ()
    #: For the study: whether the user stated what was asked, such as the time.
    asked_given: bool = False

    def __post_init__(self) -> None:
        files = [
            path.resolve()
            for path in (self.out, self.loops, self.study, self.participants)
            if path is not None
        ]
        if len(set(files)) < len(files):
            raise UsageError("--out, --loops, --study and --participants each need a file of their own")
        if (self.participants or self.pattern) and (
            self.study is None or (self.participants and self.pattern)
        ):
            raise UsageError("give --participants or --pattern, together with --study")


def _sinks(
    stack: ExitStack, to: _Outputs, scorer: Scoring, files: Sequence[str]
) -> Iterator[Callable[[Result], object]]:
    layout = scorer.layout
    inputs: list[str | Path] = [*files, *to.other_inputs]
    if to.report is not None:
        from cogdraw.output.report import open_report

        yield stack.enter_context(open_report(to.report, layout, to.overwrite))
    if to.out is not None:
        yield stack.enter_context(
            tables.open_table(to.out, tables.scores_table(scorer), inputs, to.overwrite)
        )
    elif to.study is None:
        yield stack.enter_context(terminal.open_stdout(layout))
    if to.loops is not None:
        if not layout.detail_columns:
            raise UsageError(f"--loops is not for the {layout.test} test, which has no loops")
        add = stack.enter_context(
            tables.open_table(to.loops, tables.details_table(scorer), inputs, to.overwrite)
        )
        yield lambda result: [add(loop) for loop in result.details]


def _results(
    stack: ExitStack,
    to: _Outputs,
    scorer: Scoring,
    files: Sequence[str],
    pages: Sequence[int],
    cores: batch.Cores,
) -> Iterator[Result]:
    if to.study is None:
        return batch.run(scorer, files, cores, pictures=to.report is not None, pages=pages, say=terminal.say)
    from cogdraw.study import adding, database, visits

    whose = None
    if to.pattern:
        whose = visits.by_pattern(to.pattern, files, terminal.say)
    elif to.participants:
        whose = visits.by_table(to.participants, files, terminal.say)
    study = stack.enter_context(database.open_study(to.study, create=True))
    run = adding.Run(
        files,
        whose,
        corrects=to.participants is not None,
        asked_given=to.asked_given,
        pages=pages,
        pictures=to.report is not None,
        afresh=to.loops is not None,
    )
    return adding.score_into(study, scorer, [scorer.layout], run, cores, terminal.say)


def _run(
    scorer: Scoring, paths: list[str], to: _Outputs, cores: batch.Cores, pages: Sequence[int] = ()
) -> None:
    found = find_inputs(paths, scorer.layout.takes_pictures)
    statuses: Counter[str] = Counter()
    with ExitStack() as stack:
        # Outputs are opened first, so that a bad path is refused before the work and not after it.
        sinks = list(_sinks(stack, to, scorer, found.files))
        for result in terminal.with_progress(
            _results(stack, to, scorer, found.files, pages, cores), len(found.files)
        ):
            statuses[result.status] += 1
            for sink in sinks:
                sink(result)
    terminal.summarise(
        statuses, found.passed_over, [to.out, to.loops, to.study, to.report and to.report / "index.html"]
    )
    raise typer.Exit(1 if statuses["error"] else 0)


def score(
    test: options.Test,
    paths: options.Paths = None,
    out: Annotated[Path | None, Option(help="The table to write: .csv, .xlsx or .jsonl.")] = None,
    report: Annotated[Path | None, Option(help="A folder for an HTML report with the pictures.")] = None,
    loops: options.Loops = None,
    study: Annotated[Path | None, Option(help="A study file to add to, which is made if it is new.")] = None,
    participants: Annotated[
        Path | None, Option(help="With --study: a table of file, participant and visit.")
    ] = None,
    pattern: Annotated[
        str | None, Option(help="With --study: how files are named, such as {participant}_{visit}.")
    ] = None,
    page: Annotated[
        list[int] | None,
        Option(
            min=1, max=MAX_PAGES, help="Only this page of each file. Repeat it for more.", show_default="all"
        ),
    ] = None,
    model: options.Model = None,
    time: options.Time = None,
    scales: options.Scales = None,
    review_below: options.ReviewBelow = None,
    method: options.Method = None,
    tolerances: options.Tolerances = None,
    jobs: options.Jobs = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Score on this Dask cluster.")] = None,
    timeout: Annotated[float, Option(min=1, help="Seconds after which a page is given up.")] = 60,
    axes: options.Axes = None,
    time_unit: options.TimeUnit = None,
    units_per_mm: options.UnitsPerMm = None,
    rate: options.Rate = None,
    ages: options.Ages = None,
    examples: Annotated[bool, Option("--examples", help="Score the bundled simulated drawings.")] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Score drawings, one row for each page."""
    given = {
        "scales": scales,
        "review_below": review_below,
        "method": method,
        "time": time,
        "tolerances": tolerances,
    }
    given |= options.of_pen(axes, time_unit, units_per_mm, rate, ages)
    scorer = scoring_for(test, model, **given)
    if study is not None:
        from cogdraw.cli.study import with_its_settings

        scorer = with_its_settings(study, scorer, model, given)
    paths = [*(paths or []), *([str(scorer.test.examples)] if examples else [])]
    if not paths:
        raise UsageError("name the files or folders to score, or try --examples")
    _run(
        scorer,
        paths,
        _Outputs(
            out,
            report,
            loops,
            study,
            participants,
            pattern,
            overwrite,
            tuple(filter(None, (ages, tolerances))),
            time is not None,
        ),
        batch.Cores(jobs, scheduler, timeout),
        page or (),
    )


def explain(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, or folders to search to any depth.")
    ],
    model: Annotated[
        list[Path], Option(help="A folder that `cogdraw train` wrote. Repeat it to see several side by side.")
    ],
    out: Annotated[Path, Option(help="A folder for the HTML report.")],
    reference: options.Reference = None,
    label: options.LabelColumn = None,
    time: options.Time = None,
    tolerances: options.Tolerances = None,
    jobs: options.Jobs = None,
    axes: options.Axes = None,
    time_unit: options.TimeUnit = None,
    units_per_mm: options.UnitsPerMm = None,
    rate: options.Rate = None,
    ages: options.Ages = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Show why trained models predict what they do: Score-CAM; DeepSHAP, TSR and CoMTE; or each measure's part."""
    from cogdraw.learning.with_model import explainers

    _run(
        explainers(
            model,
            reference,
            label,
            terminal.say,
            time=time,
            tolerances=tolerances,
            **options.of_pen(axes, time_unit, units_per_mm, rate, ages),
        ),
        paths,
        _Outputs(report=out, overwrite=overwrite),
        batch.Cores(jobs),
    )
