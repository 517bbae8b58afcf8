"""The trail, as the rest of cogdraw knows it. It has no task, since its form may not be put on a tablet."""

from pathlib import Path

from cogdraw.core.test import Measure, Test
from cogdraw.trail.overlay import LEGEND
from cogdraw.trail.result import TrailResult

TRAIL = Test(
    name="trail",
    title="Trail",
    folder=Path(__file__).parent,
    result_type=TrailResult,
    headline=("moca_trail", "path_read", "crossings"),
    legend=LEGEND,
    redcap_prefix="cdt",
    measures=(
        Measure("right_links", "Right links, of 9", redcap=True),
        Measure("crossings", "Crossings", redcap=True),
    ),
    options=("tolerances",),
)
