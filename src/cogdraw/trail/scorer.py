"""The trail from page to result: circles, labels, line, measures, rule."""

from dataclasses import dataclass, replace
from functools import partial

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Box
from cogdraw.core.rivals import Calls, borderline, of_rivals
from cogdraw.core.scale import judge
from cogdraw.drawing.scorer import DrawingScorer, not_scored
from cogdraw.page.ink.quality import CUT_OFF, at_the_edge, too_faint
from cogdraw.page.survey import Survey
from cogdraw.trail import doubts, overlay
from cogdraw.trail.declaration import TRAIL
from cogdraw.trail.order import COUNT, PRINTED_LINKS, RIGHT_LINKS, spelled
from cogdraw.trail.reading import networks
from cogdraw.trail.reading.measures import Measures, measure
from cogdraw.trail.reading.parts import Parts, Reading
from cogdraw.trail.reading.reader import read_trail
from cogdraw.trail.result import TrailResult
from cogdraw.trail.rubrics import moca
from cogdraw.trail.signs import signs
from cogdraw.trail.tolerances import Tolerances

#: In radii: less pen ink than this, with no link of the person's own, is no attempt.
_LEAST_ATTEMPT = 6.0
#: A drawing is read if the survey gives at least this probability that it is a trail or a scrawl.
_WORTH_READING = 0.15
_UNTOUCHED = not_scored(
    "untouched", "no line goes beyond the printed arrows, so the test may not have been given"
)
_NO_LINK = Doubt("no-link", "the marks join no circles, and may not be an attempt")


@dataclass(frozen=True, kw_only=True)
class TrailScorer(DrawingScorer[Parts, TrailResult, Tolerances]):
    test = TRAIL
    tolerances_type = Tolerances
    noun, likeness = "trail", "a trail on its printed circles"

    @property
    def weights(self) -> str:
        return f"trail-{networks.fingerprint()}"

    def signs(self, result: TrailResult) -> dict[str, float]:
        return signs(result)

    def empty_row(self) -> TrailResult:
        return TrailResult(circles_found=0)

    def lowest_row(self) -> TrailResult:
        # The circles are printed, so a picture without them says nothing of the person.
        return self.empty_row()

    def claim(self, page: Survey) -> list[Parts]:
        """A form that looks untouched is read too, since its line may be short or faint."""
        held = page.holding(self.kind)
        possible = (
            r for r in page.drawings if page.alone or r.probability(self.kind, "scrawl") > _WORTH_READING
        )
        found: list[Parts] = []
        for box in dict.fromkeys(region.box for region in (*held.attempts, *held.models, *possible)):
            if not any(box.overlaps(Box.around(other.centres)) for other in found):
                found += filter(None, [read_trail(page.ink, box)])
        return found

    def settled(self, row: TrailResult) -> list[str]:
        """Circles with their labels are a trail, and striking one out leaves stray lines."""
        tidy = (row.stray_line_radii or 0) < _LEAST_ATTEMPT
        return ["printed", "unrecognised", *(["crossed-out"] if tidy else [])]

    def score(self, claim: Parts, page: Survey) -> TrailResult:
        reading, grey = claim.reading, page.ink.grey
        row = TrailResult(circles_found=len(claim.labels), parts=claim)
        if reading is None:
            missing = spelled((circle for circle in range(COUNT) if circle not in claim.labels), ", ")
            why = not_scored("circles-missing", "no circle was found for {what}", missing)
            return replace(row, every_doubt=(why,), picture=overlay.picture(grey, claim))
        measures = measure(reading)
        attempted = not measures.links <= set(RIGHT_LINKS[:PRINTED_LINKS])
        if not attempted and reading.stray_radii < _LEAST_ATTEMPT:
            return replace(row, every_doubt=(_UNTOUCHED,), picture=overlay.picture(grey, claim))
        find_faults, calls = partial(moca.find_faults, measures, self.tolerances), Calls()
        faults = find_faults(calls)
        scores = judge(TRAIL.scales, faults)
        rivals = doubts.rivals(claim, reading, measures, faults, self.tolerances, page.ink.strength)
        unsure = of_rivals(scores, rivals)
        unsure += borderline(scores, calls, find_faults)
        unsure += too_faint(page.ink, Box.around(claim.centres))
        if not attempted:
            unsure.append(_NO_LINK)
        if (
            measures.missing_links
            and not measures.wrong_links
            and at_the_edge(page.ink, claim.centres, claim.radius_px)
        ):
            unsure.append(CUT_OFF)
        return replace(
            self._measured(row, reading, measures),
            every_score=scores,
            every_doubt=tuple(unsure),
            picture=overlay.picture(grey, claim, faults),
        )

    def _measured(self, row: TrailResult, reading: Reading, measures: Measures) -> TrailResult:
        miss, gap, wrong = measures.widest_miss, measures.widest_gap, measures.wrong_links
        return replace(
            row,
            path_read=" / ".join(spelled(walk, " ") for walk in measures.walks) or None,
            first_wrong_link=spelled(wrong[0].circles) if wrong else None,
            right_links=len(RIGHT_LINKS) - len(measures.missing_links),
            wrong_links=len(wrong),
            crossings=sum(spot.radii > self.tolerances.loop_radii for spot in measures.crossings),
            largest_miss_radii=None if miss is None else round(float(miss.radii), 1),
            largest_gap_radii=None if gap is None else round(float(gap.radii), 1),
            stray_line_radii=round(reading.stray_radii, 1),
        )
