"""Test scorers and methods against labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import safetensors.numpy

from cogdraw.core.geometry import Floats
from cogdraw.learning.choosing import Chosen
from cogdraw.learning.estimate import Estimate
from cogdraw.learning.evaluation import metrics, outcomes
from cogdraw.learning.evaluation.metrics import Outcomes
from cogdraw.learning.evaluation.review import Review, review_of
from cogdraw.learning.method import Supplement, Workspace, key_of
from cogdraw.learning.samples import Samples
from cogdraw.learning.splits import Split
from cogdraw.output.atomic import replacing

BUILT_IN = "built-in"


@dataclass(frozen=True)
class Tested:
    """How one scorer or method did, over all the splits."""

    #: Its name, with any settings that were changed.
    title: str
    outcomes: Outcomes = field(repr=False)
    #: All the settings that it ran with.
    settings: dict[str, object]
    supplement: Supplement | None = field(default=None, repr=False)

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """The figures by name, such as `accuracy`, `balanced_accuracy`, `auroc` and `weighted_kappa`."""
        return metrics.estimates(self.outcomes)

    @cached_property
    def by_split(self) -> dict[str, Floats]:
        """For each figure, its value in each split."""
        parts = [
            metrics.figures(self.outcomes[self.outcomes.split == s]) for s in np.unique(self.outcomes.split)
        ]
        return {name: np.array([part[name] for part in parts]) for name in metrics.NAMES}

    @cached_property
    def review(self) -> Review | None:
        return review_of(self.outcomes)

    @property
    def review_share(self) -> float:
        """The share of the drawings that would go to review."""
        return float(self.outcomes.reviewed.mean())

    @property
    def ok_and_wrong_share(self) -> float:
        """The share of the drawings that differ from their label and would not go to review."""
        return float((~self.outcomes.reviewed & ~self.outcomes.right).mean())


def _predictions(chosen: Chosen, samples: Samples, split: Split, work: Workspace) -> dict[str, Floats]:
    """The method sees the test drawings only once it is fitted. Finished work is kept, for a resumed run."""
    train, validation, test = samples[split.train], samples[split.validation], samples[split.test]
    parts = (part.fingerprint for part in (train, validation, test))
    path = (
        work.scratch
        / f"{key_of(chosen.name, chosen.settings, *parts, work.seed, work.scorer.layout)}.safetensors"
    )
    if not path.exists():
        fitted, supplementer = chosen.fit(train, validation, work), chosen.method.supplementer
        notes = {} if supplementer is None else supplementer.notes_on(fitted, train, test)
        arrays = {
            name: np.ascontiguousarray(array)
            for name, array in {"predicted": fitted.predict(test), **notes}.items()
        }
        with replacing(path) as file:
            file.write(safetensors.numpy.save(arrays))
    return safetensors.numpy.load(path.read_bytes())


def cross_validate(
    methods: Sequence[Chosen], samples: Samples, splits: Sequence[Split], work: Workspace
) -> list[Tested]:
    found: list[list[dict[str, Floats]]] = [[] for _ in methods]
    for number, split in enumerate(splits, 1):
        own = replace(work, seed=work.seed + number, shared={})
        for chosen, folds in zip(methods, found, strict=True):
            work.progress(f"Split {number} of {len(splits)}: {chosen.title}")
            folds.append(_predictions(chosen, samples, split, own))
    tested = []
    for chosen, folds in zip(methods, found, strict=True):
        predicted = np.concatenate([fold["predicted"] for fold in folds])
        scored = outcomes.of_probabilities(
            samples, [split.test for split in splits], samples.classes, predicted
        )
        supplementer = chosen.method.supplementer
        supplement = None if supplementer is None else supplementer.summarise(folds, samples)
        tested.append(Tested(chosen.title, scored, chosen.shown_settings, supplement))
    return tested
