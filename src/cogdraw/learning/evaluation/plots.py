"""The evaluation's plots, as one picture for each scorer or method."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes

from cogdraw.core.picture import COLOURS
from cogdraw.learning.evaluation.metrics import Outcomes, Roc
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


def _calibration(axes: Axes, outcomes: Outcomes) -> None:
    given = outcomes[~np.isnan(outcomes.probability)]
    if len(given.truth):
        bins = np.minimum((given.probability * 10).astype(int), 9)
        x, y, top = given.probability, given.right.astype(float), 1
        axes.set(xlabel="Probability of the prediction", ylabel="Share right")
    else:  # A rubric gives no probability, but its scores can still run high or low.
        given = outcomes[outcomes.predicted < len(outcomes.classes)]
        bins, x, y, top = (
            given.predicted,
            given.predicted.astype(float),
            given.truth.astype(float),
            len(outcomes.classes) - 1,
        )
        axes.set_xticks(range(top + 1), map(str, outcomes.classes))
        axes.set_yticks(range(top + 1), map(str, outcomes.classes))
        axes.set(xlabel="Score given", ylabel="Mean label")
    used = np.unique(bins)
    counts = np.bincount(bins)[used]
    means = [np.bincount(bins, values)[used] / counts for values in (x, y)]
    axes.plot([0, top], [0, top], ":", color="grey")
    axes.scatter(means[0], means[1], s=15 + 250 * counts / max(counts.sum(), 1), color=_PALETTE[0])
    axes.set(title="Calibration (area shows the count)")


def _review(axes: Axes, outcomes: Outcomes) -> None:
    # Drawings that are equally doubtful can only go to review together.
    sureness = np.nan_to_num(outcomes.probability) / 2 - outcomes.doubts
    levels = np.unique(-sureness, return_inverse=True)[1]
    kept, right = np.bincount(levels).cumsum(), np.bincount(levels, outcomes.right).cumsum()
    axes.plot(1 - kept / kept[-1], right / kept, color=_PALETTE[0], marker="." if len(kept) < 12 else None)
    if (ok := outcomes.doubts == 0).any():
        axes.plot(1 - ok.mean(), outcomes.right[ok].mean(), "o", color=COLOURS["wrong"], label="as scored")
        axes.legend(loc="lower right", frameon=False)
    axes.set(title="Accuracy of the rest", xlabel="Share sent to review", ylabel="Accuracy", xlim=(-0.03, 1))


def plots(outcomes: Outcomes) -> bytes:
    """A PNG."""
    return plotted([partial(draw, outcomes=outcomes) for draw in (_confusion, _roc, _calibration, _review)])
