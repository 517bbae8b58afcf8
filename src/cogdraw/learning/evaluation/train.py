"""`cogdraw train`: fit a method, test it on drawings that it has not seen, and save both."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from cogdraw.core.errors import UsageError
from cogdraw.learning import splits
from cogdraw.learning.choosing import Chosen, default_method, parse_methods
from cogdraw.learning.columns import Columns
from cogdraw.learning.dataset import Classes, Label
from cogdraw.learning.evaluation import outcomes
from cogdraw.learning.evaluation.harness import Tested, cross_validate
from cogdraw.learning.folder import FORMAT, Manifest, check_replaceable, save_model
from cogdraw.learning.labels import load_dataset
from cogdraw.learning.method import Fitted, Workspace, scratch_in
from cogdraw.learning.samples import Progress, Samples, audit_of, read_samples
from cogdraw.output.report import render
from cogdraw.registry import scorer_for
from cogdraw.version import __version__

#: A network is trained on five parts in seven, stopped on one and tested on one.
_HOLDOUT_PARTS = 7


def _cross_validated(
    method: Chosen, samples: Samples, work: Workspace
) -> tuple[Fitted, Tested, dict[str, Any]]:
    """For a method that fits in a moment: test by cross-validation, then fit on everything."""
    rng, count = np.random.default_rng(work.seed), min(5, splits.rarest(samples)[0])
    made = splits.leaving_out(samples, splits.folds(samples, count, rng), rng)
    (tested,) = cross_validate([method], samples, made, replace(work, progress=lambda _: None))
    everything = np.arange(len(samples))
    fitted = method.fit(samples, samples[everything[:0]], work)
    return fitted, tested, {"tested_by": f"{count}-fold cross-validation", "train": samples.counts}


def _held_out(method: Chosen, samples: Samples, work: Workspace) -> tuple[Fitted, Tested, dict[str, Any]]:
    if samples.dataset.is_split:
        split, tested_by = splits.given(samples, work.seed), "the part that the data hold out"
    else:
        count = min(_HOLDOUT_PARTS, splits.rarest(samples)[0])
        split, tested_by = splits.holdout(samples, count, np.random.default_rng(work.seed)), "a held-out part"
    fitted = method.fit(samples[split.train], samples[split.validation], work)
    found = outcomes.of_probabilities(
        samples, [split.test], samples.classes, fitted.predict(samples[split.test])
    )
    parts = {name: samples[chosen].counts for name, chosen in asdict(split).items()}
    return (
        fitted,
        Tested(method.title, found, method.shown_settings),
        {"tested_by": tested_by, **parts},
    )


def train(
    test: str,
    data: str | os.PathLike[str],
    out: str | os.PathLike[str],
    method: str | None = None,
    *,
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
    """Write a model folder for `score(..., model=out)`. Run again after an interruption, it goes on."""
    scorer, folder = scorer_for(test, **options), Path(out)
    chosen, *others = parse_methods(test, [method or default_method(scorer.test)], settings)
    if others:
        raise UsageError("train takes one value for each setting. To compare several, use evaluate")
    check_replaceable(folder, test, overwrite)
    columns = Columns(label, group, split_column, tuple(ignore_columns))
    dataset = load_dataset(
        Path(data),
        columns,
        scorer,
        Classes(merge_up_to, tuple(only)),
        chosen.method.read_folder,
        (rater, None),
    )
    with scratch_in(folder) as scratch:
        samples = read_samples(dataset, scorer, [chosen.view], jobs, progress, audit_of(scorer.test))
        quick = chosen.method.quick
        splits.require(samples, 3 if quick else 4, f"training {chosen.name}")
        work = Workspace(scorer, scorer.test.scale_for(dataset.label_name, scale), seed, scratch, progress)
        fit_and_test = _cross_validated if quick and not dataset.is_split else _held_out
        fitted, tested, counts = fit_and_test(chosen, samples, work)
        suffix, weights, details = fitted.export()
        digest = hashlib.sha256(weights).hexdigest()
        manifest = Manifest(
            format=FORMAT,
            cogdraw=__version__,
            test=test,
            method=chosen.name,
            settings=chosen.shown_settings,
            seed=seed,
            label=dataset.label_name,
            classes=list(samples.classes),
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
                **counts,
            },
            figures={name: asdict(estimate) for name, estimate in tested.estimates.items()},
        )
        save_model(
            folder, manifest, weights, render("model_card.md", scorer.layout, manifest=manifest).decode()
        )
    return manifest
