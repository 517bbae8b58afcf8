"""The handwriting test from recording to result: strokes, motion, loops, kinematics. It gives no diagnosis."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from cogdraw.core.content import digest_of
from cogdraw.core.doubt import Doubt
from cogdraw.core.errors import InputError
from cogdraw.core.recording import Recording
from cogdraw.core.reporting import Reporting
from cogdraw.core.scorer import Scorer
from cogdraw.core.sheet import Sheet
from cogdraw.handwriting import overlay
from cogdraw.handwriting.ages import ages_in
from cogdraw.handwriting.declaration import HANDWRITING
from cogdraw.handwriting.reading.kinematics import Writing
from cogdraw.handwriting.reading.loops import cut_loops
from cogdraw.handwriting.reading.motion import motion_of
from cogdraw.handwriting.reading.orientation import settle_axes
from cogdraw.handwriting.result import HandwritingResult
from cogdraw.handwriting.row import measured_row
from cogdraw.pen.strokes import PenOptions, on_axes, strokes_of
from cogdraw.pen.timeline import timeline_of

#: People write a loop within these times. Beyond them the unit of time is more likely wrong.
_QUICKEST_LOOP_S, _SLOWEST_LOOP_S = 0.06, 30


_NOTHING = Doubt("blank", "nothing was written, so the test may not have been given", size=1.0)


@dataclass(frozen=True, kw_only=True)
class HandwritingScorer(Scorer):
    test = HANDWRITING

    pen: PenOptions
    #: The table of ages, and the digest of its content.
    ages: tuple[Path, str] | None = None

    @classmethod
    def configured(
        cls, reporting: Reporting, *, ages: str | os.PathLike[str] | None = None, **options: Any
    ) -> Self:
        table = None if ages is None else (Path(ages).absolute(), digest_of(os.fspath(ages)))
        if table is not None:
            ages_in(*table)  # So that a bad table is refused before the work.
        return cls(reporting=reporting, ages=table, **options)

    @property
    def weights(self) -> str:
        return "kinematics"

    @property
    def settings(self) -> dict[str, object]:
        return self.pen.given | ({"ages": f"{self.ages[0].name} ({self.ages[1][:8]})"} if self.ages else {})

    def _of_the_loops(self, row: HandwritingResult) -> Iterator[Doubt]:
        loop_s = row.loop_duration_s
        if not row.loops:
            yield Doubt("no-loops", "no loops were found")
        elif loop_s and not self.pen.time_unit and not _QUICKEST_LOOP_S < loop_s < _SLOWEST_LOOP_S:
            wording = "a loop seems to take {what} s, so the unit of time may be wrong. Give --time-unit"
            yield Doubt("time-unit", wording, str(loop_s))

    def results(self, sheet: Sheet) -> tuple[HandwritingResult]:
        if not isinstance(sheet, Recording):
            raise InputError(
                "this is a picture, and handwriting is measured from the pen's movement. Give a pen recording"
            )
        strokes = strokes_of(sheet, self.pen)
        if len(strokes.points) < 2 or not np.ptp(strokes.points):
            return (self.concluded(HandwritingResult(), [_NOTHING]),)
        motion, stated = motion_of(strokes), self.pen.axes or sheet.axes
        axes, of_the_axes = (stated, []) if stated else settle_axes(motion)
        motion = motion.turned(axes)
        writing, per_mm = Writing(motion, cut_loops(motion)), self.pen.units_per_mm or sheet.units_per_mm
        row = replace(
            measured_row(writing, strokes, axes, per_mm),
            picture=overlay.WritingPicture(writing, strokes.sampling_hz is not None, per_mm),
            timeline=timeline_of(strokes, lambda points: on_axes(points, axes).conj()),
        )
        if self.ages and sheet.path:
            row = replace(row, age_years=ages_in(*self.ages).get(sheet.path.resolve()))
        return (self.concluded(row, [*strokes.doubts, *of_the_axes, *self._of_the_loops(row)]),)
