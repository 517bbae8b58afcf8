"""A model folder at work: what it predicts of a drawing, and why it may not be fit to."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cogdraw.core.doubt import Doubt
from cogdraw.core.prediction import Prediction
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scorer, Scoring
from cogdraw.core.sheet import Sheet
from cogdraw.learning.choosing import method_named
from cogdraw.learning.folder import Manifest, weights_of
from cogdraw.learning.method import Model, best_class
from cogdraw.learning.numeric.errors import beats_the_mean
from cogdraw.learning.numeric.labels import RIDGE
from cogdraw.learning.numeric.measures import drawings_in
from cogdraw.learning.numeric.model import NumericModel

PREDICTION = ("prediction",)
_OLDER = "the model was trained with another version of cogdraw, and is best trained again"
_NO_BETTER = "when it was tested, the model was not clearly better than guessing the mean"
_STALE = "the model learnt from the measures of another reader ({what}). Train it again on the same labels"
_loaded: dict[tuple[Path, str, Scorer], Model] = {}


class Reader(NamedTuple):
    """The parts of a `model` column. Version 0.1.0 did not name its code."""

    weights: str
    code: str
    tolerances: str

    @classmethod
    def named(cls, model: str) -> "Reader":
        rest, _, tolerances = model.partition("+")
        weights, _, code = rest.partition(".")
        return cls(weights, code, tolerances)


@dataclass(frozen=True)
class Saved(ABC):
    folder: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return f"{self.manifest.method}-{self.manifest.sha256[:8]}"

    @property
    def uses_measures(self) -> bool:
        return True

    @abstractmethod
    def readers(self, result: Result) -> dict[str, str]:
        """For each reader whose measures it learnt from, the one that read this result."""

    @abstractmethod
    def predict(self, sheet: Sheet | None, result: Result, explaining: bool) -> Prediction:
        """A row that stands for a whole file has no sheet."""

    def unfit(self, result: Result) -> list[Doubt]:
        return [
            Doubt("model-stale", _STALE, then, scales=PREDICTION)
            for then, now in self.readers(result).items()
            if Reader.named(then)._replace(code="") != Reader.named(now)._replace(code="")
        ]

    def notes(self, result: Result) -> list[str]:
        """The same weights under other code give nearly the same measures, which is worth a word and no review."""
        pairs = (map(Reader.named, pair) for pair in self.readers(result).items())
        return [_OLDER for then, now in pairs if then.weights == now.weights and then.code != now.code]


@dataclass(frozen=True)
class Classifier(Saved):
    scorer: Scorer
    #: Already loaded, and ready to explain itself.
    ready: Model | None = None

    def load(self) -> Model:
        """Once in each process, since a scorer is sent to its workers anew with every few pages."""
        if self.ready is not None:
            return self.ready
        key, manifest = (self.folder, self.manifest.sha256, self.scorer), self.manifest
        if key not in _loaded:
            if len(_loaded) >= 8:
                del _loaded[next(iter(_loaded))]
            with weights_of(self.folder, manifest) as weights:
                method = method_named(manifest.test, manifest.method)
                _loaded[key] = method.load(weights, manifest.details, self.scorer)
        return _loaded[key]

    @property
    def uses_measures(self) -> bool:
        return method_named(self.manifest.test, self.manifest.method).uses_measures

    def readers(self, result: Result) -> dict[str, str]:
        return {self.manifest.reader: result.model} if self.uses_measures else {}

    def unfit(self, result: Result) -> list[Doubt]:
        own = [Doubt("model-unfit", "{what}", why, scales=PREDICTION) for why in self.load().doubts(result)]
        return own + super().unfit(result)

    def predict(self, sheet: Sheet | None, result: Result, explaining: bool) -> Prediction:
        assert sheet is not None
        model, classes = self.load(), tuple(self.manifest.classes)
        chances = model.probabilities(sheet, result)
        label, probability = best_class(chances, classes)
        explanation = model.explain(sheet, result, classes.index(label)) if explaining else None
        return Prediction(
            self.folder.resolve().name, label, probability, tuple(chances.tolist()), explanation, classes
        )


@dataclass(frozen=True)
class Regression(Saved):
    model: NumericModel

    def readers(self, result: Result) -> dict[str, str]:
        known = self.model.readers
        return {known[one.test]: one.model for one in drawings_in(result).values() if one.test in known}

    def unfit(self, result: Result) -> list[Doubt]:
        return self.model.doubts(result) + super().unfit(result)

    def notes(self, result: Result) -> list[str]:
        return super().notes(result) + ([] if beats_the_mean(self.manifest.estimates) else [_NO_BETTER])

    def predict(self, sheet: Sheet | None, result: Result, explaining: bool) -> Prediction:
        return self.model.prediction(self.folder.resolve().name, result, explaining)


def opened(folder: Path, manifest: Manifest, scorer: Scoring) -> Saved:
    """Loaded once, so that a damaged folder is refused before the work."""
    if manifest.method == RIDGE or not isinstance(scorer, Scorer):
        with weights_of(folder, manifest) as weights:
            return Regression(folder, manifest, NumericModel.loaded(weights, manifest.details))
    classifier = Classifier(folder, manifest, scorer)
    classifier.load()
    return classifier
