"""The handwriting test from recording to result: strokes, motion, loops, kinematics. It gives no diagnosis."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from cogdraw.core.content import digest_of
from cogdraw.core.errors import InputError
from cogdraw.core.recording import Recording
from cogdraw.core.result import Result, concluded
from cogdraw.core.scorer import Layout, Scorer
from cogdraw.handwriting import overlay
from cogdraw.handwriting.ages import ages_in
from cogdraw.handwriting.reading.kinematics import Writing
from cogdraw.handwriting.reading.loops import cut_loops
from cogdraw.handwriting.reading.motion import motion_of
from cogdraw.handwriting.reading.orientation import settle_axes
from cogdraw.handwriting.result import HandwritingResult, Loop
from cogdraw.handwriting.row import measured_row
from cogdraw.inputs.load import Sheet
from cogdraw.pen.strokes import PenOptions, strokes_of

if TYPE_CHECKING:
    from cogdraw.learning.samples import Audit

#: People write a loop within these times. Beyond them the unit of time is more likely wrong.
_QUICKEST_LOOP_S, _SLOWEST_LOOP_S = 0.06, 30


@dataclass(frozen=True)
class HandwritingScorer(Scorer):
    pen: PenOptions
    #: The table of ages, and the digest of its content.
    ages: tuple[Path, str] | None = None

    scales: ClassVar[dict[str, int]] = {}
    rated: ClassVar[dict[str, tuple[int, ...]]] = {"usable": (0, 1)}
    probability_columns: ClassVar[dict[str, str]] = {}

    @property
    def result_type(self) -> type[Result]:
        return HandwritingResult

    @property
    def model(self) -> str:
        return "kinematics"

    @property
    def layout(self) -> Layout:
        headline = ("loops", "sampling_hz", "loop_duration_s", "velocity_peaks", "stops")
        columns = HandwritingResult.columns()
        return Layout(
            "handwriting",
            self.model,
            columns,
            headline,
            overlay.LEGEND,
            self.pen.given | ({"ages": f"{self.ages[0].name} ({self.ages[1][:8]})"} if self.ages else {}),
            False,
            Loop.columns(),
        )

    @property
    def audit(self) -> "Audit":
        from cogdraw.handwriting.learning.shortcuts import ShortcutAudit

        return ShortcutAudit()

    def __call__(self, sheet: Sheet) -> HandwritingResult:
        if not isinstance(sheet, Recording):
            raise InputError(
                "this is a picture, and handwriting is measured from the pen's movement. Give a pen recording"
            )
        strokes = strokes_of(sheet, self.pen)
        if len(strokes.points) < 2 or not np.ptp(strokes.points):
            why = "nothing was written, so the test may not have been given"
            return concluded(HandwritingResult(status="review"), self.model, [why])
        motion, stated = motion_of(strokes), self.pen.axes or sheet.axes
        axes, doubts = (stated, []) if stated else settle_axes(motion)
        motion = motion.turned(axes)
        writing, per_mm = Writing(motion, cut_loops(motion)), self.pen.units_per_mm or sheet.units_per_mm
        row = measured_row(writing, strokes, axes, per_mm)
        if self.ages and sheet.path:
            row = replace(row, age_years=ages_in(*self.ages).get(sheet.path.resolve()))
        doubts = [*strokes.doubts, *doubts]
        if not row.loops:
            doubts.append("no loops were found")
        elif (
            row.loop_duration_s
            and not self.pen.time_unit
            and not _QUICKEST_LOOP_S < row.loop_duration_s < _SLOWEST_LOOP_S
        ):
            doubts.append(
                f"a loop seems to take {row.loop_duration_s} s, so the unit of time may be wrong. Give --time-unit"
            )
        return concluded(
            row, self.model, doubts, overlay.WritingPicture(writing, strokes.sampling_hz is not None, per_mm)
        )


def configure(ages: str | os.PathLike[str] | None = None, **pen: Any) -> HandwritingScorer:
    table = None if ages is None else (Path(ages).absolute(), digest_of(os.fspath(ages)))
    if table is not None:
        ages_in(*table)  # So that a bad table is refused before the work.
    return HandwritingScorer(PenOptions(**pen), table)
