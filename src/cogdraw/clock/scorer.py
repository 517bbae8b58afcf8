"""The clock test from page to result: ink, parts, measures, rubrics."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from cogdraw.clock import overlay
from cogdraw.clock.declaration import CLOCK
from cogdraw.clock.doubts import borderline, hard_to_read, of_the_picture
from cogdraw.clock.reading import vocabulary
from cogdraw.clock.reading.measures import Measures, measure
from cogdraw.clock.reading.parts import Parts
from cogdraw.clock.reading.search import Sighting, find_clocks, look_closer
from cogdraw.clock.result import ClockResult
from cogdraw.clock.row import scored_row
from cogdraw.clock.rubrics.faults import ClockFaults, find_faults
from cogdraw.clock.signs import signs
from cogdraw.clock.time import USUAL_TIME, Time
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.doubt import Doubt
from cogdraw.core.picture import Panel, Picture
from cogdraw.core.reporting import Reporting
from cogdraw.drawing.scorer import DrawingScorer, not_scored
from cogdraw.page.detector.runtime import Detector, shipped
from cogdraw.page.survey import Survey

#: One look is enough when the verdict on the numerals leads by this much, in log odds.
_PLAIN_MARGIN = 2.5
_EMPTY_FACE = not_scored(
    "empty-face", "nothing is drawn in the pre-printed face, so the test may not have been given"
)


def _detector() -> Detector:
    return shipped(vocabulary.CLOCK, Path(__file__).with_name("detector.onnx"))


@dataclass(frozen=True, kw_only=True)
class ClockScorer(DrawingScorer[list[Sighting], ClockResult, Tolerances]):
    """A claim is every attempt at one clock, the most complete first."""

    test = CLOCK
    tolerances_type = Tolerances
    noun, likeness = "clock", "a clock"
    mirror_matters = True

    #: None if the user did not say, and the usual time is assumed.
    time_given: Time | None = None

    @classmethod
    def configured(cls, reporting: Reporting, *, time: str | None = None, **options: Any) -> Self:
        return super().configured(reporting, time_given=None if time is None else Time.parse(time), **options)

    @property
    def time(self) -> Time:
        return self.time_given or USUAL_TIME

    @property
    def weights(self) -> str:
        return f"clock-{_detector().fingerprint}"

    @property
    def settings(self) -> dict[str, object]:
        return {"time": str(self.time), **super().settings}

    def signs(self, result: ClockResult) -> dict[str, float]:
        return signs(result)

    def legibility(self, row: ClockResult) -> float:
        return 0 if row.parts is None else row.parts.legible

    def empty_row(self) -> ClockResult:
        return ClockResult(time_asked=str(self.time), clocks_found=0)

    def lowest_row(self) -> ClockResult:
        parts = Parts(None, (), False, (), 0, None, 100)
        measures = measure(parts)
        faults = find_faults(measures, self.time, self.tolerances)
        return replace(scored_row(parts, measures, faults, self.time, self.tolerances), clocks_found=0)

    def claim(self, page: Survey) -> list[list[Sighting]]:
        sightings = find_clocks(_detector(), page.ink.strength, page.figures)
        return [sightings] if sightings else []

    def _judge(self, sighting: Sighting) -> tuple[Measures, ClockFaults, list[str]]:
        measures = measure(sighting.reading.parts)
        faults = find_faults(measures, self.time, self.tolerances)
        return measures, faults, hard_to_read(sighting.reading, measures, faults, self.time)

    def score(self, claim: list[Sighting], page: Survey) -> ClockResult:
        best, ink = claim[0], page.ink
        measures, faults, doubts = self._judge(best)
        # A miscounted ring is read again, like a doubt: both are rare, and both matter.
        if doubts or best.reading.numerals_margin < _PLAIN_MARGIN or faults.numerals_miscounted:
            best = look_closer(_detector(), ink.strength, best)
            measures, faults, doubts = self._judge(best)
        if faults.face_printed and not (measures.numerals.found or measures.hands.count):
            return replace(self.empty_row(), every_doubt=(_EMPTY_FACE,))
        doubts = [
            *of_the_picture(best.reading, faults, ink),
            *doubts,
            *borderline(best.reading.parts, measures, self.time, self.tolerances),
        ]
        clocks = 1 + sum(other.is_attempt for other in claim[1:])
        if clocks > 1:
            doubts.insert(0, f"there are {clocks} clocks on the page, and the most complete was scored")

        reading, turn_deg = best.reading, best.detection.frame.turn_deg
        panel = Panel(marks=overlay.marks(reading, measures, faults, bool(doubts)))
        return replace(
            scored_row(reading.parts, measures, faults, self.time, self.tolerances),
            condition="command",
            clocks_found=clocks,
            page_turn_deg=round(turn_deg) % 360,
            every_doubt=tuple(Doubt("unclear", "{what}", doubt) for doubt in doubts),
            picture=Picture(ink.grey, [reading.points], [panel], turn_deg),
        )
