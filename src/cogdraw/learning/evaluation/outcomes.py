"""Turn what a scorer or a model said of each drawing into outcomes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cogdraw.core.doubt import confidence_in
from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Floats, Indices
from cogdraw.core.scorer import Scoring
from cogdraw.core.test import Test
from cogdraw.learning.dataset import Classes, Label
from cogdraw.learning.evaluation.metrics import Outcomes
from cogdraw.learning.samples import Samples


def _outcomes(
    samples: Samples,
    tests: Sequence[Indices],
    classes: tuple[Label, ...],
    said: Sequence[Label | None],
    ranking: Floats,
    probability: Floats,
    confidence: Floats,
) -> Outcomes:
    tested = np.concatenate(tests)
    return Outcomes(
        classes=classes,
        sample=tested,
        split=np.repeat(np.arange(len(tests)), [len(test) for test in tests]),
        group=samples.groups[tested],
        truth=np.array([classes.index(samples.all[index].item.label) for index in tested]),
        predicted=np.array([len(classes) if label is None else classes.index(label) for label in said]),
        ranking=ranking,
        probability=probability,
        confidence=confidence,
        review_below=samples.review_below,
    )


def of_probabilities(
    samples: Samples, tests: Sequence[Indices], classes: tuple[Label, ...], probabilities: Floats
) -> Outcomes:
    """One row of `probabilities` for each drawing tested. A row of NaN is a page with no drawing."""
    scored = ~np.isnan(probabilities[:, 0])
    as_given, probabilities = probabilities, np.nan_to_num(probabilities)
    said = [
        classes[best] if given else None for best, given in zip(probabilities.argmax(1), scored, strict=True)
    ]
    above = probabilities[:, ::-1].cumsum(1)[:, -2::-1]
    best, results = probabilities.max(1), [samples.all[index].result for index in np.concatenate(tests)]
    # A saved model's own probability is already among its row's doubts.
    confidence = [
        confidence_in(["prediction"], result.every_doubt) * (1 if result.predictions else probability)
        if result.measured
        else 0
        for result, probability in zip(results, best, strict=True)
    ]
    found = _outcomes(
        samples, tests, classes, said, above, np.where(scored, best, np.nan), np.array(confidence)
    )
    return replace(found, probabilities=as_given)


def check_comparable(labels: Sequence[Label], test: Test, column: str) -> None:
    scale = test.scale(column)
    if set(labels) == {0, 1} and scale.out_of > 1:
        passed_or_failed = ", ".join(name for name, one in test.judged.items() if one.out_of == 1)
        raise UsageError(
            f"the labels are pass and fail, and {column} runs to {scale.out_of}. Give --scale one of "
            f"{passed_or_failed}, write the scores themselves, or name a --method to train"
        )
    if foreign := [label for label in labels if label not in scale.allowed]:
        raise UsageError(
            f"the label {foreign[0]!r} is not a {column} score ({', '.join(map(str, scale.allowed))}). Name the scale "
            f"that the labels are on with --scale, from: {', '.join(test.judged)}. For other labels, "
            "name a --method to train: ordinal for classes, or ridge for a number"
        )


def of_rubric(
    samples: Samples, tests: Sequence[Indices], scorer: Scoring, scale: str, rule: Classes
) -> Outcomes:
    results = [samples.all[index].result for index in np.concatenate(tests)]
    scores = [result.score(scale) for result in results]
    points = [None if score is None else score.points for score in scores]
    said = [None if score is None else rule.of(score) for score in points]
    if rule.only:  # Made to choose among these classes, the rubric's choice is the nearest.
        said = [None if s is None else min(samples.classes, key=lambda c: abs(int(c) - int(s))) for s in said]
    classes = tuple(sorted({*samples.classes, *(label for label in said if label is not None)}))
    ranking = np.array([-1 if score is None else score for score in points], float)
    probability = np.full(len(results), np.nan)
    if (column := scorer.test.scale(scale).probability_column) in scorer.test.result_type.columns():
        chance = np.array([getattr(result, str(column)) for result in results], float)
        ranking, probability = np.nan_to_num(chance), np.where(ranking == 1, chance, 1 - chance)
    confidence = np.array(
        [0 if score is None or score.points is None else score.confidence for score in scores], float
    )
    return _outcomes(
        samples, tests, classes, said, np.tile(ranking[:, None], len(classes) - 1), probability, confidence
    )


def of_second_rater(samples: Samples, rule: Classes) -> Outcomes:
    given = [int(sample.item.second_label or 0) for sample in samples.all]
    said = [rule.of(score) for score in given]
    classes, count = tuple(sorted({*samples.classes, *said})), len(samples)
    ranking = np.tile(np.array(given, float)[:, None], len(classes) - 1)
    return _outcomes(
        samples, [np.arange(count)], classes, said, ranking, np.full(count, np.nan), np.full(count, np.nan)
    )
