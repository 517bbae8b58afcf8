"""The `cnn` method: the paper's network classes each loop, and a recording's loops vote."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import safetensors.numpy
from scipy.special import expit

from cogdraw.core.errors import UsageError, needing_train_extra
from cogdraw.core.geometry import Floats
from cogdraw.core.prediction import Explanation
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scorer
from cogdraw.core.sheet import Sheet
from cogdraw.core.test import Test
from cogdraw.handwriting.learning.cnn_settings import Settings
from cogdraw.handwriting.learning.explanations.explained import Reference, explain_recording
from cogdraw.handwriting.learning.familiarity import Familiar, results_of
from cogdraw.handwriting.learning.network import Network
from cogdraw.handwriting.learning.padding import Padding
from cogdraw.handwriting.learning.voting import notes_on, summarise
from cogdraw.learning.method import Method, Model, Supplementer, Workspace, key_of
from cogdraw.learning.samples import Samples


def check(settings: Settings, test: Test) -> None:
    with needing_train_extra():
        from cogdraw.handwriting.learning import cnn_training  # noqa: F401


@dataclass(frozen=True)
class LoopClassifier(Model):
    network: Network
    padding: Padding
    familiar: Familiar
    reference: Reference | None = None

    def _soft_votes(self, results: list[Any]) -> Floats:
        higher = np.array(
            [expit(self.network.logits(self.padding.loops_of([r]).values)).mean() for r in results], float
        )
        return np.column_stack((1 - higher, higher))

    def predict(self, samples: Samples) -> Floats:
        return self._soft_votes(results_of(samples))

    def probabilities(self, sheet: Sheet, result: Result) -> Floats:
        return np.asarray(self._soft_votes([result])[0])

    def doubts(self, result: Result) -> list[str]:
        return self.familiar.doubts(result)

    def notes_on(self, train: Samples, test: Samples) -> dict[str, Floats]:
        return notes_on(self.network, self.padding, train, test)

    def referred_to(self, samples: Samples | None) -> "LoopClassifier":
        if samples is None:
            raise UsageError(
                "the network is explained against other people's loops, which a model folder does not hold. "
                "Give labelled recordings with --reference DATA"
            )
        for result in results_of(samples):
            self.familiar.doubts(result)
        return replace(self, reference=Reference.of(self.network, self.padding, samples))

    def explain(self, sheet: Sheet, result: Result, target: int) -> Explanation:
        assert self.reference is not None
        return explain_recording(self.network, self.padding, self.reference, result, target)

    def export(self) -> tuple[str, bytes, dict[str, Any]]:
        details = {"padding": asdict(self.padding), **self.familiar.details}
        return ".safetensors", safetensors.numpy.save(asdict(self.network)), details


def load(weights: bytes, details: dict[str, Any], scorer: Scorer) -> LoopClassifier:
    return LoopClassifier(
        Network(**safetensors.numpy.load(weights)),
        Padding(**details["padding"]),
        Familiar(**details["familiar"]),
    )


def fit(settings: Settings, train: Samples, validation: Samples, work: Workspace) -> LoopClassifier:
    from cogdraw.handwriting.learning.cnn_training import trained

    familiar, padding = (
        Familiar.of(train, validation),
        Padding.fitted_to(results_of(train), settings.normalise),
    )
    parts = [(padding.loops_of(results_of(part)), part.targets) for part in (train, validation)]
    key = key_of(settings, train.fingerprint, validation.fingerprint, work.seed, work.scorer.layout)
    return LoopClassifier(trained(settings, parts[0], parts[1], work, key), padding, familiar)


CNN = Method(
    lambda _: Settings(),
    fit,
    load,
    uses_measures=True,
    usual_splits="loo",
    check=check,
    supplementer=Supplementer(LoopClassifier.notes_on, summarise),
)
