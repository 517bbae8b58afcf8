import csv
import json
import shutil
from dataclasses import fields

import numpy as np
import pytest

import cogdraw
from cogdraw.clock.simulation.plan import PlannedHand
from cogdraw.clock.tolerances import Tolerances
from cogdraw.learning.choosing import parse_methods
from cogdraw.learning.folder import read_manifest
from cogdraw.learning.with_model import with_models
from cogdraw.output.earlier import check_table
from cogdraw.output.tables import open_table, scores_table
from tests.drawings import clock, save


def test_the_default_model_predicts_and_leaves_the_rubric_alone(ordinal):
    for plan, label in (({"hands": ()}, 3), ({"spokes": 8}, 4), ({}, 5)):
        plain, predicted = (
            cogdraw.score("clock", clock(98, **plan), model=model) for model in (None, ordinal)
        )
        assert (predicted.prediction, predicted.shulman) == (label, plain.shulman)
        assert predicted.probability > 0.6
        (said,), row = predicted.predictions, predicted.row()
        assert list(row) == [
            *plain.row(),
            "prediction",
            "probability",
            *(f"probability_{n}" for n in (3, 4, 5)),
        ]
        assert row[f"probability_{label}"] == predicted.probability == round(said.by_class[label], 4)
        assert predicted.probability_3 + predicted.probability_4 + predicted.probability_5 == pytest.approx(
            1, abs=1e-3
        )
    assert cogdraw.score("clock", np.full((99, 99), 255, np.uint8), model=ordinal).prediction is None


def test_a_table_with_a_models_columns_is_replaced_and_has_them_for_unread_files_too(ordinal, tmp_path):
    scorer, path = with_models("clock", [ordinal]), tmp_path / "scores.csv"
    with open_table(path, scores_table(scorer), []) as add:
        add(cogdraw.score("clock", clock(98), model=ordinal))
        add(scorer.failed("torn"))
    assert [bool(row["probability_5"]) for row in csv.DictReader(path.read_text().splitlines())] == [
        True,
        False,
    ]
    assert check_table(path, scores_table(scorer.scorer))


def test_a_second_run_into_a_study_gives_the_same_predictions(ordinal, clock_file, tmp_path, cli):
    save(np.full((99, 99), 255, np.uint8), clock_file.with_name("blank.png"))
    tables = []
    for _ in range(2):
        done = cli("score", "clock", "in", "--model", ordinal, "--study", "s.cogdraw", "--out", "scores.csv")
        assert done.returncode == 0, done.stderr
        tables.append(list(csv.DictReader((tmp_path / "scores.csv").read_text().splitlines())))
    assert tables[0] == tables[1]
    assert [bool(row["probability_5"]) for row in tables[1]] == [False, True]
    for _ in range(2):
        assert cli("export", "s.cogdraw", "--out", "final.csv").returncode == 0
    *_, exported = csv.DictReader((tmp_path / "final.csv").read_text("utf-8-sig").splitlines())
    assert exported["probability_5"] == tables[0][1]["probability_5"]


def test_with_a_model_a_forgotten_time_is_still_named(ordinal, tmp_path, cli):
    hands = (PlannedHand(250, 0.5), PlannedHand(120, 0.8))
    files = [save(clock(seed, hands=hands), tmp_path / "in" / f"{seed}.png") for seed in range(4)]
    assumed, told = (cogdraw.score("clock", files[0], model=ordinal, time=time) for time in (None, "8:20"))
    assert assumed.message.count("11:10 was assumed") == 1
    assert ("assumed" in told.message, assumed.prediction < told.prediction) == (False, True)
    done = cli("score", "clock", "in", "--model", ordinal, "--out", "scores.csv")
    assert (done.returncode, "--time 8:20" in done.stderr) == (2, True)
    assert not (tmp_path / "scores.csv").exists()


def test_workers_read_what_this_process_does(ordinal, rated, tmp_path, afresh):
    assert cogdraw.train("clock", rated, tmp_path, jobs=2).sha256 == read_manifest(ordinal).sha256


def test_it_learns_a_stricter_rater(tmp_path):
    def drawing(seed, hour):
        return clock(seed, hands=(PlannedHand(333, hour), PlannedHand(60, 0.8)))

    for seed in range(24):
        save(drawing(seed, 0.66 if seed % 2 else 0.4), tmp_path / "data" / str(5 - seed % 2) / f"{seed}.png")
    cogdraw.train("clock", tmp_path / "data", tmp_path / "model")
    results = [
        cogdraw.score("clock", drawing(seed, 0.66), model=tmp_path / "model") for seed in range(50, 56)
    ]
    assert sum(r.prediction == 4 for r in results) >= 5
    assert sum(r.shulman == 5 for r in results) >= 3


def test_contributions_add_up_and_name_the_fault(ordinal, tmp_path, cli):
    paths = [save(clock(98, **plan), tmp_path / f"{n}.png") for n, plan in enumerate(({"spokes": 8}, {}))]
    spoked, normal = (result.predictions[0] for result in cogdraw.explain(paths, ordinal))
    log_odds = [np.log(said.probabilities[2] / (1 - said.probabilities[2])) for said in (spoked, normal)]
    totals = [sum(push for _, push in said.explanation.contributions) for said in (spoked, normal)]
    assert totals[0] - totals[1] == pytest.approx(log_odds[0] - log_odds[1])
    assert (
        dict(spoked.explanation.contributions)["spokes"] <= dict(normal.explanation.contributions)["spokes"]
    )
    assert cli("explain", paths[0], "--model", ordinal, "--out", "why").returncode == 0
    assert spoked.explanation.contributions[0][0] in (tmp_path / "why" / "index.html").read_text("utf-8")


def test_a_model_folder_holds_no_drawing_name_or_pickle(ordinal, rated):
    assert sorted(path.suffix for path in ordinal.iterdir()) == [".json", ".md", ".safetensors"]
    everything = b"".join(path.read_bytes() for path in ordinal.iterdir())
    assert b".png" not in everything
    assert rated.name.encode() not in everything
    assert "| train | 8 | 8 | 8 |" in (ordinal / "MODEL_CARD.md").read_text()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder, manifest: manifest.update(format=99), "newer cogdraw"),
        (lambda folder, manifest: manifest.pop("classes"), "damaged"),
        (lambda folder, manifest: manifest.update(weights="../elsewhere"), "damaged"),
        (lambda folder, manifest: manifest.update(test="pentagons"), "trained for the pentagons"),
        (lambda folder, manifest: (folder / manifest["weights"]).write_bytes(b"cut"), "missing or damaged"),
    ],
)
def test_a_damaged_or_foreign_model_is_refused(ordinal, tmp_path, damage, cause):
    folder = shutil.copytree(ordinal, tmp_path / "model")
    manifest = json.loads((folder / "manifest.json").read_text())
    damage(folder, manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(cogdraw.UsageError, match=cause):
        cogdraw.score("clock", clock(), model=folder)


def test_a_model_of_another_readers_measures_still_predicts_and_asks_to_be_trained_again(ordinal, tmp_path):
    folder = shutil.copytree(ordinal, tmp_path / "model")
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"reader": "clock-00000000"}))
    own, other = (cogdraw.score("clock", clock(98), model=model) for model in (ordinal, folder))
    assert (own.doubtful, other.doubtful, other.prediction) == ((), ("prediction",), own.prediction)
    assert "Train it again" in other.message
    same_weights = manifest["reader"].partition(".")[0]
    (folder / "manifest.json").write_text(json.dumps(manifest | {"reader": same_weights}))
    older = cogdraw.score("clock", clock(98), model=folder)
    assert (older.status, "another version" in older.message) == ("ok", True)


def test_other_tolerances_than_in_training_are_refused(ordinal, tmp_path):
    (tmp_path / "site.toml").write_text(f"[clock]\n{fields(Tolerances)[0].name} = 0.123")
    with pytest.raises(cogdraw.UsageError, match="other tolerances"):
        cogdraw.score("clock", clock(), model=ordinal, tolerances=tmp_path / "site.toml")


def test_a_prediction_goes_to_review_by_the_threshold_that_scales_do(ordinal):
    usual, strict = (
        cogdraw.score("clock", clock(98), model=ordinal, review_below=below) for below in (None, 1)
    )
    assert usual.confidence <= round(usual.probability, 3)
    assert ("prediction" in usual.doubtful, "prediction" in strict.doubtful) == (False, True)


@pytest.mark.parametrize(
    ("spec", "settings", "cause"),
    [
        ("detector", [], "no method called 'detector'"),
        ("api-net:pairs=near", [], "one of embedding, raw, random"),
        ("transfer:epsilon=1", [], "no setting epsilon"),
        ("ordinal", ["lambda=1"], "none of the methods"),
        ("api-net", ["epochs=1.5"], "whole number"),
        ("api-net:augmentation=figure", [], "turns and flips"),
    ],
)
def test_a_wrong_setting_is_named(spec, settings, cause):
    with pytest.raises(cogdraw.UsageError, match=cause):
        parse_methods("clock", [spec], settings)
