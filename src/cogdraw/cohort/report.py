"""The cohort's report and its table of coefficients."""

import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy import stats

from cogdraw.cohort import plots
from cogdraw.cohort.fit import Fit
from cogdraw.cohort.people import People
from cogdraw.cohort.results import COLUMNS, Analysis, coefficient_rows
from cogdraw.core.geometry import Floats
from cogdraw.core.scorer import Layout
from cogdraw.output.atomic import replacing
from cogdraw.output.earlier import TableKind
from cogdraw.output.report import render, significant
from cogdraw.output.tables import write_csv_row

PAGE, COEFFICIENTS = "index.html", "coefficients.csv"
TABLE = TableKind("a table of coefficients", COLUMNS, ("measure", "term", "estimate", "ci_low"))
_MODELS = {"linear": "linear mixed, REML", "logistic": "logistic, GEE"}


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


def write(analyses: Sequence[Analysis], people: People, folder: Path, settings: dict[str, object]) -> None:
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
        Layout(
            "cohort",
            " and ".join(sorted({_MODELS[fit.model] for fit in fits if fit})) or "none",
            (),
            (),
            {},
            settings,
        ),
        baseline=_baseline_table(analyses, people),
        correlations=correlations,
        scatter=plots.scatter(pairs) if pairs else None,
        sections=list(zip(analyses, fits, pictures, strict=True)),
        meanings=people.meanings,
        exp=np.exp,
    )
    with ExitStack() as files:
        files.enter_context(replacing(folder / PAGE)).write(page)
        table = files.enter_context(replacing(folder / COEFFICIENTS))
        write_csv_row(table, TABLE.columns)
        for row in coefficient_rows(analyses):
            write_csv_row(table, row.values())
