"""`--model`: a test's scorer, with trained models' predictions beside the rubric's columns."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from cogdraw.core.doubt import Doubt
from cogdraw.core.errors import UsageError
from cogdraw.core.picture import Panel, Picture
from cogdraw.core.prediction import Prediction
from cogdraw.core.result import MODEL_COLUMNS, Result
from cogdraw.core.scorer import Layout, Say, Scorer, Scoring
from cogdraw.core.sheet import Sheet
from cogdraw.core.test import Test
from cogdraw.learning.choosing import method_named
from cogdraw.learning.columns import Columns
from cogdraw.learning.dataset import Classes
from cogdraw.learning.folder import Manifest, load_model, read_manifest
from cogdraw.learning.labels import load_dataset
from cogdraw.learning.method import Model, best_class
from cogdraw.learning.samples import Progress, read_samples
from cogdraw.registry import scorer_for

_PREDICTION = ("prediction",)
_OLDER = "the model was trained with another version of cogdraw, and is best trained again"
_loaded: dict[tuple[Path, str, Scorer], Model] = {}


class _Reader(NamedTuple):
    """The parts of a `model` column. Version 0.1.0 did not name its code."""

    weights: str
    code: str
    tolerances: str

    @classmethod
    def named(cls, model: str) -> "_Reader":
        rest, _, tolerances = model.partition("+")
        weights, _, code = rest.partition(".")
        return cls(weights, code, tolerances)


@dataclass(frozen=True)
class _Saved:
    folder: Path
    manifest: Manifest
    #: Already loaded, and ready to explain itself.
    ready: Model | None = None

    @property
    def name(self) -> str:
        return f"{self.manifest.method}-{self.manifest.sha256[:8]}"

    def readers(self, scorer: Scorer) -> tuple[_Reader, _Reader]:
        """The reader whose measures it learnt from, and this one. If it learnt from none, both are this one."""
        now = _Reader.named(scorer.model)
        tied = method_named(self.manifest.test, self.manifest.method).uses_measures
        return _Reader.named(self.manifest.reader) if tied else now, now

    def unfit(self, scorer: Scorer, result: Result) -> list[Doubt]:
        doubts = [
            Doubt("model-unfit", "{what}", why, scales=_PREDICTION)
            for why in self.load(scorer).doubts(result)
        ]
        then, now = self.readers(scorer)
        if (then.weights, then.tolerances) != (now.weights, now.tolerances):
            wording = "the model learnt from the measures of another reader ({what}). Train it again on the same labels"
            doubts.append(Doubt("model-stale", wording, self.manifest.reader, scales=_PREDICTION))
        return doubts

    def is_older(self, scorer: Scorer) -> bool:
        """The same weights under other code give nearly the same measures, which is worth a word and no review."""
        then, now = self.readers(scorer)
        return then.weights == now.weights and then.code != now.code

    def load(self, scorer: Scorer) -> Model:
        """Once in each process, since a scorer is sent to its workers anew with every few pages."""
        if self.ready is not None:
            return self.ready
        key = (self.folder, self.manifest.sha256, scorer)
        if key not in _loaded:
            if len(_loaded) >= 8:
                del _loaded[next(iter(_loaded))]
            _loaded[key] = load_model(self.folder, self.manifest, scorer)
        return _loaded[key]


@dataclass(frozen=True)
class WithModels(Scoring):
    """The first model fills `prediction` and `probability`."""

    scorer: Scorer
    saved: tuple[_Saved, ...]
    explaining: bool

    @property
    def test(self) -> Test:
        return self.scorer.test

    @property
    def model(self) -> str:
        return " ".join([self.scorer.model, *(saved.name for saved in self.saved)])

    @property
    def layout(self) -> Layout:
        plain = self.scorer.layout
        folders: dict[str, object] = {
            f"model {number}": f"{s.folder.name} ({s.name})" for number, s in enumerate(self.saved, 1)
        }
        return replace(
            plain,
            model=self.model,
            columns=plain.columns + MODEL_COLUMNS,
            headline=plain.headline + MODEL_COLUMNS,
            settings=folders | plain.settings,
        )

    def _predict(self, saved: _Saved, sheet: Sheet, result: Result) -> Prediction:
        model, classes = saved.load(self.scorer), saved.manifest.classes
        probabilities = model.probabilities(sheet, result)
        label, probability = best_class(probabilities, classes)
        explanation = model.explain(sheet, result, classes.index(label)) if self.explaining else None
        return Prediction(
            saved.folder.resolve().name, label, probability, tuple(probabilities.tolist()), explanation
        )

    def failed(self, cause: str) -> Result:
        return replace(self.scorer.failed(cause), model=self.model)

    def watched(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        return self.scorer.watched(results, say)

    def results(self, sheet: Sheet) -> tuple[Result, ...]:
        return tuple(self._predicted(sheet, result) for result in self.scorer.results(sheet))

    def _predicted(self, sheet: Sheet, result: Result) -> Result:
        if not result.measured:  # With no drawing, there is nothing to predict from.
            return replace(result, model=self.model)
        unfit = dict.fromkeys(doubt for saved in self.saved for doubt in saved.unfit(self.scorer, result))
        predictions = tuple(self._predict(saved, sheet, result) for saved in self.saved)
        first, picture = predictions[0], result.picture
        heat = [
            Panel(f"{p.model}: {p.label} ({p.probability:.0%})", heat=p.explanation.heat)
            for p in predictions
            if p.explanation is not None and p.explanation.heat is not None
        ]
        if heat and isinstance(picture, Picture):
            picture = picture.beside(heat)
        wording = "the model is unsure of its prediction ({what})"
        unsure = Doubt(
            "model-unsure", wording, f"{first.probability:.0%}", 1 - first.probability, scales=_PREDICTION
        )
        older = any(saved.is_older(self.scorer) for saved in self.saved)
        result = replace(
            result,
            model=self.model,
            prediction=first.label,
            probability=round(first.probability, 4),
            predictions=predictions,
            picture=picture,
            notes=(*result.notes, _OLDER) if older else result.notes,
        )
        return self.scorer.reporting.concluded(result, [*unfit, unsure])


def with_models(test: str | None, folders: Sequence[str | os.PathLike[str]], **options: Any) -> WithModels:
    """If `test` is None it is the one that the models were trained for."""
    saved = tuple(_Saved(Path(folder).absolute(), read_manifest(Path(folder))) for folder in folders)
    scorer = scorer_for(test or saved[0].manifest.test, **options)
    for one in saved:
        manifest = one.manifest
        if manifest.test != scorer.layout.test:
            raise UsageError(
                f"{one.folder} was trained for the {manifest.test} test, not for {scorer.layout.test}"
            )
        # Other tolerances would shift the rubric's score. Those of other code cannot be compared.
        then, now = one.readers(scorer)
        if then.code == now.code and then.tolerances != now.tolerances:
            raise UsageError(
                f"{one.folder} was trained under other tolerances. Give --tolerances as in training"
            )
        one.load(scorer)
    return WithModels(scorer, saved, explaining=False)


def explainers(
    folders: Sequence[str | os.PathLike[str]],
    reference: str | os.PathLike[str] | None = None,
    label: str | None = None,
    progress: Progress = lambda _: None,
    **options: Any,
) -> WithModels:
    """Models that explain themselves, for the test that they were trained for. `reference` is labelled DATA."""
    plain = with_models(None, folders, **options)
    scorer, samples, manifest = plain.scorer, None, plain.saved[0].manifest
    if reference is not None:
        rule = Classes(manifest.merge_up_to, tuple(manifest.classes))
        dataset = load_dataset(Path(reference), Columns(label, for_testing=False), scorer, rule)
        samples = read_samples(dataset, scorer, [], None, progress)
        if list(samples.classes) != manifest.classes:
            raise UsageError(
                f"{reference} must have examples of each of: {', '.join(map(str, manifest.classes))}"
            )
    referred = [(saved, saved.load(scorer).referred_to(samples)) for saved in plain.saved]
    # Only a model that changed is sent to the workers; they load the others themselves.
    ready = tuple(
        saved if model is saved.load(scorer) else replace(saved, ready=model) for saved, model in referred
    )
    return WithModels(scorer, ready, explaining=True)
