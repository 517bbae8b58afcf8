import numpy as np
import pandas as pd
import pytest
from PIL import Image

import cogdraw
from cogdraw.cube.simulation.gallery import strokes_of
from cogdraw.simulation import paper
from tests.drawings import clock

SCALES = "moca_clock,moca_cube"


def _packet(path, seed, hands, whole_cube):
    """A page for each drawing. `whole_cube` is None if the cube was not given."""
    pages = [clock(seed, **({} if hands else {"hands": ()}))]
    if whole_cube is not None:
        copy = strokes_of(np.random.default_rng(seed), "correct" if whole_cube else "line missing")
        pages.append(paper.cropped(copy, 320, 2.5))
    first, *rest = map(Image.fromarray, pages)
    first.save(path, save_all=True, append_images=rest)
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Hands are worth 6 points of the total, and the cube 4."""
    folder, rows = tmp_path_factory.mktemp("packets"), []
    for seed in range(20):
        hands, cube = seed % 2, seed // 2 % 2
        file = _packet(folder / f"{seed}.tif", seed, hands, cube)
        rows.append({"file": file, "total": 18 + 6 * hands + 4 * cube + seed % 3 / 2})
    manifest = cogdraw.train("packet", pd.DataFrame(rows), folder / "model", label="total", scales=SCALES)
    assert manifest.estimates["r_squared"].value > 0.7
    assert len(set(manifest.details["measures"])) == len(manifest.details["measures"])
    return folder / "model"


def test_a_total_is_predicted_from_every_drawing_of_a_packet(model, tmp_path):
    for hands, cube, total in ((1, 1, 28.5), (1, 0, 24.5), (0, 1, 22.5)):
        file = _packet(tmp_path / "new.tif", 50, hands, cube)
        row = cogdraw.score("packet", file, model=model, scales=SCALES)
        assert row.prediction == pytest.approx(total, abs=1.9)
    (explained,) = cogdraw.explain(file, model, scales=SCALES)
    assert explained.prediction == row.prediction
    assert explained.predictions[0].explanation.contributions[0][0].startswith("Clock: ")


def test_a_packet_that_lacks_a_drawing_that_the_model_counts_on_goes_to_review(model, tmp_path):
    row = cogdraw.score("packet", _packet(tmp_path / "new.tif", 50, 1, None), model=model, scales=SCALES)
    assert (row.status, "prediction" in row.doubtful) == ("review", True)
    assert "not scored here (Cube)" in row.message


def test_a_second_run_into_a_study_predicts_the_same(model, tmp_path, cli):
    _packet(tmp_path / "new.tif", 50, 1, 0)
    options, tables = ("--model", model, "--scales", SCALES, "--study", "s.cogdraw", "--report", "report"), []
    for _ in range(2):
        done = cli("score", "packet", "new.tif", *options, "--out", "scores.csv")
        assert done.returncode == 0, done.stderr
        tables.append(pd.read_csv(tmp_path / "scores.csv"))
    pd.testing.assert_frame_equal(*tables)
    assert f"predicts {tables[0].prediction[0]}" in (tmp_path / "report" / "index.html").read_text("utf-8")
