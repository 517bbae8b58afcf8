"""The clock test, as the rest of cogdraw knows it."""

from collections.abc import Mapping
from pathlib import Path

from cogdraw.clock.overlay import LEGEND
from cogdraw.clock.result import ClockResult
from cogdraw.clock.time import USUAL_TIME, Time
from cogdraw.core.test import Measure, Option, Task, Test


def _instruction(settings: Mapping[str, object]) -> str:
    time = Time.parse(str(settings["time"])).spoken
    return f"Please draw a clock face with all its numbers. Then draw the hands so that it shows {time}."


CLOCK = Test(
    name="clock",
    title="Clock",
    folder=Path(__file__).parent,
    result_type=ClockResult,
    headline=("shulman", "moca_clock", "minicog_clock", "rouleau"),
    legend=LEGEND,
    redcap_prefix="cdc",
    measures=(
        Measure("time_shown", "Time shown"),
        Measure("numerals_missing", "Numerals missing"),
        Measure("drawing_time_s", "Drawing time, s"),
        Measure("pauses", "Pauses"),
    ),
    options=("time", "tolerances"),
    asked=(Option("time", "Time asked", "time_asked", str(USUAL_TIME)),),
    conditions=("command", "copy"),
    task=Task(_instruction),
)
