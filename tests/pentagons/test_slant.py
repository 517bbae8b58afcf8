import cv2
import numpy as np
import pytest

import cogdraw
from cogdraw.pentagons.simulation import gallery


def _form(squash, paper):
    rng = np.random.default_rng(3)
    sheet = gallery.beside_model(rng, gallery.strokes_of(rng, gallery.pair(rng)))
    return cv2.resize(sheet, None, fx=1, fy=squash, interpolation=cv2.INTER_AREA) // 5 * (paper // 51)


@pytest.mark.parametrize(
    ("squash", "paper", "given"), [(0.85, 204, False), (1, 204, True), (0.85, 255, True)]
)
def test_a_model_seen_at_a_slant_empties_the_areas_of_a_photo_alone(squash, paper, given):
    row = cogdraw.score("pentagons", _form(squash, paper))
    assert (row.model_found, row.mmse_pentagons) == (1, 1)
    assert (row.balance_pct is not None, row.area_of_model_pct is not None) == (given, given)
    assert ("slant" in row.message) != given
