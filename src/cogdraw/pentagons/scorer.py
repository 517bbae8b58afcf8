"""The pentagon test from page to result: ink, figures, attempts, measures, rule."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cogdraw.core.doubt import Doubt, confidence_in
from cogdraw.core.errors import UsageError
from cogdraw.core.fault import Fault
from cogdraw.core.geometry import Box
from cogdraw.core.picture import Panel, Picture
from cogdraw.core.scale import judge
from cogdraw.drawing.scorer import DrawingScorer, not_scored
from cogdraw.page.detector.runtime import Detector, shipped
from cogdraw.page.ink.separate import Ink
from cogdraw.page.regions.region import Region
from cogdraw.page.survey import Survey
from cogdraw.pentagons import doubts, overlay
from cogdraw.pentagons.declaration import PENTAGONS
from cogdraw.pentagons.reading import vocabulary
from cogdraw.pentagons.reading.attempts import analyse
from cogdraw.pentagons.reading.measures import beside_the_lines
from cogdraw.pentagons.reading.parts import Parts
from cogdraw.pentagons.reading.search import Sighting, find_figures, look_closer
from cogdraw.pentagons.result import PentagonsResult
from cogdraw.pentagons.row import scored_row
from cogdraw.pentagons.rubrics.mmse import MMSE
from cogdraw.pentagons.signs import signs
from cogdraw.pentagons.slant import without_slanted_measures
from cogdraw.pentagons.tolerances import Tolerances

METHODS = ("detector", "qip")
SHIPPED = Path(__file__).with_name("detector.onnx")
#: One look is enough when the verdict is at least this sure.
_PLAINLY_READ = 0.85
_INSEPARABLE = not_scored(
    "inseparable", "QIP could not separate the figures; the default method can measure them"
)


@dataclass(frozen=True)
class Reading:
    parts: Parts
    overshoot_pct: float
    doubts: list[Doubt]


@dataclass(frozen=True, kw_only=True)
class PentagonsScorer(DrawingScorer[Reading, PentagonsResult, Tolerances]):
    test = PENTAGONS
    tolerances_type = Tolerances
    noun, likeness = "copy of the pentagons", "the pentagons"

    method: str = "detector"
    #: A site's own, in place of the shipped one.
    detector: Detector | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(
                f"there is no pentagon method called {self.method!r}. Choose from: {', '.join(METHODS)}"
            )

    @property
    def _detector(self) -> Detector:
        return self.detector or shipped(vocabulary.PENTAGONS, SHIPPED)

    @property
    def weights(self) -> str:
        return f"{'qip' if self.method == 'qip' else 'pentagons'}-{self._detector.fingerprint}"

    @property
    def settings(self) -> dict[str, object]:
        return {"method": self.method, **super().settings}

    def signs(self, result: PentagonsResult) -> dict[str, float]:
        return signs(result)

    def empty_row(self) -> PentagonsResult:
        return PentagonsResult(attempts_found=0)

    def lowest_row(self) -> PentagonsResult:
        scores = judge(self.test.scales, (Fault("no-figure", "there is no closed figure"),))
        return PentagonsResult(attempts_found=0, every_score=scores, pass_probability=0.0)

    def _read(self, sightings: list[Sighting], ink: Ink, models: Sequence[Region]) -> Reading | None:
        figures = [figure for sighting in sightings for figure in sighting.figures]
        parts = analyse(
            figures, [overlap for s in sightings for overlap in s.overlaps], self.tolerances, models
        )
        if parts is None:
            return None
        overshoot_pct, stray_pct = beside_the_lines(ink.strength, parts.copy, parts.model)
        return Reading(
            parts, overshoot_pct, list(doubts.of_the_reading(parts.copy, stray_pct, self.tolerances))
        )

    def claim(self, page: Survey) -> list[Reading]:
        ink, held = page.ink, page.holding(self.kind)
        regions = (*held.attempts, *held.models)
        # A single figure may be a ruled copy, so it is scored and doubted, unless it is plainly part of a form.
        models = [r for r in regions if len(regions) > 1 or (r.printed > 0.5 and not page.alone)]
        sightings = find_figures(self._detector, ink.strength, [region.box for region in regions])
        reading = self._read(sightings, ink, models)
        if reading is not None and confidence_in([MMSE.column], reading.doubts) < _PLAINLY_READ:
            copy = set(reading.parts.copy.figures)
            closer = [
                look_closer(self._detector, ink.strength, s) if copy & set(s.figures) else s
                for s in sightings
            ]
            reading = self._read(closer, ink, models)
        return [] if reading is None else [reading]

    def settled(self, row: PentagonsResult) -> list[str]:
        """Strokes that cross a copy out lie off its outlines, and the reading would have noticed them."""
        clean = not any(doubt.code in ("outline-lost", "corrections") for doubt in row.every_doubt)
        polygons = row.first_figure_corners and row.second_figure_corners
        return [*(["crossed-out"] if clean else []), *(["unrecognised"] if polygons else [])]

    def score(self, claim: Reading, page: Survey) -> PentagonsResult:
        parts, limits = claim.parts, self.tolerances
        region = page.holding(self.kind).at(Box.around(parts.copy.points))
        at_a_glance = 0.0 if region is None else region.printed
        row = replace(
            scored_row(parts, page.page, claim.overshoot_pct, limits),
            every_doubt=(*doubts.of_the_page(parts, page.ink, at_a_glance, limits), *claim.doubts),
            picture=Picture(page.ink.grey, overlay.shown(parts), [Panel(marks=overlay.marks(parts, limits))]),
        )
        if self.method == "qip":
            row = self._by_qip(claim, page, row)
        row = without_slanted_measures(row, page)
        # A mirror image scores the same, but is turned the other way.
        return row if page.drawn is None or page.drawn.axes_known else replace(row, rotation_deg=None)

    def _by_qip(self, claim: Reading, page: Survey, default: PentagonsResult) -> PentagonsResult:
        from cogdraw.pentagons import baseline  # SciPy takes longer to load than a page takes to score.

        found = baseline.remeasured(claim.parts, page.ink.strength)
        if found is None:
            return PentagonsResult(every_doubt=(_INSEPARABLE,), picture=default.picture)
        parts, stages = found
        row = scored_row(parts, page.page, claim.overshoot_pct, self.tolerances)
        return replace(
            row,
            # Hulls are straight whatever the hand did, so tremor is taken from the traced line.
            tremor_pct=default.tremor_pct,
            every_doubt=(*default.every_doubt, *baseline.disagreements(row, default)),
            picture=baseline.picture(page.ink.grey, parts.copy, stages, self.tolerances),
        )
