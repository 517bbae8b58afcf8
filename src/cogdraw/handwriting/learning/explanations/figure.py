"""Each explanation drawn on the loop, beside its Vx and Vy, as in the paper's Figure 6."""

from collections.abc import Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure
from PIL import Image

from cogdraw.core.geometry import Floats
from cogdraw.core.picture import COLOURS, Illustration
from cogdraw.handwriting.learning.explanations.comte import THRESHOLD
from cogdraw.handwriting.learning.explanations.loop import ExplainedLoop
from cogdraw.handwriting.reading.motion import RATE_HZ
from cogdraw.learning.dataset import Label
from cogdraw.output.plotting import STYLE

_CHANNELS = ("Vx", "Vy")


def _on_loop(
    axes: Axes, loop: ExplainedLoop, title: str, values: Floats, colours: str, low: float, high: float
) -> None:
    shown = values[slice(*loop.span)]
    order = np.argsort(np.abs(shown))
    axes.plot(loop.path.real, loop.path.imag, color="0.55", linewidth=0.7, zorder=1)
    axes.scatter(
        loop.path.real[order],
        loop.path.imag[order],
        16,
        shown[order],
        cmap=colours,
        vmin=low,
        vmax=high,
        linewidths=0,
    )
    axes.plot(loop.path.real[0], loop.path.imag[0], "k>", markersize=4)
    axes.set_aspect("equal", "datalim")
    axes.set_title(title)
    axes.set_axis_off()


def _row(row: SubFigure, loop: ExplainedLoop, classes: Sequence[Label]) -> None:
    said, changed = int(loop.probability > 0.5), loop.counterfactual
    if changed is None:
        outcome = f"CoMTE found no counterfactual that reaches {THRESHOLD:.0%}"
    else:
        swapped = " and ".join(name for name, was in zip(_CHANNELS, changed.swapped, strict=True) if was)
        outcome = f"With another loop's {swapped}: {classes[1 - said]} ({changed.probability:.0%})"
    sure = max(loop.probability, 1 - loop.probability)
    key = f"SHAP: red is towards {classes[1]}, blue towards {classes[0]}"
    row.suptitle(f"Loop {loop.loop}: {classes[said]} ({sure:.0%}). {outcome}. {key}", x=0.005, ha="left")
    seconds, limit = (
        (np.arange(len(loop.values)) - loop.span[0]) / RATE_HZ,
        float(np.abs(loop.shap).max()) or 1,
    )
    for channel, (curve, shap, tsr, comte) in enumerate(
        row.subplots(1, 8, width_ratios=[2.4, 1, 1, 1] * 2).reshape(2, 4)
    ):
        name = _CHANNELS[channel]
        curve.plot(seconds, loop.values[:, channel], color=COLOURS["outline"], label="original")
        if changed is not None and changed.swapped[channel]:
            curve.plot(seconds, changed.values[:, channel], color=COLOURS["part"], label="counterfactual")
            curve.legend(frameon=False, fontsize=7)
        curve.set(title=name, xlabel="s")
        _on_loop(shap, loop, f"SHAP {name}", loop.shap[:, channel], "coolwarm", -limit, limit)
        _on_loop(tsr, loop, f"TSR {name}", loop.tsr[:, channel], "Reds", -0.08, 1)
        regions = np.zeros(len(seconds)) if changed is None else changed.regions[:, channel].astype(float)
        _on_loop(comte, loop, f"CoMTE {name}", regions, "Reds", -0.1, 1.3)


class LoopFigure(Illustration):
    def __init__(self, loops: Sequence[ExplainedLoop], classes: Sequence[Label]) -> None:
        self._loops, self._classes = loops, classes

    @property
    def wide(self) -> bool:
        return True

    def image(self) -> Image.Image:
        with rc_context(STYLE | {"font.size": 9, "axes.titlesize": 10}):
            figure = Figure(figsize=(13, 2.5 * len(self._loops)), dpi=100, layout="constrained")
            for row, loop in zip(
                figure.subfigures(len(self._loops), 1, squeeze=False)[:, 0], self._loops, strict=True
            ):
                _row(row, loop, self._classes)
            canvas = FigureCanvasAgg(figure)
            canvas.draw()  # type: ignore[no-untyped-call]
        return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
