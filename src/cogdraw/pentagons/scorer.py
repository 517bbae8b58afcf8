"""The pentagon test from page to result: ink, figures, attempts, measures, rule."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from cogdraw.core.errors import UsageError
from cogdraw.core.page import Page
from cogdraw.core.picture import Panel, Picture
from cogdraw.core.result import Result, Score, concluded
from cogdraw.core.scorer import Layout, Scorer, model_name, site_tolerances
from cogdraw.inputs.load import Sheet
from cogdraw.page.detector.runtime import Detector, shipped
from cogdraw.page.ink.figures import Figures
from cogdraw.page.ink.separate import Ink, separate
from cogdraw.pen.drawn import as_page, timed
from cogdraw.pen.strokes import PenOptions, strokes_of
from cogdraw.pentagons import doubts, overlay
from cogdraw.pentagons.reading.attempts import analyse
from cogdraw.pentagons.reading.measures import beside_the_lines
from cogdraw.pentagons.reading.parts import Parts
from cogdraw.pentagons.reading.search import Sighting, find_figures, look_closer
from cogdraw.pentagons.reading.vocabulary import PENTAGONS
from cogdraw.pentagons.result import PentagonsResult
from cogdraw.pentagons.row import scored_row
from cogdraw.pentagons.signs import signs
from cogdraw.pentagons.tolerances import Tolerances

METHODS = ("detector", "qip")
SHIPPED = Path(__file__).with_name("detector.onnx")


@dataclass(frozen=True)
class _Reading:
    parts: Parts
    overshoot_pct: float
    doubts: list[str]


@dataclass(frozen=True)
class PentagonsScorer(Scorer):
    method: str
    tolerances: Tolerances
    pen: PenOptions
    #: A site's own, in place of the shipped one.
    detector: Detector | None = None

    scales: ClassVar[dict[str, int]] = {"mmse_pentagons": 1}
    rated: ClassVar[dict[str, tuple[int, ...]]] = {"mmse_pentagons": (0, 1)}
    probability_columns: ClassVar[dict[str, str]] = {"mmse_pentagons": "pass_probability"}

    @property
    def result_type(self) -> type[Result]:
        return PentagonsResult

    @property
    def label_columns(self) -> tuple[str, ...]:
        return ("mmse_pentagons", "pass")

    def signs(self, result: PentagonsResult) -> dict[str, float]:
        return signs(result)

    @property
    def _detector(self) -> Detector:
        return self.detector or shipped(PENTAGONS, SHIPPED)

    @property
    def model(self) -> str:
        name = "qip" if self.method == "qip" else "pentagons"
        return model_name(f"{name}-{self._detector.fingerprint}", self.tolerances)

    @property
    def layout(self) -> Layout:
        headline = ("mmse_pentagons", "pass_probability", "intersection_pct", "balance_pct")
        settings = {"method": self.method, **self.pen.given, **asdict(self.tolerances)}
        return Layout("pentagons", self.model, PentagonsResult.columns(), headline, overlay.LEGEND, settings)

    def _read(self, sightings: list[Sighting], ink: Ink) -> _Reading | None:
        figures = [figure for sighting in sightings for figure in sighting.figures]
        parts = analyse(figures, [overlap for s in sightings for overlap in s.overlaps], self.tolerances)
        if parts is None:
            return None
        overshoot_pct, stray_pct = beside_the_lines(ink.strength, parts.copy, parts.model)
        return _Reading(
            parts, overshoot_pct, list(doubts.of_the_reading(parts.copy, stray_pct, self.tolerances))
        )

    def _no_figure(self, candidates: Figures, ink: Ink) -> PentagonsResult:
        row = PentagonsResult(status="review", attempts_found=0)
        if candidates.blank:
            return concluded(row, self.model, ["the page is blank, so the test may not have been given"])
        if candidates.lone is None:
            return concluded(row, self.model, ["no copy of the pentagons was found on the page"])
        # Something was drawn, so the suggestion is a fail.
        score = Score("MMSE pentagons", 0, 1, ("there is no closed figure",))
        row = replace(row, scores=(score,), mmse_pentagons=0, pass_probability=0.0)
        picture = Picture(ink.grey, [candidates.lone.corners], (Panel(),))
        return concluded(row, self.model, ["the drawing does not resemble the pentagons"], picture)

    def _by_qip(self, page: Page, ink: Ink, reading: _Reading, default: PentagonsResult) -> PentagonsResult:
        from cogdraw.pentagons.reading import (
            baseline,  # SciPy takes longer to load than a page takes to score.
        )

        found = baseline.remeasured(reading.parts, ink.strength)
        if found is None:
            why = "QIP could not separate the figures; the default method can measure them"
            return concluded(PentagonsResult(status="review"), self.model, [why], default.picture)
        parts, stages = found
        row = scored_row(parts, page, reading.overshoot_pct, self.tolerances)
        picture = baseline.picture(ink.grey, parts.copy, stages, self.tolerances)
        # Hulls are straight whatever the hand did, so tremor is taken from the traced line.
        row = replace(row, tremor_pct=default.tremor_pct)
        return concluded(row, self.model, [*default.doubts, *baseline.disagreements(row, default)], picture)

    def __call__(self, sheet: Sheet) -> PentagonsResult:
        if isinstance(sheet, Page):
            return self._of_page(sheet)
        strokes, stated = strokes_of(sheet, self.pen), self.pen.axes or sheet.axes
        row = timed(self._of_page(as_page(sheet, strokes, stated or "x,y", self.pen)), strokes)
        # A mirror image scores the same, but is turned the other way.
        return row if stated else replace(row, rotation_deg=None)

    def _of_page(self, page: Page) -> PentagonsResult:
        ink = separate(page)
        candidates = Figures(ink)
        sightings = find_figures(self._detector, ink.strength, candidates)
        reading = self._read(sightings, ink)
        if reading is not None and reading.doubts:
            copy = set(reading.parts.copy.figures)
            closer = [
                look_closer(self._detector, ink.strength, s) if copy & set(s.figures) else s
                for s in sightings
            ]
            reading = self._read(closer, ink)
        if reading is None:
            return self._no_figure(candidates, ink)
        parts = reading.parts
        result = concluded(
            scored_row(parts, page, reading.overshoot_pct, self.tolerances),
            self.model,
            [*doubts.of_the_page(parts, ink, self.tolerances), *reading.doubts],
            Picture(ink.grey, overlay.shown(parts), (Panel(marks=overlay.marks(parts, self.tolerances)),)),
        )
        return self._by_qip(page, ink, reading, result) if self.method == "qip" else result


def configure(
    method: str = "detector", tolerances: str | os.PathLike[str] | None = None, **pen: Any
) -> PentagonsScorer:
    if method not in METHODS:
        raise UsageError(f"there is no pentagon method called {method!r}. Choose from: {', '.join(METHODS)}")
    return PentagonsScorer(method, site_tolerances(Tolerances(), "pentagons", tolerances), PenOptions(**pen))
