"""`cogdraw cohort`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cogdraw.cohort import report
from cogdraw.cohort.design import design_of
from cogdraw.cohort.fit import Fit, NoFit
from cogdraw.cohort.linear import fit_linear
from cogdraw.cohort.logistic import fit_logistic
from cogdraw.cohort.observations import Observations, PerVisit, observe, of_test, read_scores, rows_with
from cogdraw.cohort.people import read_people
from cogdraw.cohort.results import Analyses, Analysis
from cogdraw.cohort.usable import default_measures
from cogdraw.cohort.waiting import differences, with_suggestions
from cogdraw.core.errors import UsageError
from cogdraw.output.report import check_replaceable
from cogdraw.tables.cells import DateOrder
from cogdraw.tables.frame import TableLike, paths_among, source_of
from cogdraw.tables.table import column_key


def _fit(seen: Observations, centred: bool) -> Fit | NoFit:
    design = design_of(seen, centred)
    if isinstance(design, NoFit):
        return design
    return fit_linear(seen, design) if seen.pass_mark is None else fit_logistic(seen, design, seen.pass_mark)


def _analysis(seen: Observations, centred: bool) -> Analysis:
    fit, more = _fit(seen, centred), with_suggestions(seen)
    again = _fit(more, centred) if more is not None and isinstance(fit, Fit) else None
    return Analysis(seen, fit, differences(seen), again)


def analyse(
    scores: TableLike,
    participants: TableLike,
    out: str | os.PathLike[str] | None = None,
    *,
    measures: Sequence[str] = (),
    test: str | None = None,
    where: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    covariates: Sequence[str] = (),
    dates: DateOrder | None = None,
    centred: bool = True,
    per_visit: PerVisit | None = None,
    linear: bool = False,
    overwrite: bool = False,
) -> Analyses:
    """Model how scores change over the visits of a cohort, as `cogdraw cohort` does.

    `scores` is a pandas DataFrame or a table of scores, an export or a study. `participants` is a DataFrame or a
    table that gives each visit's participant, date, age, sex and education. A score that is passed or failed gets
    a logistic model, and any other measure gets a linear mixed model.

    - `out` is a folder for the report. Without it, nothing is written. `overwrite` lets the report replace files
      that are not an earlier report of the same kind.
    - `measures` are the columns to model. By default they are each test's usual ones.
    - `test` chooses one test in a study of several, and `where` keeps only the rows with the given values, as in
      `{"condition": "copy"}`.
    - `columns` gives your names for the participants' columns, as in `{"age": "AgeAtVisit"}`, and `covariates`
      names further columns to adjust for.
    - `dates` is `"dmy"` or `"mdy"`, for dates that could be read both ways.
    - `centred=False` leaves the covariates uncentred.
    - `per_visit` is `"mean"`, `"first"` or `"last"`, for a visit that has several drawings.
    - `linear=True` fits the linear model even to a score that is passed or failed.
    """
    of_scores, of_people = source_of(scores, "scores"), source_of(participants, "participants")
    if out is not None:
        inputs = paths_among(of_scores, of_people)
        check_replaceable(
            Path(out), "cohort over visits", {report.COEFFICIENTS: report.TABLE}, inputs, overwrite
        )
    table = rows_with(read_scores(of_scores), where or {})
    people = read_people(
        of_people, columns or {}, [covariates] if isinstance(covariates, str) else covariates, dates
    )
    measures = [measures] if isinstance(measures, str) else measures or default_measures(of_test(table, test))
    seen = [
        observe(table, people, measure, test, per_visit)
        for measure in dict.fromkeys(map(column_key, measures))
    ]
    if not any(len(one.values) for one in seen):
        raise UsageError(
            "every row was left out: "
            + "; ".join(f"{why}: {count}" for why, count in seen[0].left_out.items())
        )
    analyses = Analyses(_analysis(replace(one, pass_mark=None) if linear else one, centred) for one in seen)
    if out is not None:
        # Names alone, since a report should not give away the layout of someone's disk.
        settings = {
            "scores": of_scores.name,
            "participants": of_people.name,
            "centred": centred,
            **(where or {}),
        }
        report.write(analyses, people, Path(out), settings)
    return analyses
