"""The `detector` method: the pentagon detector trained on a site's boxes, with the same set analysis."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cogdraw.core.errors import UsageError, needing_train_extra
from cogdraw.core.geometry import Floats
from cogdraw.core.prediction import Explanation
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scorer
from cogdraw.core.sheet import Sheet
from cogdraw.core.test import Test
from cogdraw.learning.method import Method, Model, Workspace
from cogdraw.learning.samples import Samples
from cogdraw.page.detector.runtime import Detector
from cogdraw.pentagons.learning.boxes import read_folder
from cogdraw.pentagons.learning.site_settings import Settings
from cogdraw.pentagons.reading.vocabulary import PENTAGONS
from cogdraw.pentagons.scorer import PentagonsScorer


def check(settings: Settings, test: Test) -> None:
    with needing_train_extra():
        from cogdraw.pentagons.learning import site_training  # noqa: F401


@dataclass(frozen=True)
class SiteDetector(Model):
    weights: bytes
    scorer: PentagonsScorer

    def _pass_or_fail(self, sheet: Sheet) -> Floats:
        chance = self.scorer(sheet).pass_probability or 0
        return np.array([1 - chance, chance])

    def predict(self, samples: Samples) -> Floats:
        return np.array([self._pass_or_fail(s.item.read()) for s in samples.all])

    def probabilities(self, sheet: Sheet, result: Result) -> Floats:
        return self._pass_or_fail(sheet)

    def explain(self, sheet: Sheet, result: Result, target: int) -> Explanation:
        """The logarithm of each factor of the pass probability."""
        parts = self.scorer(sheet).parts
        if parts is None:
            return Explanation()
        factors = {
            f"figure {n} is a pentagon": f.pentagon_probability for n, f in enumerate(parts.copy.figures, 1)
        }
        factors["the overlap is a quadrilateral"] = (
            parts.copy.overlap.quadrilateral_probability if parts.copy.overlap else 0
        )
        return Explanation(
            tuple((name, float(np.log(max(chance, 1e-3)))) for name, chance in factors.items())
        )

    def export(self) -> tuple[str, bytes, dict[str, Any]]:
        return ".onnx", self.weights, {}


def load(weights: bytes, details: dict[str, Any], scorer: Scorer) -> SiteDetector:
    assert isinstance(scorer, PentagonsScorer)
    return SiteDetector(weights, replace(scorer, method="detector", detector=Detector(PENTAGONS, weights)))


def fit(settings: Settings, train: Samples, validation: Samples, work: Workspace) -> SiteDetector:
    from cogdraw.pentagons.learning import site_training

    if train.classes != (0, 1):
        raise UsageError("the detector method gives pass or fail, so the labels must be 0 and 1")
    return load(site_training.trained_weights(settings, train, validation, work), {}, work.scorer)


DETECTOR = Method(lambda _: Settings(), fit, load, uses_measures=False, check=check, read_folder=read_folder)
