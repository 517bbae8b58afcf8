"""Small plots in rows of four, as one picture for a report."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Plot = Callable[[Axes], object]
#: A user's label is text, even with dollar signs in it.
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def plotted(plots: Sequence[Plot], across: int = 4) -> bytes:
    """A PNG."""
    rows = -(-len(plots) // across)
    with rc_context(STYLE):
        figure = Figure(figsize=(13, 3.2 * rows), layout="constrained")
        grid = figure.add_gridspec(rows, across)
        for index, plot in enumerate(plots):
            plot(figure.add_subplot(grid[index]))
        content = io.BytesIO()
        figure.savefig(content, format="png", dpi=110)
    return content.getvalue()
