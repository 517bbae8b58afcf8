"""`cogdraw score` and `cogdraw explain`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from cogdraw import batch
from cogdraw.api import inputs_for, scoring_for
from cogdraw.cli import options
from cogdraw.core.errors import UsageError
from cogdraw.core.page import MAX_PAGES
from cogdraw.core.result import Result
from cogdraw.core.scorer import Layout, Scoring
from cogdraw.output import tables, terminal

if TYPE_CHECKING:
    from cogdraw.study.visits import Visits


@dataclass(frozen=True)
class _Outputs:
    out: Path | None = None
    report: Path | None = None
    loops: Path | None = None
    study: Path | None = None
    #: Whose each drawing is.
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
        if self.participants and self.pattern:
            raise UsageError("give --participants or --pattern, not both")

    def layout_of(self, scorer: Scoring) -> Layout:
        """With columns that say whose each row is, if the run is told."""
        layout = scorer.layout
        if not (self.participants or self.pattern):
            return layout
        file, *rest = layout.columns
        return replace(layout, columns=(file, "participant", "visit", *rest))


def _sinks(
    stack: ExitStack, to: _Outputs, scorer: Scoring, files: Sequence[str]
) -> Iterator[Callable[[Result], object]]:
    layout = to.layout_of(scorer)
    inputs: list[str | Path] = [*files, *to.other_inputs]
    if to.report is not None:
        from cogdraw.output.report import open_report

        yield stack.enter_context(open_report(to.report, layout, to.overwrite))
    if to.out is not None:
        kind = replace(tables.scores_table(scorer), columns=layout.columns)
        yield stack.enter_context(tables.open_table(to.out, kind, inputs, to.overwrite))
    elif to.study is None:
        yield stack.enter_context(terminal.open_stdout(layout))
    if to.loops is not None:
        if not layout.detail_columns:
            raise UsageError(f"--loops is not for the {layout.test} test, which has no loops")
        add = stack.enter_context(
            tables.open_table(to.loops, tables.details_table(scorer), inputs, to.overwrite)
        )
        yield lambda result: [add(loop) for loop in result.details]


def _whose(to: _Outputs, files: Sequence[str]) -> "Visits | None":
    if not (to.pattern or to.participants):
        return None
    from cogdraw.study import visits

    if to.participants:
        return visits.by_table(to.participants, files, terminal.say)
    return visits.by_pattern(to.pattern or "", files, terminal.say)


def _owned(result: Result, whose: "Visits") -> Result:
    owner = whose(result.file, result.page)
    return result if owner is None else replace(result, participant=owner.participant, visit=owner.visit)


def _results(
    stack: ExitStack,
    to: _Outputs,
    scorer: Scoring,
    files: Sequence[str],
    whose: "Visits | None",
    pages: Sequence[int],
    cores: batch.Cores,
) -> Iterator[Result]:
    if to.study is None:
        results = batch.run(scorer, files, cores, to.report is not None, pages=pages, say=terminal.say)
        return results if whose is None else (_owned(result, whose) for result in results)
    from cogdraw.study import adding, database

    study = stack.enter_context(database.open_study(to.study, create=True))
    layout = scorer.layout
    run = adding.Run(
        files,
        whose,
        corrects=to.participants is not None,
        asked_given=to.asked_given,
        pages=pages,
        pictures=to.report is not None,
        # A study keeps neither the loops nor all the measures that a whole file's prediction is made from.
        afresh=to.loops is not None or (bool(layout.parts) and "prediction" in layout.columns),
    )
    return adding.score_into(study, scorer, layout.parts or [layout], run, cores, terminal.say)


def _run(
    scorer: Scoring, paths: list[str], to: _Outputs, cores: batch.Cores, pages: Sequence[int] = ()
) -> None:
    found = inputs_for(scorer, paths)
    whose = _whose(to, found.files)
    statuses, of_pages = Counter[str](), Counter[str]()
    notices: list[str] = []

    def counted(results: Iterable[Result]) -> Iterator[Result]:
        """A page that cannot be read fails the run, though the row that gathers it may have scores."""
        for result in results:
            of_pages[result.status] += 1
            yield result

    with ExitStack() as stack:
        # Outputs are opened first, so that a bad path is refused before the work and not after it.
        sinks = list(_sinks(stack, to, scorer, found.files))
        results = _results(stack, to, scorer, found.files, whose, pages, cores)
        for row in scorer.gathered(
            counted(terminal.with_progress(results, len(found.files))), notices.append
        ):
            statuses[row.status] += 1
            for sink in sinks:
                sink(row)
    for notice in notices:
        terminal.say(notice)
    written = [to.out, to.loops, to.study, to.report and to.report / "index.html"]
    terminal.summarise(statuses, found.passed_over, written, "packet" if scorer.layout.parts else "page")
    raise typer.Exit(1 if of_pages["error"] else 0)


def score(
    test: options.TestOrPacket,
    paths: options.Paths = None,
    out: Annotated[Path | None, Option(help="The table to write: .csv, .xlsx or .jsonl.")] = None,
    report: Annotated[Path | None, Option(help="A folder for an HTML report with the pictures.")] = None,
    loops: options.Loops = None,
    study: Annotated[Path | None, Option(help="A study file to add to, which is made if it is new.")] = None,
    participants: Annotated[Path | None, Option(help="A table of file, participant and visit.")] = None,
    pattern: Annotated[str | None, Option(help="How files are named, such as {participant}_{visit}.")] = None,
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
    """Score drawings, one row for each page. With `packet`, find every test and write one row for each file."""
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
            tuple(filter(None, (ages, tolerances, participants))),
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
    """Write a report that shows why a trained model predicts what it does for each drawing."""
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
