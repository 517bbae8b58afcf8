"""The `api-net` and `transfer` methods, and their saved form, which runs without PyTorch."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import softmax

from cogdraw.core.errors import UsageError, needing_train_extra
from cogdraw.core.geometry import Floats, Pixels
from cogdraw.core.picture import Heat
from cogdraw.core.prediction import Explanation
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scorer
from cogdraw.core.sheet import Sheet
from cogdraw.core.test import Test
from cogdraw.learning.method import Fitted, Method, Model, Workspace
from cogdraw.learning.pictures.scorecam import score_cam
from cogdraw.learning.pictures.settings import PRESETS, ApiNet, Transfer
from cogdraw.learning.pictures.views import View
from cogdraw.learning.samples import Samples
from cogdraw.page.detector.runtime import open_session


def check(settings: Transfer, test: Test) -> None:
    if settings.variation == "any-way-up" and test.augmentation == "upright":
        raise UsageError(
            f"augmentation={settings.augmentation} turns and flips, which changes a score in the {test.name} test"
        )
    with needing_train_extra():
        from cogdraw.learning.pictures import fitting  # noqa: F401


def fit(settings: Transfer, train: Samples, validation: Samples, work: Workspace) -> Fitted:
    from cogdraw.learning.pictures import fitting

    return fitting.fit(settings, train, validation, work)


@dataclass(frozen=True)
class PictureModel(Model):
    session: Any
    view: View
    mean: Floats
    std: Floats

    def standardised(self, grey: Pixels) -> Floats:
        return np.asarray((grey / 255 - self.mean[:, None, None]) / self.std[:, None, None], np.float32)

    def _run(self, output: str, pictures: Floats) -> Floats:
        return np.asarray(self.session.run([output], {"pictures": pictures})[0])

    def probabilities(self, sheet: Sheet, result: Result) -> Floats:
        picture = self.standardised(self.view.of(sheet, result))
        return np.asarray(softmax(self._run("logits", picture[None])[0].astype(float)))

    def heat(self, picture: Floats, target: int, exact: bool = False) -> Floats:
        features = self._run("features", picture[None])[0]
        return score_cam(picture, features, lambda masked: self._run("logits", masked)[:, target], exact)

    def explain(self, sheet: Sheet, result: Result, target: int) -> Explanation:
        frame, grey = self.view.framed(sheet, result)
        return Explanation(heat=Heat(frame, self.heat(self.standardised(grey), target)))


def load(weights: bytes, details: dict[str, Any], scorer: Scorer) -> PictureModel:
    view = View(details["view"], details["size"])
    return PictureModel(open_session(weights), view, np.array(details["mean"]), np.array(details["std"]))


TRANSFER = Method(
    lambda test: Transfer(augmentation=test.name),
    fit,
    load,
    uses_measures=False,
    presets=PRESETS,
    check=check,
    view=lambda settings: settings.picture,
)
API_NET = replace(TRANSFER, defaults=lambda test: ApiNet(augmentation=test.name))
