"""`cogdraw train`: fit a method, test it on drawings that it has not seen, and save both."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from cogdraw.core.errors import UsageError
from cogdraw.core.scorer import Scorer
from cogdraw.learning import splits
from cogdraw.learning.choosing import Chosen, default_method, parse_methods
from cogdraw.learning.columns import Columns
from cogdraw.learning.dataset import Classes, Label
from cogdraw.learning.estimate import Estimate
from cogdraw.learning.evaluation import outcomes
from cogdraw.learning.evaluation.harness import Tested, cross_validate
from cogdraw.learning.folder import FORMAT, Manifest, check_replaceable, save_model
from cogdraw.learning.labels import load_dataset
from cogdraw.learning.method import Fitted, Workspace, scratch_in
from cogdraw.learning.numeric import errors
from cogdraw.learning.numeric import evaluation as numeric
from cogdraw.learning.numeric.labels import RIDGE, asked_for_numbers
from cogdraw.learning.numeric.model import NumericModel
from cogdraw.learning.samples import Progress, Samples, audit_of, read_samples
from cogdraw.output.report import render
from cogdraw.registry import scoring_named
from cogdraw.tables.frame import TableLike, source_of
from cogdraw.version import __version__

#: A network is trained on five parts in seven, stopped on one and tested on one.
_HOLDOUT_PARTS = 7
_AS_GIVEN = "the part that the data hold out"


@dataclass(frozen=True)
class _Trained:
    method: str
    #: As `Fitted.export` gives it.
    exported: tuple[str, bytes, dict[str, Any]]
    figures: Mapping[str, Estimate]
    #: How it was tested, and on how many.
    counts: dict[str, Any]
    settings: dict[str, Any] = field(default_factory=dict)


def _trained(method: Chosen, fitted: Fitted, tested: Tested, counts: dict[str, Any]) -> _Trained:
    counts = counts | {"tested": tested.outcomes.drawings}
    return _Trained(method.name, fitted.export(), tested.estimates, counts, method.shown_settings)


def _of_numbers(test: str, samples: Samples, seed: int) -> _Trained:
    found = numeric.cross_validated(test, samples, None, None, seed)
    counts = {
        "tested_by": _AS_GIVEN if samples.dataset.is_split else f"{found.scheme} cross-validation",
        "tested": found.guesses.drawings,
        "notes": [] if errors.beats_the_mean(found.estimates) else [numeric.NO_BETTER],
    }
    return _Trained(
        RIDGE, NumericModel.trained(numeric.training_part(samples), seed).export(), found.estimates, counts
    )


def _cross_validated(method: Chosen, samples: Samples, work: Workspace) -> _Trained:
    """For a method that fits in a moment: test by cross-validation, then fit on everything."""
    rng, count = np.random.default_rng(work.seed), min(5, splits.rarest(samples)[0])
    made = splits.leaving_out(samples, splits.folds(samples, count, rng), rng)
    (tested,) = cross_validate([method], samples, made, replace(work, progress=lambda _: None))
    everything = np.arange(len(samples))
    fitted = method.fit(samples, samples[everything[:0]], work)
    return _trained(
        method, fitted, tested, {"tested_by": f"{count}-fold cross-validation", "train": samples.counts}
    )


def _held_out(method: Chosen, samples: Samples, work: Workspace) -> _Trained:
    if samples.dataset.is_split:
        split, tested_by = splits.given(samples, work.seed), _AS_GIVEN
    else:
        count = min(_HOLDOUT_PARTS, splits.rarest(samples)[0])
        split, tested_by = splits.holdout(samples, count, np.random.default_rng(work.seed)), "a held-out part"
    fitted = method.fit(samples[split.train], samples[split.validation], work)
    found = outcomes.of_probabilities(
        samples, [split.test], samples.classes, fitted.predict(samples[split.test])
    )
    parts = {name: samples[chosen].counts for name, chosen in asdict(split).items()}
    return _trained(
        method,
        fitted,
        Tested(method.title, found, method.shown_settings),
        {"tested_by": tested_by, **parts},
    )


def train(
    test: str,
    data: TableLike,
    out: str | os.PathLike[str],
    method: str | None = None,
    *,
    folder: str | os.PathLike[str] | None = None,
    label: str | None = None,
    group: str | None = None,
    split_column: str | None = None,
    ignore_columns: Sequence[str] = (),
    rater: str | None = None,
    scale: str | None = None,
    merge_up_to: int | None = None,
    only: Sequence[Label] = (),
    settings: Sequence[str] = (),
    seed: int = 0,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: Progress = lambda _: None,
    **options: Any,
) -> Manifest:
    """Train a model on your own labels, test it on drawings that it has not seen, and write it to the folder `out`.

    Give that folder to `score`, `score_files`, `evaluate` or `explain` to use the model. By default `method` is
    `ordinal` for pictures and `kinematics` for handwriting, or `ridge` if the labels are numbers to predict. The
    other arguments are those of `evaluate`. If training is interrupted, the same call goes on where it stopped.
    """
    source, scorer, written = source_of(data, "labels"), scoring_named(test, **options), Path(out)
    rule = Classes(merge_up_to, tuple(only))
    numbers = asked_for_numbers(
        scorer.test, [method] if method else [], bool(rule != Classes() or scale or settings)
    )
    methods = [] if numbers else parse_methods(test, [method or default_method(scorer.test)], settings)
    if len(methods) > 1:
        raise UsageError("train takes one value for each setting. To compare several, use evaluate")
    check_replaceable(written, test, overwrite)
    where = None if folder is None else Path(folder)
    columns = Columns(label, group, split_column, tuple(ignore_columns), numeric=numbers, folder=where)
    own_way = methods[0].method.read_folder if methods else None
    dataset = load_dataset(source, columns, scorer, rule, own_way, (rater, None))
    with scratch_in(written) as scratch:
        if dataset.is_numeric or not isinstance(scorer, Scorer):
            samples = numeric.read(dataset, scorer, jobs, progress)
            trained = _of_numbers(test, samples, seed)
        else:
            (chosen,) = methods
            samples = read_samples(dataset, scorer, [chosen.view], jobs, progress, audit_of(scorer.test))
            quick = chosen.method.quick
            splits.require(samples, 3 if quick else 4, f"training {chosen.name}")
            work = Workspace(
                scorer, scorer.test.scale_for(dataset.label_name, scale), seed, scratch, progress
            )
            fit_and_test = _cross_validated if quick and not dataset.is_split else _held_out
            trained = fit_and_test(chosen, samples, work)
        suffix, weights, details = trained.exported
        digest = hashlib.sha256(weights).hexdigest()
        manifest = Manifest(
            format=FORMAT,
            cogdraw=__version__,
            test=test,
            method=trained.method,
            settings=trained.settings,
            seed=seed,
            label=dataset.label_name,
            classes=[] if dataset.is_numeric else list(samples.classes),
            merge_up_to=merge_up_to,
            reader=scorer.model,
            weights=f"weights-{digest[:8]}{suffix}",
            sha256=digest,
            details=details,
            counts={
                "drawings": len(samples),
                "groups": len(np.unique(samples.groups)),
                "left_out": len(samples.dataset.problems),
                "shortcuts": samples.dataset.shortcuts,
                "duplicated": len(samples.dataset.duplicates),
                "notes": [],
                **trained.counts,
            },
            figures={name: asdict(estimate) for name, estimate in trained.figures.items()},
        )
        save_model(
            written, manifest, weights, render("model_card.md", scorer.layout, manifest=manifest).decode()
        )
    return manifest
