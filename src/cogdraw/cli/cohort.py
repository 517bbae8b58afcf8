"""`cogdraw cohort`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from cogdraw.cli import options
from cogdraw.core.errors import UsageError
from cogdraw.output.terminal import say


def _pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    if bad := [text for text in texts or () if "=" not in text]:
        raise UsageError(f"{option} is written as two words with = between them, and {bad[0]!r} is not")
    return {name: value for name, _, value in (text.partition("=") for text in texts or ())}


def cohort(
    scores: Annotated[Path, Argument(metavar="SCORES", help="A score table, an export or a study.")],
    participants: Annotated[
        Path,
        Option(help="A table of participant, file or visit, visit_date or years, age, sex and education."),
    ],
    out: Annotated[Path, Option(help="A folder for the report and coefficients.csv.")],
    measure: Annotated[
        list[str] | None,
        Option(help="A column to model. Repeat it for more.", show_default="the areas, or the main score"),
    ] = None,
    test: Annotated[str | None, Option(help="In a study or its export: only this test's drawings.")] = None,
    where: Annotated[
        list[str] | None, Option(help="Only the scores with this value in a column, as condition=copy.")
    ] = None,
    column: Annotated[
        list[str] | None, Option(help="Your name for one of the table's columns, as age=AgeAtVisit.")
    ] = None,
    covariate: Annotated[
        list[str] | None, Option(help="A further column of the table to adjust for.")
    ] = None,
    dates: Annotated[
        Literal["dmy", "mdy"] | None, Option(help="Whether the day or the month comes first.")
    ] = None,
    per_visit: Annotated[
        Literal["mean", "first", "last"] | None,
        Option(help="The value for a visit that has several drawings."),
    ] = None,
    uncentred: Annotated[bool, Option("--uncentred", help="Do not centre the covariates.")] = False,
    linear: Annotated[
        bool, Option("--linear", help="Fit the linear model even to a score that is passed or failed.")
    ] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Model how scores change over visits, by age, sex and education."""
    from cogdraw.cohort.analysis import analyse

    analyses = analyse(
        scores,
        participants,
        out,
        measures=measure or (),
        test=test,
        where=_pairs("--where", where),
        columns=_pairs("--column", column),
        covariates=covariate or (),
        dates=dates,
        per_visit=per_visit,
        centred=not uncentred,
        linear=linear,
        overwrite=overwrite,
    )
    for line in analyses.lines():
        say(line)
    say(f"Wrote {out / 'index.html'}")
