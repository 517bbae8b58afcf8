"""The clock test from page to result: ink, parts, measures, rubrics."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from cogdraw.clock import overlay
from cogdraw.clock.doubts import borderline, hard_to_read, of_the_picture
from cogdraw.clock.reading.measures import Measures, measure
from cogdraw.clock.reading.parts import Parts
from cogdraw.clock.reading.search import Sighting, find_clocks, look_closer
from cogdraw.clock.reading.vocabulary import CLOCK
from cogdraw.clock.result import ClockResult
from cogdraw.clock.row import scored_row
from cogdraw.clock.rubrics.faults import Faults, find_faults
from cogdraw.clock.signs import signs
from cogdraw.clock.time import Time
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.geometry import Box
from cogdraw.core.page import Page
from cogdraw.core.picture import Panel, Picture
from cogdraw.core.result import Result, concluded
from cogdraw.core.scorer import Layout, Scorer, model_name, site_tolerances
from cogdraw.inputs.load import Sheet
from cogdraw.page.detector.runtime import Detector, shipped
from cogdraw.page.ink.figures import Figures
from cogdraw.page.ink.separate import Ink, separate
from cogdraw.pen.drawn import as_page, timed
from cogdraw.pen.strokes import PenOptions, strokes_of

#: One look is enough when the verdict on the numerals leads by this much, in log odds.
_PLAIN_MARGIN = 2.5
#: In numerals.
_PLAINLY_MORE_LEGIBLE = 2


def _detector() -> Detector:
    return shipped(CLOCK, Path(__file__).with_name("detector.onnx"))


def _legible(result: ClockResult) -> float:
    return 0 if result.parts is None else result.parts.legible


@dataclass(frozen=True)
class ClockScorer(Scorer):
    time: Time
    tolerances: Tolerances
    pen: PenOptions

    scales: ClassVar[dict[str, int]] = {
        "shulman": 5,
        "moca_clock": 3,
        "moca_contour": 1,
        "moca_numbers": 1,
        "moca_hands": 1,
        "minicog_clock": 2,
        "rouleau": 10,
        "rouleau_face": 2,
        "rouleau_numerals": 4,
        "rouleau_hands": 4,
    }
    rated: ClassVar[dict[str, tuple[int, ...]]] = {
        "shulman": (0, 1, 2, 3, 4, 5),
        "moca_contour": (0, 1),
        "moca_numbers": (0, 1),
        "moca_hands": (0, 1),
        "minicog_clock": (0, 2),
        "rouleau": tuple(range(11)),
    }
    probability_columns: ClassVar[dict[str, str]] = {}

    @property
    def result_type(self) -> type[Result]:
        return ClockResult

    def signs(self, result: ClockResult) -> dict[str, float]:
        return signs(result)

    @property
    def model(self) -> str:
        return model_name(f"clock-{_detector().fingerprint}", self.tolerances)

    @property
    def layout(self) -> Layout:
        headline = ("shulman", "moca_clock", "minicog_clock", "rouleau")
        settings = {"time": str(self.time), **self.pen.given, **asdict(self.tolerances)}
        return Layout("clock", self.model, ClockResult.columns(), headline, overlay.LEGEND, settings)

    def _judge(self, sighting: Sighting) -> tuple[Measures, Faults, list[str]]:
        measures = measure(sighting.reading.parts)
        faults = find_faults(measures, self.time, self.tolerances)
        return measures, faults, hard_to_read(sighting.reading, measures, faults, self.time)

    def _unscored(self, why: str) -> ClockResult:
        return concluded(
            ClockResult(status="review", time_asked=str(self.time), clocks_found=0), self.model, [why]
        )

    def _no_clock(self, ink: Ink, drawing: Box | None) -> ClockResult:
        if drawing is None:
            return self._unscored("no clock was found on the page")
        # Something was drawn, so the suggestion is the lowest score.
        parts = Parts(None, (), False, (), 0, None, 100)
        measures = measure(parts)
        faults = find_faults(measures, self.time, self.tolerances)
        row = replace(scored_row(parts, measures, faults, self.time, self.tolerances), clocks_found=0)
        picture = Picture(ink.grey, [drawing.corners], [Panel()])
        return concluded(row, self.model, ["the drawing does not resemble a clock"], picture)

    def __call__(self, sheet: Sheet) -> ClockResult:
        if isinstance(sheet, Page):
            return self._of_page(sheet)
        strokes, stated = strokes_of(sheet, self.pen), self.pen.axes or sheet.axes
        # Unknown axes leave the drawing or its mirror image, in some turn. Only one has legible numerals.
        ways = [stated] if stated else ["x,y", "x,-y"]
        *others, best = sorted(
            (self._of_page(as_page(sheet, strokes, axes, self.pen)) for axes in ways), key=_legible
        )
        if others and best.measured and _legible(best) < _legible(others[0]) + _PLAINLY_MORE_LEGIBLE:
            best = concluded(
                best, self.model, ["the drawing may be mirrored. Give --axes", *best.doubts], best.picture
            )
        return timed(best, strokes)

    def _of_page(self, page: Page) -> ClockResult:
        ink = separate(page)
        figures = Figures(ink)
        if figures.blank:
            return self._unscored("the page is blank, so the test may not have been given")
        sightings = find_clocks(_detector(), ink.strength, figures)
        if not sightings:
            return self._no_clock(ink, figures.lone)
        best = sightings[0]
        measures, faults, doubts = self._judge(best)
        # A miscounted ring is read again, like a doubt: both are rare, and both matter.
        if doubts or best.reading.numerals_margin < _PLAIN_MARGIN or faults.numerals_miscounted:
            best = look_closer(_detector(), ink.strength, best)
            measures, faults, doubts = self._judge(best)
        if faults.face_printed and not (measures.numerals.found or measures.hands.count):
            return self._unscored(
                "nothing is drawn in the pre-printed face, so the test may not have been given"
            )
        doubts = [
            *of_the_picture(best.reading, faults, ink),
            *doubts,
            *borderline(best.reading.parts, measures, self.time, self.tolerances),
        ]
        clocks = 1 + sum(other.is_attempt for other in sightings[1:])
        if clocks > 1:
            doubts.insert(0, f"there are {clocks} clocks on the page, and the most complete was scored")

        reading, turn_deg = best.reading, best.detection.frame.turn_deg
        row = scored_row(reading.parts, measures, faults, self.time, self.tolerances)
        row = replace(row, clocks_found=clocks, page_turn_deg=round(turn_deg) % 360)
        panel = Panel(marks=overlay.marks(reading, measures, faults, bool(doubts)))
        return concluded(row, self.model, doubts, Picture(ink.grey, [reading.points], [panel], turn_deg))


def configure(
    time: str = "11:10", tolerances: str | os.PathLike[str] | None = None, **pen: Any
) -> ClockScorer:
    return ClockScorer(
        Time.parse(time), site_tolerances(Tolerances(), "clock", tolerances), PenOptions(**pen)
    )
