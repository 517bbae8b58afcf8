"""The cohort report's plots."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy import stats

from cogdraw.cohort.fit import Fit
from cogdraw.cohort.observations import Observations
from cogdraw.core.geometry import Floats
from cogdraw.core.picture import COLOURS
from cogdraw.output.plotting import Plot, plotted

_INK = COLOURS["outline"]
#: More lines than this are a solid block, so a sample is drawn.
_MAX_LINES = 300


def _dots(axes: Axes, x: Floats, y: Floats) -> None:
    axes.scatter(x, y, s=10, color=_INK, alpha=min(0.7, 12 / len(x) ** 0.5 + 0.03), linewidths=0)


def _tertiles(axes: Axes, seen: Observations) -> None:
    ages, values = seen.covariates["age"][seen.baseline], seen.values[seen.baseline]
    low, high = np.quantile(ages, [1 / 3, 2 / 3])
    groups = [values[np.digitize(ages, [low, high]) == third] for third in range(3)]
    names = (f"under {low:.1f}", f"to {high:.1f}", f"from {high:.1f}")
    axes.boxplot(
        groups, tick_labels=[f"{name}\n({len(group)})" for name, group in zip(names, groups, strict=True)]
    )
    axes.set(title="At baseline, by age tertile", ylabel=seen.measure)


def _spaghetti(axes: Axes, seen: Observations) -> None:
    names, people = np.unique(seen.participants, return_inverse=True)
    points = np.column_stack((seen.covariates["age"] + seen.lag, seen.values))
    shown = np.random.default_rng(0).permutation(len(names))[:_MAX_LINES]
    lines = [own[np.argsort(own[:, 0])] for own in (points[people == person] for person in shown)]
    axes.add_collection(LineCollection(lines, colors=_INK, alpha=0.35, linewidths=0.8))
    axes.autoscale()
    axes.set(title=f"{len(shown)} people over their visits", xlabel="Age at the visit")


def _residuals(axes: Axes, fit: Fit) -> None:
    _dots(axes, fit.fitted, fit.residuals)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(title="Residuals: even about 0?", xlabel="Fitted", ylabel="Residual")


def _normality(axes: Axes, fit: Fit) -> None:
    (expected, found), (slope, intercept, _) = stats.probplot(fit.residuals)
    _dots(axes, expected, found)
    axes.axline((0, intercept), slope=slope, color="grey", linewidth=0.8)
    axes.set(title="Residuals: normal?", xlabel="Normal quantile")


def _passing(axes: Axes, seen: Observations, fit: Fit | None, across: Floats, name: str) -> None:
    """In fifths of `across`, or as many as it has values."""
    band = np.digitize(across, np.unique(np.quantile(across, [0.2, 0.4, 0.6, 0.8])), right=True)
    bands = [band == one for one in np.unique(band)]
    places, shares = (
        [values[one].mean() for one in bands] for values in (across, seen.values / seen.values.max(initial=1))
    )
    axes.plot(places, shares, "o", color=_INK, label="observed (number of drawings)")
    for place, share, one in zip(places, shares, bands, strict=True):
        axes.annotate(str(one.sum()), (place, share), xytext=(0, 6), textcoords="offset points", ha="center")
    if fit is not None:
        axes.plot(places, [fit.fitted[one].mean() for one in bands], color="grey", label="model")
    axes.legend(frameon=False, loc="best")
    axes.set(title=f"Share passing, by {name}", ylim=(0, 1.1), xlabel=name.capitalize())


def of_measure(seen: Observations, fit: Fit | None) -> bytes:
    if seen.pass_mark is not None:
        across = {"age at baseline": seen.covariates["age"], "years since baseline": seen.lag}
        return plotted(
            [partial(_passing, seen=seen, fit=fit, across=x, name=name) for name, x in across.items()], 2
        )
    plots: list[Plot] = [lambda axes: _tertiles(axes, seen), lambda axes: _spaghetti(axes, seen)]
    if fit is not None:
        plots += [lambda axes: _residuals(axes, fit), lambda axes: _normality(axes, fit)]
    return plotted(plots)


def scatter(pairs: Sequence[tuple[str, str, Floats, Floats]]) -> bytes:
    def plot(across: str, up: str, x: Floats, y: Floats) -> Plot:
        def draw(axes: Axes) -> None:
            _dots(axes, x, y)
            axes.set(xlabel=across, ylabel=up)

        return draw

    return plotted([plot(*pair) for pair in pairs])
