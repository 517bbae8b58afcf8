import csv
import json
from dataclasses import replace

import pytest

import cogdraw
from cogdraw.core.doubt import Doubt
from cogdraw.core.scorer import Scorer
from cogdraw.learning import ordinal
from cogdraw.registry import scorer_for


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
    no_review = figures["methods"]["built-in"]["review"]["thresholds"][0]
    assert no_review["wrong"] == pytest.approx(len(wrong) / 24)
    assert f"{no_review['wrong']:.1%}" in done.stdout.partition("no review")[2]
    assert "Choosing a threshold" in page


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


@pytest.mark.parametrize("worst", [6, 3])
def test_labels_on_the_reversed_scale_are_recognised(rated, tmp_path, worst):
    def label(file):
        return worst if file.stem == "000" else 6 - int(file.parent.name[0])

    evaluation = cogdraw.evaluate("clock", _table(rated, tmp_path / "t.csv", label))
    assert evaluation.tested[0].estimates["accuracy"].value > 0.8
    assert "reversed 1-6 Shulman" in evaluation.notes[0]


def test_the_user_settles_whether_labels_are_reversed(rated, tmp_path):
    table = _table(rated, tmp_path / "t.csv", lambda file: 6 - int(file.parent.name[0]))
    with pytest.raises(cogdraw.UsageError, match="Give --reversed"):
        cogdraw.evaluate("clock", table, merge_up_to=2)
    assert cogdraw.evaluate("clock", table, reversed_labels=True, merge_up_to=4).samples.counts == {
        "4": 16,
        "5": 8,
    }
    assert cogdraw.evaluate("clock", table, reversed_labels=False).samples.classes == (1, 2, 3)


def test_one_slip_does_not_reverse_the_labels(rated, tmp_path):
    table = _table(rated, tmp_path / "t.csv", lambda file: 6 if file.stem == "023" else file.parent.name[0])
    with pytest.raises(cogdraw.UsageError, match="label 6 is not a shulman score"):
        cogdraw.evaluate("clock", table)


def test_only_doubt_about_the_scale_evaluated_counts_as_review(rated, tmp_path, afresh, monkeypatch):
    concluded = Scorer.concluded
    doubt = Doubt("planted", "planted", size=0.4, scales=("rouleau_hands",))
    monkeypatch.setattr(
        Scorer, "concluded", lambda self, row, doubts=(): concluded(self, row, [*doubts, doubt])
    )
    table = _table(rated, tmp_path / "t.csv")
    table.write_text("\n".join(table.read_text().splitlines()[::4]))
    shares = [
        cogdraw.evaluate("clock", table, scale=scale, jobs=1).tested[0].review_share
        for scale in ("shulman", "rouleau")
    ]
    assert shares[0] < shares[1] == 1


def test_each_label_is_compared_with_its_own_drawing_of_a_page(rated, tmp_path, monkeypatch):
    perfect, handless = (next(rated.glob(f"{score}*/*.png")) for score in (5, 3))
    page = tuple(
        replace(cogdraw.score("clock", file), condition=condition)
        for file, condition in ((perfect, "command"), (handless, "copy"))
    )
    monkeypatch.setattr(type(scorer_for("clock")), "results", lambda self, sheet: page)
    (tmp_path / "t.csv").write_text(f"file,label,condition\n{perfect},4,Copy\n{perfect},5,command")
    (tested,) = cogdraw.evaluate("clock", tmp_path / "t.csv", out=tmp_path / "out", jobs=1).tested
    assert [tested.outcomes.classes[index] for index in tested.outcomes.predicted] == [3, 5]
    assert (tmp_path / "out" / "index.html").read_text("utf-8").count("<article") == 1
