import numpy as np
import pytest

from cogdraw.learning.evaluation.metrics import Outcomes
from cogdraw.learning.evaluation.review import review_of


def _outcomes(predicted, confidence, repeats=1):
    """Every label is 1. A prediction of 2 is no score."""
    each = np.tile(np.arange(len(predicted)), repeats)
    predicted, confidence = np.array(predicted)[each], np.array(confidence, float)[each]
    return Outcomes(
        (0, 1), each, 0 * each, each, 1 + 0 * each, predicted, confidence[:, None], confidence, confidence
    )


def test_each_threshold_and_band_by_hand():
    review = review_of(_outcomes([2, 0, 1, 0, 1, 1], [0, 0.5, 0.7, 0.8, 0.85, 1]))
    rows = {row.review_below: (row.sent_to_review, row.errors_caught, row.wrong) for row in review.thresholds}
    assert rows[0] == (0, 0, 0.5)
    assert rows[0.8] == pytest.approx((3 / 6, 2 / 3, 1 / 3))
    assert rows[0.9] == pytest.approx((5 / 6, 1, 0))
    bands = [(band.start, band.drawings, band.right) for band in review.calibration]
    assert bands == [(0, 1, 0), (0.6, 1, 1), (0.8, 2, 0.5), (0.95, 1, 1)]
    assert review.calibration_error == pytest.approx((0.5 + 0.3 + 0.65) / 5)


def test_testing_the_same_drawings_again_does_not_narrow_an_interval():
    once, often = (review_of(_outcomes([1] * 20, [0.9] * 20, n)).thresholds[0] for n in (1, 5))
    assert once.wrong_high == often.wrong_high == pytest.approx(0.117, abs=0.001)


def test_a_persons_scores_have_no_thresholds():
    assert review_of(_outcomes([0, 1], [np.nan] * 2)) is None
