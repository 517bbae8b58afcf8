"""The cube and the trail have no learning code of their own."""

import numpy as np
import pytest

import cogdraw
from cogdraw.cube.simulation.gallery import strokes_of
from cogdraw.simulation import paper
from cogdraw.trail.simulation.line import Manner
from cogdraw.trail.simulation.sheet import random_sheet
from tests.drawings import save


def cube(rng, right):
    return paper.cropped(strokes_of(rng, "correct" if right else "line missing"), 320, 2.5)


def trail(rng, right):
    return random_sheet(rng, "right" if right else "swapped", Manner()).picture()


@pytest.mark.parametrize(("test", "draw"), [("cube", cube), ("trail", trail)])
def test_it_is_evaluated_and_trained(test, draw, tmp_path):
    rng = np.random.default_rng(0)
    for number in range(10):
        save(draw(rng, number % 2), tmp_path / "data" / ("fail", "pass")[number % 2] / f"{number}.png")
    (tested,) = cogdraw.evaluate(test, tmp_path / "data").tested
    assert tested.settings["scale"] == f"moca_{test}"
    assert tested.estimates["accuracy"].value >= 0.9
    cogdraw.train(test, tmp_path / "data", tmp_path / "model")
    said = [cogdraw.score(test, draw(rng, right), model=tmp_path / "model").prediction for right in (0, 1)]
    assert said == [0, 1]
