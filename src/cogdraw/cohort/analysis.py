"""`cogdraw cohort`."""

import os
import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import astuple, dataclass, fields
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy import stats

from cogdraw.cohort import plots
from cogdraw.cohort.model import Coefficient, Fit, NoFit, fit_model
from cogdraw.cohort.observations import (
    Observations,
    PerVisit,
    observe,
    of_test,
    read_scores,
    rows_with,
)
from cogdraw.cohort.people import People, read_people
from cogdraw.cohort.usable import default_measures
from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Floats
from cogdraw.core.scorer import Layout
from cogdraw.output.atomic import replacing
from cogdraw.output.earlier import TableKind
from cogdraw.output.report import check_replaceable, render, significant
from cogdraw.output.tables import write_csv_row
from cogdraw.tables.cells import DateOrder
from cogdraw.tables.table import column_key

PAGE, COEFFICIENTS = "index.html", "coefficients.csv"
_TABLE = TableKind(
    "a table of coefficients",
    [field.name for field in fields(Coefficient)],
    ("measure", "term", "estimate", "ci_low"),
)


@dataclass(frozen=True)
class Analysis:
    observations: Observations
    fit: Fit | NoFit


def _described(values: Floats) -> str:
    figures = values.mean(), values.std(ddof=min(1, len(values) - 1)), values.min(), values.max()
    return "{} (SD {}), {} to {}".format(*map(significant, figures))


def _baseline_table(analyses: Sequence[Analysis], people: People) -> dict[str, str]:
    seen = max((analysis.observations for analysis in analyses), key=lambda one: len(one.values))
    _, person, visits = np.unique(seen.participants, return_inverse=True, return_counts=True)
    followed = np.zeros(len(visits))
    np.maximum.at(followed, person, seen.lag)
    table = {"Participants": str(len(visits)), "Drawings": str(len(seen.values))}
    table |= {"Drawings a person": _described(visits.astype(float)), "Years followed": _described(followed)}
    for term, values in ((term, values[seen.baseline]) for term, values in seen.covariates.items()):
        share = f"{values.sum():.0f} ({values.mean():.1%}) {people.meanings.get(term, '').partition(',')[0]}"
        table[term] = share if term in people.meanings else _described(values)
    measured = (analysis.observations for analysis in analyses if len(analysis.observations.values))
    return table | {
        one.measure: f"{_described(one.values[one.baseline])}; {len(one.baseline)} people" for one in measured
    }


def _pairs(analyses: Sequence[Analysis]) -> list[tuple[str, str, Floats, Floats]]:
    """Each two measures at baseline, in the people who have both. A lone measure is set against age and education."""
    columns = {}
    for seen in (analysis.observations for analysis in analyses if len(analysis.observations.values)):
        names = [seen.participants[index] for index in seen.baseline]
        others = {term: seen.covariates[term] for term in ("age", "education")} if len(analyses) == 1 else {}
        for name, values in {**others, seen.measure: seen.values}.items():
            columns[name] = dict(zip(names, values[seen.baseline], strict=True))
    pairs = []
    for (across, x), (up, y) in combinations(columns.items(), 2):
        if len(both := sorted(x.keys() & y.keys())) > 2 and up != "education":
            pairs.append(
                (across, up, np.array([x[name] for name in both]), np.array([y[name] for name in both]))
            )
    return pairs


def _write(analyses: Sequence[Analysis], people: People, folder: Path, settings: dict[str, object]) -> None:
    pairs = _pairs(analyses)
    with warnings.catch_warnings(
        action="ignore"
    ):  # A constant measure has no correlation, which the report shows.
        correlations = [(across, up, len(x), *stats.spearmanr(x, y)) for across, up, x, y in pairs]
    fits = [analysis.fit if isinstance(analysis.fit, Fit) else None for analysis in analyses]
    pictures = [
        plots.of_measure(a.observations, fit) if len(a.observations.values) else None
        for a, fit in zip(analyses, fits, strict=True)
    ]
    page = render(
        "cohort.html",
        Layout("cohort", "linear mixed, REML", (), (), {}, settings),
        baseline=_baseline_table(analyses, people),
        correlations=correlations,
        scatter=plots.scatter(pairs) if pairs else None,
        sections=list(zip(analyses, fits, pictures, strict=True)),
        meanings=people.meanings,
    )
    with ExitStack() as files:
        files.enter_context(replacing(folder / PAGE)).write(page)
        table = files.enter_context(replacing(folder / COEFFICIENTS))
        write_csv_row(table, _TABLE.columns)
        for coefficient in (coefficient for fit in fits if fit for coefficient in fit.coefficients):
            write_csv_row(table, astuple(coefficient))


def analyse(
    scores: str | os.PathLike[str],
    participants: str | os.PathLike[str],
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
    overwrite: bool = False,
) -> list[Analysis]:
    """Model each measure over the visits, and write the report to the folder `out` if one is given."""
    if out is not None:
        check_replaceable(
            Path(out),
            "cohort over visits",
            {COEFFICIENTS: _TABLE},
            [Path(scores), Path(participants)],
            overwrite,
        )
    table, people = (
        rows_with(read_scores(Path(scores)), where or {}),
        read_people(Path(participants), columns or {}, covariates, dates),
    )
    seen = [
        observe(table, people, measure, test, per_visit)
        for measure in dict.fromkeys(map(column_key, measures or default_measures(of_test(table, test))))
    ]
    if not any(len(one.values) for one in seen):
        raise UsageError(
            "every row was left out: "
            + "; ".join(f"{why}: {count}" for why, count in seen[0].left_out.items())
        )
    analyses = [Analysis(one, fit_model(one, centred)) for one in seen]
    if out is not None:
        settings = {
            "scores": Path(scores).name,
            "participants": Path(participants).name,
            "centred": centred,
            **(where or {}),
        }
        _write(analyses, people, Path(out), settings)
    return analyses
