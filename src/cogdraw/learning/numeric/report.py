"""The evaluation of a predicted number as files."""

from dataclasses import asdict
from pathlib import Path

from matplotlib.axes import Axes

from cogdraw.core.picture import COLOURS
from cogdraw.core.scorer import Layout
from cogdraw.learning.evaluation.files import about_the_data, write_files
from cogdraw.learning.numeric.evaluation import NumericEvaluation, prediction_rows
from cogdraw.output.plotting import plotted
from cogdraw.output.report import render


def _plots(evaluation: NumericEvaluation) -> bytes:
    guesses, name = evaluation.guesses, evaluation.samples.dataset.label_name
    best, alpha = guesses.predicted[:, 0], min(0.7, 6 / len(guesses.label) ** 0.5)

    def agreement(axes: Axes) -> None:
        axes.scatter(best, guesses.label, s=14, color=COLOURS["outline"], alpha=alpha, linewidths=0)
        axes.plot(*[[guesses.label.min(), guesses.label.max()]] * 2, ":", color="grey")
        axes.set(title="Each time a drawing was tested", xlabel="Predicted", ylabel=name)

    def errors(axes: Axes) -> None:
        axes.ecdf(abs(best - guesses.label), color=COLOURS["outline"], label=evaluation.title)
        axes.ecdf(abs(guesses.baseline - guesses.label), color="grey", label="guessing the mean")
        axes.legend(loc="lower right", frameon=False)
        axes.set(title="How large the errors are", xlabel="Absolute error", ylabel="Share within it")

    return plotted([agreement, errors], across=2)


def write(evaluation: NumericEvaluation, layout: Layout, folder: Path) -> None:
    figures = {name: asdict(estimate) for name, estimate in evaluation.estimates.items()}
    summary = about_the_data(evaluation.samples, layout, evaluation.scheme, evaluation.seed, evaluation.notes)
    summary["methods"] = {evaluation.title: {"drawings": evaluation.guesses.drawings, **figures}}
    page = render(
        "numeric_evaluation.html", layout, summary=summary, evaluation=evaluation, plot=_plots(evaluation)
    )
    write_files(folder, page, summary, prediction_rows(evaluation))
