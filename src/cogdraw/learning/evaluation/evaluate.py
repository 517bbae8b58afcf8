"""`cogdraw evaluate`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
from cogdraw.learning.dataset import Classes, Dataset, Label
from cogdraw.learning.evaluation import files, outcomes, report, reversal
from cogdraw.learning.evaluation.evaluation import Evaluation
from cogdraw.learning.evaluation.harness import BUILT_IN, Tested, cross_validate
from cogdraw.learning.labels import by_class, load_dataset
from cogdraw.learning.method import Workspace, scratch_in
from cogdraw.learning.numeric import evaluation as numeric
from cogdraw.learning.numeric import report as numeric_report
from cogdraw.learning.numeric.evaluation import NumericEvaluation
from cogdraw.learning.numeric.labels import asked_for_numbers
from cogdraw.learning.samples import Progress, Samples, audit_of, read_samples
from cogdraw.learning.saved import Regression, Saved
from cogdraw.learning.splits import GIVEN, USUAL, as_marked, check_scheme, make_splits
from cogdraw.learning.with_model import WithModels, with_models
from cogdraw.output.report import check_replaceable
from cogdraw.output.scratch import scratch_folder
from cogdraw.output.tables import write_csv_row
from cogdraw.registry import scoring_named
from cogdraw.tables.frame import TableLike, paths_among, source_of

PathLike = str | os.PathLike[str]


@contextmanager
def _reader_of(
    dataset: Dataset, scorer: Scoring, model: PathLike | None, options: dict[str, Any]
) -> Iterator[Scoring]:
    """A saved model that needs ages is given those of the labels, unless the user named a table of them."""
    aged = [item for item in dataset.items if item.age is not None]
    if model is None:
        yield scorer
    elif "ages" not in scorer.test.options or options.get("ages") or not aged:
        yield with_models(scorer.test.name, [model], **options)
    else:
        with scratch_folder() as scratch:
            with (scratch / "labels.csv").open("wb") as table:
                write_csv_row(table, ("file", "age"))
                for item in aged:
                    write_csv_row(table, (str(Path(item.file).absolute()), item.age))
            yield with_models(scorer.test.name, [model], **options | {"ages": scratch / "labels.csv"})


def _of_numbers(
    test: str, samples: Samples, saved: Saved | None, scheme: str | None, repeats: int | None, seed: int
) -> NumericEvaluation:
    if isinstance(saved, Regression):
        return numeric.of_saved_model(test, saved.name, saved.model, samples)
    return numeric.cross_validated(test, samples, scheme, repeats, seed)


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


def _built_in(scorer: Scoring, samples: Samples, tests: list[Indices], scale: str, rule: Classes) -> Tested:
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
    data: TableLike,
    methods: Sequence[str] = (),
    *,
    out: PathLike | None = None,
    model: PathLike | None = None,
    folder: PathLike | None = None,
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
) -> Evaluation | NumericEvaluation:
    """Compare cogdraw's scores, a trained model or several methods with your own labels.

    `test` is the name of a test, or `"packet"`. `data` is a pandas DataFrame or a table with a `file` column and a column of labels,
    a folder with a sub-folder for each label, or a study.

    With no `methods` and no `model`, the built-in scorer is tested on every drawing. For packets, that needs the
    column of labels to be named after a scale, such as `moca_visuospatial`.
    Each of `methods` is trained and tested on the same splits. If the labels are numbers to predict, such as the
    total of a whole examination, the `ridge` method is tested and the result is a `NumericEvaluation`.

    - `out` is a folder for the report. Without it, nothing is written. `overwrite` lets the report replace files
      that are not an earlier report of the same kind.
    - `model` is a folder that `train` wrote.
    - `folder` is where the table's files are. By default that is the table's own folder, or the working directory
      for a DataFrame.
    - `label`, `group` and `split_column` name the columns that hold the labels, the participants and your own
      split. `ignore_columns` names columns that look like one of these and are not.
    - `rater` takes a study's labels from one rater, and `against` compares a second rater with that one.
    - `scale` is the scale that the labels are on. `reversed_labels` says whether they are on its reversed
      version, which is otherwise found out from the scores.
    - `merge_up_to` makes one class of this score and all below it, and `only` leaves out all other classes.
    - `splits` is `"50/25/25"`, `"loo"` or a number of folds such as `"5-fold"`. `repeats` says how often to split,
      and `seed` fixes the random choices.
    - `settings` are the methods' settings, each written as `"name=value"`.
    - `jobs` is the number of cores, and `progress` is called with a line of text now and then.
    - Any other `options` go to the scorer, such as `time="8:20"` or `review_below=0.9`.
    """
    source, scorer = source_of(data, "labels"), scoring_named(test, **options)
    if model is not None and methods:
        raise UsageError("--model tests a finished model and --method trains new ones. Give one or the other")
    saved = None if model is None else with_models(test, [model], **options).saved[0]
    if saved is not None and merge_up_to is None:
        merge_up_to = saved.manifest.merge_up_to
    rule, methods = Classes(merge_up_to, tuple(only)), [methods] if isinstance(methods, str) else methods
    about_classes = bool(rule != Classes() or scale or reversed_labels or against or settings)
    if model is None and set(methods) <= {BUILT_IN}:
        numbers = False if methods or about_classes else None
    else:
        numbers = asked_for_numbers(
            scorer.test, methods if saved is None else [saved.manifest.method], about_classes
        )
    if not numbers and not scorer.test.judged and model is None and against is None:
        methods = methods or [default_method(scorer.test)]  # There is no built-in verdict to test.
        if BUILT_IN in methods:
            raise UsageError(f"the {test} test has no built-in score. Name a method to train")
    if against is not None and (rater is None or methods or model):
        raise UsageError(
            "--against compares two raters. Name the first with --rater, and give no --method or --model"
        )
    trained = [] if numbers else parse_methods(test, [name for name in methods if name != BUILT_IN], settings)
    scheme = splits or next(
        (one.method.usual_splits for one in trained if one.method.usual_splits != USUAL), USUAL
    )
    check_scheme(scheme)
    written = None if out is None else Path(out)
    if written is not None:
        kinds = {files.FIGURES: None, files.ROWS: files.TABLE}
        check_replaceable(written, f"{test} evaluation", kinds, paths_among(source), overwrite)

    where = None if folder is None else Path(folder)
    columns = Columns(label, group, split_column, tuple(ignore_columns), numeric=numbers, folder=where)
    own_way = trained[0].method.read_folder if trained else None
    dataset = load_dataset(source, columns, scorer, Classes(), own_way, (rater, against))
    if dataset.is_split and (trained or (dataset.is_numeric and model is None)):
        if splits or repeats:
            raise UsageError(
                f"{source} has a split of its own, and --splits and --repeats would train on its test part. "
                "Leave them out, or set a table's split aside with --ignore-column"
            )
        scheme = GIVEN
    if dataset.is_numeric:
        samples = numeric.read(dataset, scorer, jobs, progress)
        found = _of_numbers(test, samples, saved, splits, repeats, seed)
        if written is not None:
            numeric_report.write(found, scorer.layout, written)
        return found

    scale = scorer.test.scale_for(dataset.label_name, scale)
    with_rubric = BUILT_IN in methods or (model is None and not methods and against is None)
    if reversed_labels:
        dataset = reversal.turned(dataset, scorer.test.scale(scale))
    perhaps_reversed = (
        with_rubric and reversed_labels is None and reversal.could_be(dataset, scorer.test.scale(scale))
    )
    dataset = by_class(dataset, source, rule)
    if with_rubric and not perhaps_reversed:
        outcomes.check_comparable([item.label for item in dataset.items], scorer.test, scale)

    with scratch_in(written) as scratch, _reader_of(dataset, scorer, model, options) as reader:
        samples = read_samples(
            dataset, reader, [method.view for method in trained], jobs, progress, audit_of(scorer.test)
        )
        reporting = Reporting.of(scorer.test.scales, None, options.get("review_below"))
        samples = replace(samples, review_below=reporting.review_below)
        if perhaps_reversed:
            samples = reversal.settled(samples, scorer.test.scale(scale), rule)
            outcomes.check_comparable(samples.classes, scorer.test, scale)
        if dataset.is_split and model is not None:
            samples = samples[as_marked(samples).test]
        made = make_splits(samples, scheme, repeats, seed) if trained else []
        tested = (
            cross_validate(trained, samples, made, Workspace(scorer, scale, seed, scratch, progress))
            if trained and isinstance(scorer, Scorer)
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
        if written is not None:
            # So that each picture gives the reasons and the doubts of that scale.
            on_scale = scoring_named(test, **options | {"scales": scale or None})
            report.write(evaluation, on_scale if model is None else reader, written, jobs)
    return evaluation
