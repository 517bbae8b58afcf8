"""`cogdraw evaluate` and `cogdraw train`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from cogdraw.cli import options
from cogdraw.core.summary import Summarised
from cogdraw.output.terminal import printable, say

_METHODS = "ordinal, ridge (for a number), api-net, transfer or one of the test's own; as NAME or NAME:setting=value,setting=value"


def _settings(given: list[str] | None, **named: str | None) -> list[str]:
    return [
        *(given or []),
        *(f"{name.rstrip('_')}={value}" for name, value in named.items() if value is not None),
    ]


def _classes(only: str | None) -> list[int | str]:
    from cogdraw.learning.labels import parse_label

    return [parse_label(label) for label in only.split(",")] if only else []


def _show(summary: Summarised) -> None:
    for line in summary.lines():
        print(printable(line))


def evaluate(
    test: options.TestOrPacket,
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
            help="50/25/25, a number of folds such as 5-fold, or loo.",
            show_default="50/25/25; loo for cnn; 5-fold for ridge",
        ),
    ] = None,
    repeats: Annotated[
        int | None, Option(min=1, help="Times to split.", show_default="5 for 50/25/25 and for ridge, else 1")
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
    _show(evaluation)
    say(f"Wrote {out / 'index.html'}")
    raise typer.Exit(1 if evaluation.samples.dataset.problems else 0)


def train(
    test: options.TestOrPacket,
    data: options.Data,
    out: Annotated[Path, Option(help="The model folder to write.")],
    method: Annotated[
        str | None,
        Option(help=f"{_METHODS}.", show_default="ordinal; kinematics for recordings; ridge for a number"),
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
    _show(manifest)
    say(f"Wrote {out}")
    raise typer.Exit(1 if manifest.counts["left_out"] else 0)
