"""`cogdraw evaluate`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Indices
from cogdraw.core.reporting import Reporting
from cogdraw.core.scorer import Scorer, Scoring
from cogdraw.learning.choosing import default_method, parse_methods
from cogdraw.learning.columns import Columns
from cogdraw.learning.dataset import Classes, Label
from cogdraw.learning.evaluation import outcomes, report, reversal
from cogdraw.learning.evaluation.harness import BUILT_IN, Evaluation, Tested, cross_validate
from cogdraw.learning.labels import by_class, load_dataset
from cogdraw.learning.method import Workspace, scratch_in
from cogdraw.learning.samples import Progress, Samples, audit_of, read_samples
from cogdraw.learning.splits import GIVEN, USUAL, as_marked, check_scheme, make_splits
from cogdraw.learning.with_model import WithModels, with_models
from cogdraw.output.report import check_replaceable
from cogdraw.registry import scorer_for

PathLike = str | os.PathLike[str]


def _saved_model(reader: WithModels, samples: Samples) -> Tested:
    saved = reader.saved[0]
    classes = tuple(saved.manifest.classes)
    if foreign := [label for label in samples.classes if label not in classes]:
        raise UsageError(
            f"the label {foreign[0]!r} is none of the model's classes ({', '.join(map(str, classes))}). "
            "Use --only or --merge-up-to"
        )
    nothing = [np.nan] * len(classes)
    chances = np.array(
        [s.result.predictions[0].probabilities if s.result.predictions else nothing for s in samples.all]
    )
    found = outcomes.of_probabilities(samples, [np.arange(len(samples))], classes, chances)
    return Tested(saved.name, found, saved.manifest.settings)


def _built_in(scorer: Scorer, samples: Samples, tests: list[Indices], scale: str, rule: Classes) -> Tested:
    return Tested(
        BUILT_IN,
        outcomes.of_rubric(samples, tests, scorer, scale, rule),
        {"scale": scale, **scorer.layout.settings},
    )


def _notes(samples: Samples, tested: Sequence[Tested], reader: Scoring, split: bool) -> tuple[str, ...]:
    notes = list(samples.dataset.notes)
    lowest = samples.classes[0]
    if any(one.outcomes.classes[0] != lowest for one in tested if one.title == BUILT_IN):
        notes.append(
            f"The scorer gave scores below {lowest}, and no label does. If {lowest} stands for "
            f"{lowest} and below, give --merge-up-to {lowest}."
        )
    if split and not any(sample.item.participant for sample in samples.all):
        notes.append("No participants were named, so each drawing is taken to be a different person's.")
    if samples.dataset.is_split and not split:
        notes.append(
            "Only the drawings that the data hold out were tested."
            if isinstance(reader, WithModels)
            else "Nothing was trained, so the drawings of every part of the split were tested."
        )
    if isinstance(reader, WithModels):
        notes.append("If the model was trained on any of these people, the figures flatter it.")
    return tuple(notes)


def evaluate(
    test: str,
    data: PathLike,
    methods: Sequence[str] = (),
    *,
    out: PathLike | None = None,
    model: PathLike | None = None,
    label: str | None = None,
    group: str | None = None,
    split_column: str | None = None,
    ignore_columns: Sequence[str] = (),
    rater: str | None = None,
    against: str | None = None,
    scale: str | None = None,
    reversed_labels: bool | None = None,
    merge_up_to: int | None = None,
    only: Sequence[Label] = (),
    splits: str | None = None,
    repeats: int | None = None,
    settings: Sequence[str] = (),
    seed: int = 0,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: Progress = lambda _: None,
    **options: Any,
) -> Evaluation:
    """Compare the built-in scorer, a saved `model`, or `methods` trained on the same splits, with the labels.

    The report is written to the folder `out`, if one is given. `options` are the scorer's, such as `review_below`.
    `reversed_labels` says whether the labels are on a scale's reversed version; by default that is found out.
    """
    scorer = scorer_for(test, **options)
    if model is not None and methods:
        raise UsageError("--model tests a finished model and --method trains new ones. Give one or the other")
    reader: Scoring = scorer if model is None else with_models(test, [model], **options)
    if isinstance(reader, WithModels) and merge_up_to is None:
        merge_up_to = reader.saved[0].manifest.merge_up_to
    if not scorer.test.judged and model is None and against is None:  # There is no built-in verdict to test.
        methods = methods or [default_method(scorer.test)]
        if BUILT_IN in methods:
            raise UsageError(f"the {test} test has no built-in score. Name a method to train")
    if against is not None and (rater is None or methods or model):
        raise UsageError(
            "--against compares two raters. Name the first with --rater, and give no --method or --model"
        )
    trained = parse_methods(test, [name for name in methods if name != BUILT_IN], settings)
    scheme = splits or next(
        (one.method.usual_splits for one in trained if one.method.usual_splits != USUAL), USUAL
    )
    check_scheme(scheme)
    folder = None if out is None else Path(out)
    if folder is not None:
        files = {report.FIGURES: None, report.ROWS: report.TABLE}
        check_replaceable(folder, f"{test} evaluation", files, [Path(data)], overwrite)

    rule = Classes(merge_up_to, tuple(only))
    columns = Columns(label, group, split_column, tuple(ignore_columns))
    dataset = load_dataset(
        Path(data),
        columns,
        scorer,
        Classes(),
        trained[0].method.read_folder if trained else None,
        (rater, against),
    )
    scale = scorer.test.scale_for(dataset.label_name, scale)
    with_rubric = BUILT_IN in methods or (model is None and not methods and against is None)
    if reversed_labels:
        dataset = reversal.turned(dataset, scorer.test.scale(scale))
    perhaps_reversed = (
        with_rubric and reversed_labels is None and reversal.could_be(dataset, scorer.test.scale(scale))
    )
    dataset = by_class(dataset, Path(data), rule)
    if dataset.is_split and trained:
        if splits or repeats:
            raise UsageError(
                f"{data} has a split of its own, and --splits and --repeats would train on its test part. "
                "Leave them out, or set a table's split aside with --ignore-column"
            )
        scheme = GIVEN
    if model is not None and dataset.ages and not scorer.layout.takes_pictures:
        reader = with_models(test, [model], **options | {"ages": options.get("ages") or dataset.ages})
    if with_rubric and not perhaps_reversed:
        outcomes.check_comparable([item.label for item in dataset.items], scorer.test, scale)

    with scratch_in(folder) as scratch:
        samples = read_samples(
            dataset, reader, [method.view for method in trained], jobs, progress, audit_of(scorer.test)
        )
        samples = replace(samples, review_below=scorer.reporting.review_below)
        if perhaps_reversed:
            samples = reversal.settled(samples, scorer.test.scale(scale), rule)
            outcomes.check_comparable(samples.classes, scorer.test, scale)
        if dataset.is_split and model is not None:
            samples = samples[as_marked(samples).test]
        made = make_splits(samples, scheme, repeats, seed) if trained else []
        tested = (
            cross_validate(trained, samples, made, Workspace(scorer, scale, seed, scratch, progress))
            if trained
            else []
        )
        if with_rubric:
            tests = [split.test for split in made] or [np.arange(len(samples))]
            place = 0 if not methods or methods[0] == BUILT_IN else len(tested)
            tested.insert(place, _built_in(scorer, samples, tests, scale, rule))
        if against is not None:
            tested.append(Tested(f"{against} against {rater}", outcomes.of_second_rater(samples, rule), {}))
        if isinstance(reader, WithModels):
            tested.append(_saved_model(reader, samples))
        notes = _notes(samples, tested, reader, bool(made))
        evaluation = Evaluation(
            test, samples, scheme if made else None, tuple(made), seed, tuple(tested), notes
        )
        if folder is not None:
            if (
                model is None and scale
            ):  # So that each picture gives the reasons and the doubts of that scale.
                reader = replace(
                    scorer, reporting=Reporting.of(scorer.test.scales, scale, samples.review_below)
                )
            report.write(evaluation, reader, folder, jobs)
    return evaluation
