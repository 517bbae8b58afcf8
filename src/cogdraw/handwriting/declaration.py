"""The handwriting test, as the rest of cogdraw knows it."""

from pathlib import Path

import numpy as np

from cogdraw.core.geometry import Points
from cogdraw.core.test import Measure, Task, Test
from cogdraw.handwriting.overlay import LEGEND
from cogdraw.handwriting.result import HandwritingResult, Loop

_INSTRUCTION = (
    "On each of the four lines, please write four joined loops like the example, without lifting the pen."
)


def _guides() -> list[Points]:
    """An example of four loops, and four lines to write on."""
    turn = np.linspace(0, 8 * np.pi, 161)
    rise = 50 * (1 - np.cos(turn))
    example = 370 + 10 * turn + 24 * np.sin(turn) + 0.15 * rise + 1j * (135 - rise)
    return [example, *(np.array([60, 940]) + 1j * y for y in (340, 540, 740, 940))]


HANDWRITING = Test(
    name="handwriting",
    title="Handwriting",
    folder=Path(__file__).parent,
    result_type=HandwritingResult,
    headline=("loops", "sampling_hz", "loop_duration_s", "velocity_peaks", "stops"),
    legend=LEGEND,
    redcap_prefix="cdh",
    measures=(
        Measure("loops", "Loops", redcap=True),
        Measure("height_mm", "Loop height, mm", shown=False, redcap=True),
        Measure("loop_duration_s", "Loop duration, s", redcap=True),
        Measure("velocity_peaks", "Velocity peaks", redcap=True),
        Measure("normalised_jerk", "Normalised jerk", shown=False, redcap=True),
        Measure("stops", "Stops", redcap=True),
        Measure("in_air_s", "Time in the air, s", shown=False, redcap=True),
        Measure("height_trend_pct_per_loop", "Size trend, % a loop"),
    ),
    options=("ages",),
    task=Task(lambda _: _INSTRUCTION, guides=_guides),
    takes_pictures=False,
    audit="cogdraw.handwriting.learning.shortcuts:ShortcutAudit",
    methods={
        "kinematics": "cogdraw.handwriting.learning.linear:KINEMATICS",
        "age-adjusted": "cogdraw.handwriting.learning.linear:AGE_ADJUSTED",
        "kernels": "cogdraw.handwriting.learning.linear:KERNELS",
        "blend": "cogdraw.handwriting.learning.linear:BLEND",
        "cnn": "cogdraw.handwriting.learning.cnn:CNN",
    },
    followed=("loop_duration_s",),
    detail_columns=Loop.columns(),
)
