"""What an evaluation adds for the network: the paper's Table 1, and DeepSHAP pooled over the folds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from cogdraw.core.geometry import Floats
from cogdraw.core.picture import COLOURS
from cogdraw.handwriting.learning.explanations.deepshap import deep_shap
from cogdraw.handwriting.learning.familiarity import results_of
from cogdraw.handwriting.learning.network import Network
from cogdraw.handwriting.learning.padding import Padding
from cogdraw.learning.method import Supplement
from cogdraw.learning.samples import Samples

#: Loops differ in length, so their SHAP values are pooled over this many equal parts of each.
_PARTS = 20
_CHANNELS = ("Vx", "Vy")
_EXPLAINED_PER_RECORDING, _BACKGROUND = 8, 16


def _by_part(values: Floats) -> Floats:
    """Sums over equal parts of (time, channels)."""
    running = np.vstack((np.zeros(2), values.cumsum(0)))
    edges = np.linspace(0, len(values), _PARTS + 1)
    return np.diff([np.interp(edges, np.arange(len(running)), channel) for channel in running.T])


def notes_on(network: Network, padding: Padding, train: Samples, test: Samples) -> dict[str, Floats]:
    rng = np.random.default_rng(0)
    loops, others = padding.loops_of(results_of(test)), padding.loops_of(results_of(train))
    background = others.values[others.at_most(4, rng)[:_BACKGROUND]]
    some = loops[loops.at_most(_EXPLAINED_PER_RECORDING, rng)]
    shap = [
        _by_part(deep_shap(network, loop, span, background)[0][slice(*span)])
        for loop, span in zip(some.values, some.spans, strict=True)
    ]
    return {
        "votes": np.column_stack(
            (expit(network.logits(loops.values)), test.targets[loops.owner], test.people[loops.owner])
        ),
        "shap": np.array(shap),
        "shap_classes": test.targets[some.owner].astype(float),
    }


def _rates(said: NDArray[np.bool_], truth: Floats) -> dict[str, float]:
    right = said == truth
    parts = {"accuracy": right, "sensitivity": right[truth == 1], "specificity": right[truth == 0]}
    return {name: float(part.mean()) for name, part in parts.items() if len(part)}


def _plot(shap: Floats, classes: Floats, samples: Samples) -> bytes:
    from cogdraw.output.plotting import Plot, plotted

    def curves(title: str, by_name: dict[str, Floats]) -> Plot:
        def draw(axes: Any) -> None:
            for (name, values), role in zip(by_name.items(), ("outline", "wrong"), strict=True):
                axes.plot((np.arange(_PARTS) + 0.5) * 100 / _PARTS, values, label=name, color=COLOURS[role])
            axes.axhline(0, color="grey", linewidth=0.6)
            axes.set(title=title, xlabel="Time through the loop (%)")
            axes.legend(frameon=False)

        return draw

    plots = [
        curves(
            f"Mean size of SHAP values, {len(shap)} test loops",
            dict(zip(_CHANNELS, np.abs(shap).mean(0), strict=True)),
        )
    ]
    for channel, name in enumerate(_CHANNELS):
        by_class = {
            str(label): shap[classes == index, channel].mean(0) for index, label in enumerate(samples.classes)
        }
        plots.append(curves(f"{name}: mean SHAP value, by the writer's class", by_class))
    return plotted(plots, across=3)


def summarise(notes: Sequence[dict[str, Floats]], samples: Samples) -> Supplement:
    """A person with several recordings votes with the loops of all. A tied hard vote goes by the soft one."""
    votes = np.concatenate(
        [
            np.column_stack((note["votes"], np.full(len(note["votes"]), fold)))
            for fold, note in enumerate(notes)
        ]
    )
    chance, truth = votes[:, 0], votes[:, 1]
    people, voter = np.unique(votes[:, 1:], axis=0, return_inverse=True)
    soft, hard = (np.bincount(voter, values) / np.bincount(voter) for values in (chance, chance > 0.5))
    table = {
        "Per loop": _rates(chance > 0.5, truth),
        "Per person, soft voting": _rates(soft > 0.5, people[:, 0]),
        "Per person, hard voting": _rates(np.where(hard == 0.5, soft, hard) > 0.5, people[:, 0]),
    }
    shap, classes = (np.concatenate([note[name] for note in notes]) for name in ("shap", "shap_classes"))
    pooled = dict(zip(_CHANNELS, np.abs(shap).mean(0).tolist(), strict=True))
    return Supplement(table, {"mean_absolute_shap": pooled}, _plot(shap, classes, samples))
