import numpy as np
import pytest

from cogdraw.pentagons.reading.polygon_fit import pentagon_probability
from cogdraw.pentagons.reading.trace import evenly
from cogdraw.pentagons.simulation import shapes


@pytest.mark.parametrize("sides", [4, 5, 6])
def test_the_traced_line_settles_what_the_detector_leaves_open(sides):
    for seed in range(5):
        outline = evenly(100 * shapes.irregular(np.random.default_rng(seed), sides, 0.3).vertices + 300j)
        assert abs(pentagon_probability(0.5, outline) - (sides == 5)) < 0.35


def test_a_sure_detector_is_not_overruled():
    assert pentagon_probability(0.99, evenly(shapes.regular(6).vertices)) == 0.99
