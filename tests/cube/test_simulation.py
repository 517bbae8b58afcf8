import numpy as np
import pytest

from cogdraw.core.geometry import Box
from cogdraw.cube.simulation import copies, plans


@pytest.mark.parametrize("kind", plans.PLANS)
def test_every_kind_of_copy_is_about_as_large_as_the_model(kind):
    rng = np.random.default_rng(0)
    for mess in np.linspace(0, 1, 20):
        points = np.concatenate(copies.copy_of_kind(rng, kind, mess).strokes)
        assert 0.4 < Box.around(points).side < 3.5


def test_the_model_has_three_lines_at_each_of_eight_corners():
    ends = np.concatenate(copies.model(np.random.default_rng(0)))
    assert np.unique(ends, return_counts=True)[1].tolist() == [3] * 8
