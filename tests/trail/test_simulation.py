import numpy as np
import pytest
import shapely

from cogdraw.core.geometry import xy
from cogdraw.trail.simulation.form import random_form
from cogdraw.trail.simulation.line import KINDS
from cogdraw.trail.simulation.sheet import random_sheet


def test_the_right_line_of_every_layout_is_clear_of_itself_and_of_other_circles():
    for seed in range(20):
        form = random_form(np.random.default_rng(seed))
        assert shapely.LineString(xy(form.centres)).is_simple
        for index in range(9):
            link = shapely.LineString(xy(form.centres[index : index + 2]))
            others = shapely.MultiPoint(xy(np.delete(form.centres, [index, index + 1])))
            assert link.distance(others) > 1.9 * form.radius


@pytest.mark.parametrize("kind", KINDS)
def test_only_a_right_line_takes_the_right_route(kind):
    sheet = random_sheet(np.random.default_rng(1), kind)
    assert (sheet.routes == [list(range(10))]) == (kind == "right")
    assert (sheet.drawn(200, 2).min() == 255) == (kind == "untouched")
