"""The cube test from page to result: figures, their roles, measures, rules and doubts."""

from dataclasses import dataclass, replace

from cogdraw.core.doubt import confidence_in
from cogdraw.core.picture import Panel, Picture
from cogdraw.core.rivals import Calls
from cogdraw.core.scale import judge
from cogdraw.cube import doubts, overlay
from cogdraw.cube.declaration import CUBE
from cogdraw.cube.reading.measures import measure
from cogdraw.cube.reading.parts import Model, Parts
from cogdraw.cube.result import CubeResult
from cogdraw.cube.roles import PRINTED_SPREAD_DEG
from cogdraw.cube.row import measured_row
from cogdraw.cube.rubrics.faults import SHAPELESS, faults_of, find_flaws
from cogdraw.cube.rubrics.moca import MOCA
from cogdraw.cube.search import find_parts
from cogdraw.cube.signs import signs
from cogdraw.cube.tolerances import Tolerances
from cogdraw.drawing.scorer import DrawingScorer, not_scored
from cogdraw.page.survey import Survey

_MODEL_ALONE = not_scored("model-alone", "there is a printed or ruled cube, but no copy was found beside it")


@dataclass(frozen=True, kw_only=True)
class CubeScorer(DrawingScorer[Parts | Model, CubeResult, Tolerances]):
    test = CUBE
    tolerances_type = Tolerances
    noun, likeness = "copy of the cube", "a cube"

    @property
    def weights(self) -> str:
        return "cube"

    def signs(self, result: CubeResult) -> dict[str, float]:
        return signs(result)

    def empty_row(self) -> CubeResult:
        return CubeResult(attempts_found=0)

    def lowest_row(self) -> CubeResult:
        scores = judge(self.test.scales, (SHAPELESS,))
        return CubeResult(attempts_found=0, every_score=scores, pass_probability=0.0)

    def claim(self, page: Survey) -> list[Parts | Model]:
        """A model with no copy is claimed too, so that it is not taken for a poor drawing."""
        found = find_parts(page, self.tolerances)
        return [] if found is None else [found]

    def settled(self, row: CubeResult) -> list[str]:
        """The lines show better than a glance whether a figure is print, a cube, or struck through."""
        if row.parts is None:
            return []
        spread_deg = max(row.parallel_error_deg or 0, row.receding_parallel_error_deg or 0)
        shaped = row.lines_added is not None
        ruled_out = {
            "printed": row.model_found or row.lines_found != 12 or spread_deg > PRINTED_SPREAD_DEG,
            # Beside the model, even a shapeless figure is the copy.
            "unrecognised": row.model_found or shaped,
            "crossed-out": row.lines_added in (0, 1),
        }
        return [code for code, is_so in ruled_out.items() if is_so]

    def score(self, claim: Parts | Model, page: Survey) -> CubeResult:
        if isinstance(claim, Model):
            return CubeResult(attempts_found=0, model_found=1, every_doubt=(_MODEL_ALONE,))
        measures, calls = measure(claim.copy.cube, claim.model, self.tolerances), Calls()
        flaws = find_flaws(measures, calls)
        scores = judge(self.test.scales, faults_of(flaws))
        unsure = doubts.of_the_reading(claim, measures, flaws, scores, calls)
        right = confidence_in([MOCA.column], unsure)
        marks = overlay.marks(claim, measures, flaws)
        row = replace(
            measured_row(claim, measures, flaws),
            every_score=scores,
            pass_probability=round(1 - right if flaws else right, 4),
            every_doubt=(*doubts.of_the_page(claim, measures, flaws, page.ink), *unsure),
            picture=Picture(page.ink.grey, overlay.shown(claim), [Panel(marks=marks)]),
        )
        # A recording whose axes are unknown may be a mirror image.
        return row if page.drawn is None or page.drawn.axes_known else replace(row, facing=None)
