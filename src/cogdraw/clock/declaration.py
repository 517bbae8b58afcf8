"""The clock test, as the rest of cogdraw knows it."""

import re
from pathlib import Path

from cogdraw.clock.overlay import LEGEND
from cogdraw.clock.process import result as process
from cogdraw.clock.result import ClockResult
from cogdraw.clock.tasks import COMMAND, COPY, IN_A_FACE
from cogdraw.clock.time import USUAL_TIME
from cogdraw.core.test import Measure, Option, Test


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
        *process.MEASURES,
    ),
    options=("time", "tolerances"),
    asked=(Option("time", "Time asked", "time_asked", str(USUAL_TIME)),),
    conditions=("command", "copy"),
    task=COMMAND,
    further_tasks=(IN_A_FACE, COPY),
    person_in_archive=_person_in_archive,
)
