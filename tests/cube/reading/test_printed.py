import numpy as np
import pytest

from cogdraw.core.geometry import Box
from cogdraw.cube.reading.measures import recedes_deg
from cogdraw.cube.reading.printed import model_by_outline, without_model
from cogdraw.cube.wireframe import LINES, corners_of
from cogdraw.simulation import paper, pen

CORNERS = 100 * corners_of(1, -1j, 0.45 * pen.turn(-40))


def ink_of(corners, pen_px=2):
    return 255 - paper.inked(list(corners[LINES]), 300, 300, pen_px)


@pytest.mark.parametrize("turn_deg", [0, 3, 90, 200])
@pytest.mark.parametrize("pen_px", [1, 4])
def test_the_outline_gives_the_models_corners_and_facing(turn_deg, pen_px):
    corners = CORNERS * pen.turn(turn_deg) + 150 + 150j
    ink = ink_of(corners, pen_px)
    model = model_by_outline(ink, Box.around(corners))
    assert np.abs(model.corners[:, None] - corners).min(0).max() < 1.5 + pen_px / 2
    assert (recedes_deg(model) + turn_deg) % 180 == pytest.approx(40, abs=3)
    assert without_model(ink, model).sum() < 0.05 * ink.sum()


def test_an_outline_whose_opposite_sides_differ_is_no_model():
    corners = CORNERS + 150 + 150j + 9j * (np.arange(8) == 7)
    assert model_by_outline(ink_of(corners), Box.around(corners)) is None
