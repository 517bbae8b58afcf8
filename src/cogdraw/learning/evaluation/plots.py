"""The evaluation's plots, as one picture for each scorer or method."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from cogdraw.core.picture import COLOURS
from cogdraw.learning.evaluation.metrics import Outcomes, Roc
from cogdraw.learning.evaluation.review import Review
from cogdraw.output.plotting import plotted

_PALETTE = list(COLOURS.values())
#: More folds than this, as in leave-one-out, are too small for curves of their own.
_MAX_CURVES = 25


def _confusion(axes: Axes, outcomes: Outcomes) -> None:
    counts, names = outcomes.confusion(), [*map(str, outcomes.classes), "none"]
    counts = counts if counts[:, -1].any() else counts[:, :-1]
    shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, f"{count:.0f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(counts.shape[1]), names[: counts.shape[1]])
    axes.set_yticks(range(len(counts)), names[:-1])
    axes.set(title="Confusion matrix", xlabel="Predicted", ylabel="Label")


def _roc(axes: Axes, outcomes: Outcomes) -> None:
    splits = np.unique(outcomes.split)
    folds = [outcomes[outcomes.split == split] for split in splits] if 1 < len(splits) <= _MAX_CURVES else []
    for index, cut in enumerate(np.unique(outcomes.truth)[:-1]):
        colour = _PALETTE[index % len(_PALETTE)]
        for fold in folds:
            if (roc := Roc(fold, cut)).defined:
                axes.plot(*roc.curve(np.ones(len(fold.truth))), color=colour, alpha=0.35, linewidth=0.8)
        roc, weights = Roc(outcomes, cut), np.ones(len(outcomes.truth))
        axes.plot(
            *roc.curve(weights), color=colour, label=f"above {outcomes.classes[cut]}: {roc.area(weights):.3f}"
        )
        axes.legend(loc="lower right", frameon=False)
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.set(
        title="ROC, each fold and all" if folds else "ROC", xlabel="1 - specificity", ylabel="Sensitivity"
    )


def _bias(axes: Axes, outcomes: Outcomes) -> None:
    """A rater gives no confidence, but their scores can still run high or low."""
    given, top = outcomes[outcomes.predicted < len(outcomes.classes)], len(outcomes.classes) - 1
    used, counts = np.unique(given.predicted, return_counts=True)
    means = np.bincount(given.predicted, given.truth)[used] / counts
    axes.plot([0, top], [0, top], ":", color="grey")
    axes.scatter(used, means, s=15 + 250 * counts / counts.sum(), color=_PALETTE[0])
    axes.set_xticks(range(top + 1), map(str, outcomes.classes))
    axes.set_yticks(range(top + 1), map(str, outcomes.classes))
    axes.set(title="Bias (area shows the count)", xlabel="Score given", ylabel="Mean label")


def _calibration(axes: Axes, review: Review) -> None:
    axes.plot([0, 1], [0, 1], ":", color="grey")
    for band in review.calibration:
        axes.plot([band.confidence] * 2, [band.right_low, band.right_high], color=_PALETTE[0], alpha=0.4)
        axes.plot(band.confidence, band.right, "o", color=_PALETTE[0])
    axes.set(title="Calibration, with 95% intervals", xlabel="Confidence", ylabel="Share right")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _errors(axes: Axes, outcomes: Outcomes) -> None:
    # Drawings that are equally doubtful can only go to review together.
    levels = np.unique(-outcomes.confidence, return_inverse=True)[1]
    kept, wrong = np.bincount(levels).cumsum(), np.bincount(levels, ~outcomes.right).cumsum()
    axes.plot(1 - kept / kept[-1], wrong / kept, color=_PALETTE[0], marker="." if len(kept) < 12 else None)
    if (ok := ~outcomes.reviewed).any():
        label = f"below {outcomes.review_below:g}, as set"
        axes.plot(
            1 - ok.mean(),
            1 - outcomes.right[ok].mean(),
            "o",
            color=COLOURS["wrong"],
            label=label,
            clip_on=False,
        )
        axes.legend(frameon=False)
    axes.set(title="Errors against review", xlabel="Sent to review", ylabel="Wrong among the rest")
    axes.set(xlim=(-0.03, 1), ylim=(0, max(0.05, 1.15 * (wrong / kept).max())))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=1))


def plots(outcomes: Outcomes, review: Review | None) -> bytes:
    """A PNG."""
    agreement = [partial(_confusion, outcomes=outcomes), partial(_roc, outcomes=outcomes)]
    if review is None:
        return plotted([*agreement, partial(_bias, outcomes=outcomes)])
    return plotted([*agreement, partial(_calibration, review=review), partial(_errors, outcomes=outcomes)])
