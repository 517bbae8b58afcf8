"""The cube copy, as the rest of cogdraw knows it. The MoCA's terms forbid offering it on the tablet."""

from pathlib import Path

from cogdraw.core.test import Measure, Test
from cogdraw.cube.overlay import LEGEND
from cogdraw.cube.result import CubeResult

CUBE = Test(
    name="cube",
    title="Cube",
    folder=Path(__file__).parent,
    result_type=CubeResult,
    headline=("moca_cube", "lines_found", "lines_added", "facing"),
    legend=LEGEND,
    redcap_prefix="cdu",
    measures=(
        Measure("lines_found", "Lines found", redcap=True),
        Measure("lines_added", "Lines added", redcap=True),
        Measure("corners_found", "Corners found", redcap=True),
        Measure("largest_gap_pct", "Largest gap, % of a side"),
    ),
    options=("tolerances",),
)
