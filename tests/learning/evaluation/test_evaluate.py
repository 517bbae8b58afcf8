import csv
import json
from dataclasses import replace

import pytest

import cogdraw
from cogdraw.learning import ordinal


def _table(rated, path, label=lambda file: file.parent.name[0], column="label"):
    rows = [f"{file},{label(file)},p{int(file.stem) // 2}" for file in sorted(rated.glob("*/*.png"))]
    path.write_text("\n".join([f"file,{column},participant", *rows]))
    return path


def test_the_built_in_scorer_against_a_sites_labels(cli, rated, tmp_path):
    table = _table(
        rated, tmp_path / "labels.csv", lambda file: 4 if file.stem == "023" else file.parent.name[0]
    )
    table.write_text(table.read_text() + "\n<b>gone.png,5,p99")
    done = cli("evaluate", "clock", table, "--out", "out")
    assert done.returncode == 1
    assert "row 26: <b>gone.png was not found" in done.stderr
    figures = json.loads((tmp_path / "out" / "evaluation.json").read_text())
    with (tmp_path / "out" / "predictions.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    wrong = [row["file"] for row in rows if row["agrees"] == "0"]
    assert any(file.endswith("023.png") for file in wrong)
    assert figures["methods"]["built-in"]["accuracy"]["value"] == pytest.approx(1 - len(wrong) / 24)
    assert (figures["drawings"], figures["groups"]) == (24, 12)
    page = (tmp_path / "out" / "index.html").read_text("utf-8")
    assert page.count("<article") == len(wrong) <= 3
    assert "&lt;b&gt;gone.png" in page


def test_labels_are_compared_with_the_scale_that_they_are_named_after(rated, tmp_path):
    table = _table(rated, tmp_path / "t.csv", lambda file: int(not file.parent.name.startswith("3")), "Hands")
    (tested,) = cogdraw.evaluate("clock", table, label="hands").tested
    assert tested.settings["scale"] == "moca_hands"
    assert tested.estimates["accuracy"].value > 0.9
    with pytest.raises(cogdraw.UsageError, match="--scale"):
        cogdraw.evaluate("clock", _table(rated, tmp_path / "t.csv", lambda file: 9))


def test_methods_share_their_splits_and_never_see_a_test_drawing(rated, tmp_path, monkeypatch):
    fitted_on, fit = [], ordinal.fit

    def spy(settings, train, validation, work):
        fitted_on.append({sample.item.participant for sample in train.all + validation.all})
        return fit(settings, train, validation, work)

    monkeypatch.setattr(ordinal, "ORDINAL", replace(ordinal.ORDINAL, fit=spy))
    evaluation = cogdraw.evaluate(
        "clock", _table(rated, tmp_path / "t.csv"), ["built-in", "ordinal"], splits="4-fold", out=tmp_path
    )
    built_in, trained = evaluation.tested
    assert built_in.outcomes.sample.tolist() == trained.outcomes.sample.tolist()
    for people, split in zip(fitted_on, evaluation.splits, strict=True):
        assert people.isdisjoint(evaluation.samples.all[index].item.participant for index in split.test)
    assert "ANOVA" in (tmp_path / "index.html").read_text("utf-8")


def test_leave_one_out(rated, tmp_path):
    (tested,) = cogdraw.evaluate(
        "clock", _table(rated, tmp_path / "t.csv"), ["ordinal"], splits="loo", out=tmp_path
    ).tested
    assert len(set(tested.outcomes.split)) == 12
    assert tested.estimates["accuracy"].value > 0.8


def test_a_saved_model_is_evaluated_with_its_own_merging(rated, tmp_path):
    cogdraw.train("clock", rated, tmp_path / "model", merge_up_to=4)
    (tested,) = cogdraw.evaluate("clock", rated, model=tmp_path / "model").tested
    assert tested.outcomes.classes == (4, 5)
    assert tested.estimates["accuracy"].value > 0.9


def test_someone_elses_files_are_not_replaced(rated, tmp_path):
    (tmp_path / "predictions.csv").write_text("mine")
    with pytest.raises(cogdraw.UsageError, match="would be lost"):
        cogdraw.evaluate("clock", rated, out=tmp_path)


def test_pass_and_fail_are_not_taken_for_shulman_scores(rated, tmp_path):
    table = _table(rated, tmp_path / "t.csv", lambda file: "pass" if file.parent.name == "5" else "fail")
    with pytest.raises(cogdraw.UsageError, match="--scale"):
        cogdraw.evaluate("clock", table)
