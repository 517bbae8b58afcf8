"""The clock test from page to result: ink, parts, measures, rubrics."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from cogdraw.clock import asked_time, overlay
from cogdraw.clock.declaration import CLOCK
from cogdraw.clock.doubts import Judgement, judged
from cogdraw.clock.faults import find_faults
from cogdraw.clock.faults.face import PRINTED
from cogdraw.clock.faults.hands import hour_and_minute
from cogdraw.clock.process.measures import with_process
from cogdraw.clock.reading import networks
from cogdraw.clock.reading.measures import ON_PAPER, Setting, measure
from cogdraw.clock.reading.parts import Parts
from cogdraw.clock.reading.search import Sighting, find_clocks, look_closer
from cogdraw.clock.reading.tasks import Task, placed_by_hand, tasks_of, with_neat_copies
from cogdraw.clock.result import ClockResult
from cogdraw.clock.row import scored_row
from cogdraw.clock.rubrics.manos_wu import MANOS_WU
from cogdraw.clock.signs import signs
from cogdraw.clock.time import USUAL_TIME, Time
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.doubt import Doubt
from cogdraw.core.picture import Panel, Picture
from cogdraw.core.reporting import Reporting
from cogdraw.core.result import Result
from cogdraw.core.rivals import Calls
from cogdraw.core.scorer import Say
from cogdraw.drawing.places import placed
from cogdraw.drawing.scorer import DrawingScorer, not_scored
from cogdraw.page.ink.quality import too_faint
from cogdraw.page.regions.region import Region
from cogdraw.page.survey import Survey

#: In legible numerals.
_PLAINLY_A_CLOCK = 8
#: Below this the numerals may as well be scrawls, so the scores are suggested and doubtful.
_SURELY_UNKNOWN = 0.8
_UNKNOWN_SCRIPT = not_scored(
    "script", "the numerals are not recognised: only Arabic and Roman ones can be read"
)
_EMPTY_FACE = not_scored(
    "empty-face", "nothing is drawn in the pre-printed face, so the test may not have been given"
)


@dataclass(frozen=True, kw_only=True)
class ClockScorer(DrawingScorer[Task, ClockResult, Tolerances]):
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
        return f"clock-{networks.fingerprint()}"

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
        measures = measure(Parts(None, (), False, (), 0, None, 100))
        faults = find_faults(measures, self.time, self.tolerances, Calls())
        return replace(scored_row(measures, faults, self.time, self.tolerances), clocks_found=0)

    def claim(self, page: Survey) -> list[Task]:
        held = page.holding(self.kind)
        return tasks_of(with_neat_copies(held, lambda region: self._by_hand(region, page)))

    def _by_hand(self, region: Region, page: Survey) -> bool:
        """Whether its rim wavers or is missing, or its numerals stray."""
        sightings = find_clocks(networks.detector(), page.ink.strength, [region.box])
        return any(
            parts.face is None
            or parts.face.waver_pct > self.tolerances.printed_face_waver_pct
            or placed_by_hand(parts.numerals)
            for parts in (sighting.reading.parts for sighting in sightings)
        )

    def settled(self, row: ClockResult) -> list[str]:
        """A ring of legible numerals is a clock, and one whose face wavers or whose numerals stray is not print."""
        codes = ["unrecognised"] if self.legibility(row) >= _PLAINLY_A_CLOCK else []
        printed = any(fault.code == PRINTED.code for score in row.every_score for fault in score.faults)
        bent = any(doubt.code == "bent-print" for doubt in row.every_doubt)
        by_hand = row.parts is not None and (placed_by_hand(row.parts.numerals) or not (printed or bent))
        return [*codes, "printed"] if by_hand else codes

    def watched(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        if self.time_given is None:
            return asked_time.assumed(results, self.time)
        return asked_time.given(results, self.time, say)

    def _judged(self, sighting: Sighting, page: Survey) -> Judgement:
        # A tablet's sheet cannot lie askew, and it says what was printed on it.
        setting = ON_PAPER if page.drawn is None else Setting(bool(page.drawn.printed), may_be_askew=False)
        return judged(sighting.reading, setting, self.time, self.tolerances, page.ink)

    def score(self, claim: Task, page: Survey) -> ClockResult:
        sightings = find_clocks(
            networks.detector(), page.ink.strength, (attempt.box for attempt in claim.attempts)
        )
        if sightings:
            row = self._read(sightings, page)
        elif claim.attempts[0].printed > 0.5:
            row = replace(self.empty_row(), every_doubt=(_EMPTY_FACE,))
        else:
            row = self.unreadable(claim.attempts[0], page)
        said = {doubt.code for doubt in row.every_doubt}
        doubts = (*row.every_doubt, *(doubt for doubt in claim.doubts if doubt.code not in said))
        return replace(row, condition=claim.condition, every_doubt=doubts)

    def _read(self, sightings: list[Sighting], page: Survey) -> ClockResult:
        best = look_closer(networks.detector(), page.ink.strength, sightings[0])
        found = self._judged(best, page)
        reading, measures, faults = found.reading, found.measures, found.faults
        if faults.face.printed and not (measures.numerals.found or measures.hands.count):
            return replace(self.empty_row(), every_doubt=(_EMPTY_FACE,))
        turn_deg, placement = best.detection.frame.turn_deg, reading.placement
        if reading.unknown_script > _SURELY_UNKNOWN:
            picture = Picture(page.ink.grey, [reading.points], [Panel()], turn_deg)
            # What shows through from the back of a sheet is mirrored, and so cannot be read either.
            why = (_UNKNOWN_SCRIPT, *(replace(d, size=1.0) for d in too_faint(page.ink, reading.box)))
            return replace(self.empty_row(), clocks_found=1, every_doubt=why, picture=picture)

        doubts = list(found.doubts)
        clocks = 1 + sum(other.is_attempt for other in sightings[1:])
        if clocks > 1:
            wording = "there are {what} clocks on the page, and the most complete was scored"
            doubts.insert(0, Doubt("several", wording, str(clocks)))
        assumed = f"{self.time} was assumed as the time asked; give --time if it was another"
        panel = Panel(marks=overlay.marks(reading, measures, faults, MANOS_WU in self.reporting.scales))
        row = replace(
            scored_row(measures, faults, self.time, self.tolerances),
            clocks_found=clocks,
            page_turn_deg=round(turn_deg) % 360,
            every_doubt=tuple(doubts),
            notes=(assumed,) if self.time_given is None and faults.hands.time_wrong else (),
            picture=Picture(page.ink.grey, [reading.points], [panel], turn_deg),
        )
        if page.drawn is not None:
            two = measures.hands.count == 2
            hour_hand = hour_and_minute(measures, self.time, self.tolerances).hour if two else None
            row = with_process(row, page.drawn, placement, reading.parts, hour_hand)
        return placed(row, placement.centre, placement.unit)
