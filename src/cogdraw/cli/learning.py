"""`cogdraw evaluate` and `cogdraw train`."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from cogdraw.cli import options
from cogdraw.output.terminal import printable, say

if TYPE_CHECKING:
    from cogdraw.learning.evaluation.review import Review

_METHODS = "ordinal, api-net, transfer or one of the test's own; as NAME or NAME:setting=value,setting=value"


def _settings(given: list[str] | None, **named: str | None) -> list[str]:
    return [
        *(given or []),
        *(f"{name.rstrip('_')}={value}" for name, value in named.items() if value is not None),
    ]


def _classes(only: str | None) -> list[int | str]:
    from cogdraw.learning.labels import parse_label

    return [parse_label(label) for label in only.split(",")] if only else []


def _show(title: str, figures: Mapping[str, Mapping[str, Any]]) -> None:
    print(printable(title))
    for name, figure in figures.items():
        if figure["value"] is not None:
            print(
                f"  {name.replace('_', ' '):<19}{figure['value']:6.3f}  ({figure['low']:.3f} to {figure['high']:.3f})"
            )


def _show_review(review: "Review") -> None:
    def percent(share: float | None) -> str:
        return "-" if share is None else f"{share:.1%}"

    print(f"  {'--review-below':<16}{'to review':>10}{'errors caught':>15}{'wrong in the rest':>19}")
    for row in review.thresholds:
        name = f"{row.review_below or 'no review'}{' (as set)' if row.review_below == review.review_below else ''}"
        print(
            f"  {name:<16}{percent(row.sent_to_review):>10}{percent(row.errors_caught):>15}{percent(row.wrong):>19}"
        )
    print(f"  {'confidence':<16}{'drawings':>10}{'expected right':>15}{'right':>19}")
    for band in review.calibration:
        print(
            f"  {f'{band.start} to {band.end}':<16}{band.drawings:>10}{percent(band.confidence):>15}{percent(band.right):>19}"
        )


def evaluate(
    test: options.Test,
    data: options.Data,
    method: Annotated[
        list[str] | None,
        Option(help=f"built-in, {_METHODS}. Repeat it to compare."),
    ] = None,
    out: Annotated[Path, Option(help="A folder for the report.")] = Path("evaluation"),
    model: options.Model = None,
    label: options.LabelColumn = None,
    group: options.Group = None,
    split_column: options.SplitColumn = None,
    ignore_column: options.IgnoreColumn = None,
    rater: options.Rater = None,
    against: Annotated[
        str | None, Option(help="With --rater: compare this second rater with the first.")
    ] = None,
    scale: options.Scale = None,
    reversed_labels: Annotated[
        bool | None,
        Option(
            "--reversed/--not-reversed",
            help="Whether the labels are on the scale's reversed version.",
            show_default="found out",
        ),
    ] = None,
    review_below: options.ReviewBelow = None,
    merge_up_to: options.MergeUpTo = None,
    only: options.Only = None,
    splits: Annotated[
        str | None,
        Option(
            help="50/25/25, a number of folds such as 5-fold, or loo.", show_default="50/25/25; loo for cnn"
        ),
    ] = None,
    repeats: Annotated[
        int | None, Option(min=1, help="Times to split.", show_default="5 for 50/25/25, else 1")
    ] = None,
    preset: options.Preset = None,
    backbone: options.Backbone = None,
    lambda_: options.Lambda = None,
    epsilon: options.Epsilon = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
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
    """Compare the built-in scorer, a trained model, or methods trained on the same splits, with your labels.

    A setting with several values, such as --lambda 0,0.5,1, is swept.
    """
    from cogdraw.learning.evaluation.evaluate import evaluate

    evaluation = evaluate(
        test,
        data,
        method or (),
        out=out,
        model=model,
        label=label,
        group=group,
        split_column=split_column,
        ignore_columns=ignore_column or (),
        rater=rater,
        against=against,
        reversed_labels=reversed_labels,
        review_below=review_below,
        scale=scale,
        merge_up_to=merge_up_to,
        only=_classes(only),
        splits=splits,
        repeats=repeats,
        settings=_settings(settings, preset=preset, backbone=backbone, lambda_=lambda_, epsilon=epsilon),
        seed=seed,
        jobs=jobs,
        overwrite=overwrite,
        progress=say,
        time=time,
        tolerances=tolerances,
        **options.of_pen(axes, time_unit, units_per_mm, rate, ages),
    )
    for tested in evaluation.tested:
        title = (
            f"{tested.title}, {len(evaluation.samples)} drawings, {tested.review_share:.1%} sent to review"
        )
        _show(title, {name: asdict(estimate) for name, estimate in tested.estimates.items()})
        if tested.review is not None:
            _show_review(tested.review)
        for name, row in tested.supplement.table.items() if tested.supplement else ():
            print(f"  {name}: " + ", ".join(f"{measure} {value:.3f}" for measure, value in row.items()))
    for note in (*evaluation.samples.dataset.shortcuts, *evaluation.notes, f"Wrote {out / 'index.html'}"):
        say(note)
    raise typer.Exit(1 if evaluation.samples.dataset.problems else 0)


def train(
    test: options.Test,
    data: options.Data,
    out: Annotated[Path, Option(help="The model folder to write.")],
    method: Annotated[
        str | None, Option(help=f"{_METHODS}.", show_default="ordinal; kinematics for recordings")
    ] = None,
    label: options.LabelColumn = None,
    group: options.Group = None,
    split_column: options.SplitColumn = None,
    ignore_column: options.IgnoreColumn = None,
    rater: options.Rater = None,
    scale: options.Scale = None,
    merge_up_to: options.MergeUpTo = None,
    only: options.Only = None,
    preset: options.Preset = None,
    backbone: options.Backbone = None,
    lambda_: options.Lambda = None,
    epsilon: options.Epsilon = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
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
    """Train a model on your labels. If it is interrupted, the same command goes on where it stopped."""
    from cogdraw.learning.evaluation.train import train

    manifest = train(
        test,
        data,
        out,
        method,
        label=label,
        group=group,
        split_column=split_column,
        ignore_columns=ignore_column or (),
        rater=rater,
        scale=scale,
        merge_up_to=merge_up_to,
        only=_classes(only),
        settings=_settings(settings, preset=preset, backbone=backbone, lambda_=lambda_, epsilon=epsilon),
        seed=seed,
        jobs=jobs,
        overwrite=overwrite,
        progress=say,
        time=time,
        tolerances=tolerances,
        **options.of_pen(axes, time_unit, units_per_mm, rate, ages),
    )
    _show(
        f"{manifest.method}, {manifest.counts['drawings']} drawings, from {manifest.counts['tested_by']}",
        manifest.figures,
    )
    say(f"Wrote {out}")
    raise typer.Exit(1 if manifest.counts["left_out"] else 0)
