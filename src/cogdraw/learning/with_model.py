"""`--model`: a test's scorer, with trained models' predictions beside the rubric's columns."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cogdraw.core.doubt import Doubt
from cogdraw.core.errors import UsageError
from cogdraw.core.picture import Panel, Picture
from cogdraw.core.prediction import prediction_columns
from cogdraw.core.result import Result
from cogdraw.core.scorer import Layout, Say, Scorer, Scoring
from cogdraw.core.sheet import Sheet
from cogdraw.core.test import Test
from cogdraw.learning.columns import Columns
from cogdraw.learning.dataset import Classes
from cogdraw.learning.folder import read_manifest
from cogdraw.learning.labels import load_dataset
from cogdraw.learning.numeric.measures import drawings_in
from cogdraw.learning.samples import Progress, read_samples
from cogdraw.learning.saved import PREDICTION, Classifier, Reader, Saved, opened
from cogdraw.registry import scoring_named
from cogdraw.tables.frame import TableLike, source_of


def _concluded_file(row: Result, doubts: Sequence[Doubt]) -> Result:
    """A file's row keeps what its drawings concluded. What puts a whole drawing in doubt does so to the prediction."""
    said = (f"Check: {'; '.join(map(str, doubts))}" if doubts else "", row.message, "; ".join(row.notes))
    row = replace(row, message=". ".join(filter(None, said)), doubts=(*doubts, *row.doubts))
    if any(doubt.bears_on(PREDICTION) for doubt in row.doubts):
        return replace(row, status="review", doubtful=row.doubtful + PREDICTION)
    return row


@dataclass(frozen=True)
class WithModels(Scoring):
    """The first model fills `prediction` and `probability`."""

    scorer: Scoring
    saved: tuple[Saved, ...]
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
        columns = prediction_columns([saved.manifest.classes for saved in self.saved])
        return replace(
            plain,
            model=self.model,
            columns=plain.columns + columns,
            headline=plain.headline + columns[: 2 if self.saved[0].manifest.classes else 3],
            settings=folders | plain.settings,
        )

    def failed(self, cause: str) -> Result:
        return replace(self.scorer.failed(cause), model=self.model)

    def watched(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        return self.scorer.watched(results, say)

    def results(self, sheet: Sheet) -> tuple[Result, ...]:
        found = self.scorer.results(sheet)
        return found if self.test.of_whole_files else tuple(self._predicted(sheet, one) for one in found)

    def gathered(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        rows = self.scorer.gathered(results, say)
        return (self._predicted(None, row) for row in rows) if self.test.of_whole_files else rows

    def _predicted(self, sheet: Sheet | None, result: Result) -> Result:
        if not drawings_in(result):  # With no drawing, there is nothing to predict from.
            return replace(result, model=self.model)
        doubts = list(dict.fromkeys(doubt for saved in self.saved for doubt in saved.unfit(result)))
        notes = dict.fromkeys(note for saved in self.saved for note in saved.notes(result))
        predictions = tuple(saved.predict(sheet, result, self.explaining) for saved in self.saved)
        first, picture = predictions[0], result.picture
        heat = [
            Panel(f"{p.model}: {p.label} ({p.probability:.0%})", heat=p.explanation.heat)
            for p in predictions
            if p.explanation is not None and p.explanation.heat is not None
        ]
        if heat and isinstance(picture, Picture):
            picture = picture.beside(heat)
        if first.probability is not None:
            wording, size = "the model is unsure of its prediction ({what})", 1 - first.probability
            doubts.append(Doubt("model-unsure", wording, f"{first.probability:.0%}", size, scales=PREDICTION))
        result = replace(
            result,
            model=self.model,
            prediction=first.label,
            probability=first.probability and round(first.probability, 4),
            predictions=predictions,
            picture=picture,
            notes=(*result.notes, *notes),
        )
        if isinstance(self.scorer, Scorer):
            return self.scorer.reporting.concluded(result, doubts)
        return _concluded_file(result, doubts)


def with_models(test: str | None, folders: Sequence[str | os.PathLike[str]], **options: Any) -> WithModels:
    """If `test` is None it is the one that the models were trained for."""
    if not folders:
        raise UsageError("name at least one model folder")
    return models_beside(scoring_named(test or read_manifest(Path(folders[0])).test, **options), folders)


def models_beside(scorer: Scoring, folders: Sequence[str | os.PathLike[str]]) -> WithModels:
    saved = []
    for folder in folders:
        manifest = read_manifest(Path(folder))
        if manifest.test != scorer.test.name:
            raise UsageError(f"{folder} was trained for the {manifest.test} test, not for {scorer.test.name}")
        saved.append(opened(Path(folder).absolute(), manifest, scorer))
        # Other tolerances would shift the rubric's score. Those of other code cannot be compared.
        then, now = Reader.named(manifest.reader), Reader.named(scorer.model)
        if saved[-1].uses_measures and then.code == now.code and then.tolerances != now.tolerances:
            raise UsageError(f"{folder} was trained under other tolerances. Give --tolerances as in training")
    return WithModels(scorer, tuple(saved), explaining=False)


def explainers(
    folders: Sequence[str | os.PathLike[str]],
    reference: "TableLike | None" = None,
    label: str | None = None,
    progress: Progress = lambda _: None,
    **options: Any,
) -> WithModels:
    """Models that explain themselves, for the test that they were trained for. `reference` is labelled DATA."""
    plain, samples = with_models(None, folders, **options), None
    manifest = next((one.manifest for one in plain.saved if isinstance(one, Classifier)), None)
    if reference is not None and manifest is not None:
        data, rule = source_of(reference, "labels"), Classes(manifest.merge_up_to, tuple(manifest.classes))
        dataset = load_dataset(data, Columns(label, for_testing=False), plain.scorer, rule)
        samples = read_samples(dataset, plain.scorer, [], None, progress)
        if list(samples.classes) != manifest.classes:
            raise UsageError(f"{data} must have examples of each of: {', '.join(map(str, manifest.classes))}")
    ready = []
    for saved in plain.saved:
        # Only a model that changed is sent to the workers; they load the others themselves.
        if isinstance(saved, Classifier) and (model := saved.load().referred_to(samples)) is not saved.load():
            saved = replace(saved, ready=model)
        ready.append(saved)
    return WithModels(plain.scorer, tuple(ready), explaining=True)
