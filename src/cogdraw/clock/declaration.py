"""The clock test, as the rest of cogdraw knows it."""

import re
from collections.abc import Mapping
from pathlib import Path

from cogdraw.clock.overlay import LEGEND
from cogdraw.clock.result import ClockResult
from cogdraw.clock.time import USUAL_TIME, Time
from cogdraw.core.test import Measure, Option, Task, Test


def _instruction(settings: Mapping[str, object]) -> str:
    time = Time.parse(str(settings["time"])).spoken
    return f"Please draw a clock face with all its numbers. Then draw the hands so that it shows {time}."


def _person_in_archive(folder: Path, file: Path) -> str | None:
    """In the archive of Raksasat et al., <n>_<k>.png may be one person's several visits."""
    visit = re.fullmatch(r"(\d+)_\d+", file.stem)
    return visit[1] if visit and (folder / "5_perfect_clock").is_dir() else None


CLOCK = Test(
    name="clock",
    title="Clock",
    folder=Path(__file__).parent,
    result_type=ClockResult,
    headline=("shulman", "moca_clock", "minicog_clock", "rouleau"),
    legend=LEGEND,
    redcap_prefix="cdc",
    measures=(
        Measure("error_types", "Error types"),
        Measure("time_shown", "Time shown"),
        Measure("numerals_missing", "Numerals missing"),
        Measure("drawing_time_s", "Drawing time, s"),
        Measure("pauses", "Pauses"),
    ),
    options=("time", "tolerances"),
    asked=(Option("time", "Time asked", "time_asked", str(USUAL_TIME)),),
    conditions=("command", "copy"),
    task=Task(_instruction),
    person_in_archive=_person_in_archive,
)
