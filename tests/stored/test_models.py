"""A model folder that a release wrote must predict in every later one. Never rewrite these folders."""

from pathlib import Path

import pytest

import cogdraw
from cogdraw.learning.folder import read_manifest
from tests.drawings import clock
from tests.handwriting.learning.test_screens import cohort

STORED = Path(__file__).parent
PLANS = ({"hands": ()}, {"spokes": 8}, {})


def stored(name):
    return pytest.mark.parametrize(
        "model", sorted(STORED.glob(f"*/{name}")), ids=lambda path: path.parent.name
    )


@stored("model")
def test_a_model_of_shulman_scores(model):
    results = [cogdraw.score("clock", clock(98, **plan), model=model) for plan in PLANS]
    assert [result.prediction for result in results] == [3, 4, 5]
    assert results[2].probability_5 == results[2].probability
    assert read_manifest(model).to_frame().figure[0] == "accuracy"


@stored("model-handwriting")
def test_a_handwriting_screen(model, tmp_path):
    results = cogdraw.score_files("handwriting", cohort(tmp_path, 4, seed=1), model=model)
    assert [(result.prediction, result.status) for result in results] == [("ad", "ok")] * 2 + [
        ("hc", "ok")
    ] * 2


@stored("model-ridge")
def test_a_model_of_a_number(model):
    handless, _, right = (cogdraw.score("clock", clock(98, **plan), model=model) for plan in PLANS)
    assert handless.prediction + 3 < right.prediction < right.prediction_high <= 30
