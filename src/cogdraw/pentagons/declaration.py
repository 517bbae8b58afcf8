"""The interlocking pentagons, as the rest of cogdraw knows them."""

from pathlib import Path

from cogdraw.core.geometry import Points
from cogdraw.core.test import Measure, Task, Test
from cogdraw.pentagons.overlay import LEGEND, closed
from cogdraw.pentagons.result import PentagonsResult

#: Those of Kim et al. (2024). The area in pixels is not among them, since it measures the scanner too.
_AREAS = ("total_area_mm2", "area_of_model_pct", "intersection_pct", "balance_pct")


def _model() -> list[Points]:
    from cogdraw.pentagons.simulation.shapes import model  # Scoring does not wait for the simulator to load.

    return [closed(shape.moved(500 + 190j, 150).vertices) for shape in model()]


PENTAGONS = Test(
    name="pentagons",
    title="Pentagons",
    folder=Path(__file__).parent,
    result_type=PentagonsResult,
    headline=("mmse_pentagons", "pass_probability", "intersection_pct", "balance_pct"),
    legend=LEGEND,
    redcap_prefix="cdp",
    measures=(
        Measure("total_area_mm2", "Total area, mm²", shown=False, redcap=True),
        Measure("intersection_pct", "Overlap, %", redcap=True),
        Measure("balance_pct", "Balance, %", redcap=True),
        Measure("area_of_model_pct", "Area of model, %", redcap=True),
        Measure("drawing_time_s", "Drawing time, s"),
    ),
    options=("method", "tolerances"),
    task=Task(lambda _: "Please copy this figure in the space below it.", printed=_model),
    augmentation="any-way-up",
    methods={"detector": "cogdraw.pentagons.learning.site_detector:DETECTOR"},
    followed=_AREAS,
    only_if_passed=(*_AREAS, "total_area_px"),
)
