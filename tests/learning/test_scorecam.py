import cv2
import numpy as np
import pytest

from cogdraw.learning.pictures.scorecam import score_cam


def test_each_map_is_weighed_by_the_softmax_of_its_score():
    features = np.array([[[2, 0], [0, 0]], [[0, 0], [0, 1]]], np.float32)
    heat = score_cam(
        np.ones((3, 9, 9), np.float32), features, lambda masked: np.log(3) * masked[:, 0, -1, -1]
    )
    # The scores are 0 and ln 3, so the weights are 1/4 and 3/4.
    assert heat == pytest.approx(np.array([[2 / 3, 0], [0, 1]]))


def test_running_a_share_of_the_maps_gives_nearly_the_same_picture():
    rng = np.random.default_rng(0)
    features = np.float32(
        [cv2.GaussianBlur(rng.exponential(size=(6, 6)) ** 3, (3, 3), 0) for _ in range(512)]
    )
    runs = []

    def scores(masked):
        runs.append(len(masked))
        return 6 * np.tanh(masked[:, 0, :12, 20:].mean((1, 2)) - masked[:, 0, 20:].mean((1, 2)))

    quick = score_cam(np.ones((3, 32, 32), np.float32), features, scores)
    assert sum(runs) < 512 / 5
    exact = score_cam(np.ones((3, 32, 32), np.float32), features, scores, exact=True)
    assert np.corrcoef(quick.ravel(), exact.ravel())[0, 1] > 0.98
