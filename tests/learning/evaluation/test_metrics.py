import numpy as np
import pytest
from sklearn import metrics as reference

from cogdraw.learning.evaluation.comparison import compare
from cogdraw.learning.evaluation.metrics import Outcomes, estimates, figures


def _outcomes(truth, predicted, ranking=None, groups=None, classes=(3, 4, 5)):
    count, everyone = len(truth), np.arange(len(truth))
    ranking = np.tile(np.array(predicted if ranking is None else ranking, float)[:, None], len(classes) - 1)
    groups, zeros = everyone if groups is None else np.array(groups), np.zeros(count, int)
    return Outcomes(
        classes, everyone, zeros, groups, np.array(truth), np.array(predicted), ranking, zeros * np.nan, zeros
    )


@pytest.mark.parametrize("count", [2, 3])
def test_figures_match_scikit_learn(count):
    rng = np.random.default_rng(0)
    truth = rng.integers(count, size=200)
    ranking = (truth + rng.normal(0, 0.7, 200)).round(1)
    predicted = ranking.round().clip(0, count - 1).astype(int)
    average = "binary" if count == 2 else "weighted"
    precision, recall, f1, _ = reference.precision_recall_fscore_support(truth, predicted, average=average)
    specificities = [reference.recall_score(truth != c, predicted != c) for c in range(count)]
    assert figures(_outcomes(truth, predicted, ranking, classes=(3, 4, 5)[:count])) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(truth, predicted),
            "balanced_accuracy": reference.balanced_accuracy_score(truth, predicted),
            "precision": precision,
            "recall": recall,
            "specificity": specificities[1]
            if count == 2
            else np.average(specificities, weights=np.bincount(truth)),
            "f1": f1,
            "auroc": np.mean([reference.roc_auc_score(truth > cut, ranking) for cut in range(count - 1)]),
            "weighted_kappa": reference.cohen_kappa_score(truth, predicted, weights="quadratic"),
        }
    )


def test_no_score_counts_as_wrong():
    assert figures(_outcomes([0, 1, 2, 2], [0, 1, 2, 3]))["accuracy"] == 0.75


def test_a_perfect_few_are_not_certain():
    accuracy = estimates(_outcomes([0, 1] * 10, [0, 1] * 10, classes=(0, 1)))["accuracy"]
    assert (accuracy.value, accuracy.high) == (1, 1)
    assert accuracy.low == pytest.approx(0.88, abs=0.04)  # Jeffreys' interval for 20 of 20.


def test_repeat_visits_do_not_narrow_an_interval():
    truth, predicted = np.repeat([0, 1] * 15, 10), np.repeat([0, 1] * 12 + [1, 0] * 3, 10)
    people, drawings = (
        estimates(_outcomes(truth, predicted, groups=groups, classes=(0, 1)))["accuracy"]
        for groups in (np.arange(300) // 10, None)
    )
    assert people.high - people.low > 2.5 * (drawings.high - drawings.low)


def test_one_class_alone_gives_no_auroc_or_kappa():
    found = estimates(_outcomes([2, 2, 2], [2, 2, 1]))
    assert (found["auroc"].value, found["weighted_kappa"].value) == (None, None)
    assert found["accuracy"].value == pytest.approx(2 / 3)


def test_the_comparison_against_closed_forms():
    comparison = compare({"a": np.array([0.8, 0.82, 0.84]), "b": np.array([0.74, 0.78, 0.82])})
    first = comparison.contrasts[0]
    # The differences give t = 2 sqrt(3) on 2 degrees of freedom; the variances, F = 1/4 on 2 and 2.
    assert first.p_more_accurate == pytest.approx(0.5 - np.sqrt(12 / 14) / 2)
    assert first.p_more_consistent == pytest.approx(0.2)
    assert comparison.anova_p == pytest.approx(0.1963, abs=1e-4)  # F = 2.4 on 1 and 4.
    assert compare({"a": np.ones(3), "b": np.ones(3)}).contrasts[0].p_more_accurate is None
