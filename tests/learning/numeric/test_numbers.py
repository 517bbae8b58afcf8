import json
import shutil

import numpy as np
import pandas as pd
import pytest

import cogdraw
from cogdraw.handwriting.simulation import Hand, save_svc, write_rows
from cogdraw.learning.numeric import ridge
from tests.drawings import clock

TOTALS = {"3": 14, "4": 22, "5": 28}


@pytest.fixture(scope="module")
def totals(rated):
    files = sorted(rated.glob("*/*.png"))
    return pd.DataFrame(
        {"file": files, "total": [TOTALS[f.parent.name[0]] + int(f.stem) % 5 - 2 for f in files]}
    )


@pytest.fixture(scope="module")
def model(totals, tmp_path_factory):
    folder = tmp_path_factory.mktemp("numeric")
    manifest = cogdraw.train("clock", totals, folder, label="total")
    assert (manifest.method, manifest.classes, manifest.counts["notes"]) == ("ridge", [], [])
    return folder


def test_a_total_is_predicted_with_an_interval(model, tmp_path):
    figures = json.loads((model / "manifest.json").read_text())["figures"]
    assert figures["mean_absolute_error"]["value"] < figures["baseline_mean_absolute_error"]["value"] / 2
    for plan, total in (({"hands": ()}, 14), ({}, 28)):
        result = cogdraw.score("clock", clock(98, **plan), model=model)
        assert list(result.row())[-3:] == ["prediction", "prediction_low", "prediction_high"]
        assert result.prediction == pytest.approx(total, abs=3)
        assert result.prediction_low < result.prediction < result.prediction_high
    assert cogdraw.score("clock", np.full((99, 99), 255, np.uint8), model=model).prediction is None


def test_a_saved_model_is_tested_and_explained(model, totals, tmp_path):
    evaluation = cogdraw.evaluate("clock", totals[::6], model=model, label="total", out=tmp_path)
    said = pd.read_csv(tmp_path / "predictions.csv")
    assert said.baseline.tolist() == pytest.approx([totals.total.mean()] * 4, abs=1e-3)
    error = evaluation.estimates["mean_absolute_error"].value
    assert error == pytest.approx((said.prediction - said.label).abs().mean(), abs=1e-3)
    assert f"{error:.3f}" in (tmp_path / "index.html").read_text("utf-8")
    (result,) = cogdraw.explain(totals.file[12], model)
    pushes = sum(push for _, push in result.predictions[0].explanation.contributions)
    assert totals.total.mean() + pushes == pytest.approx(said.prediction[2], abs=1e-3)


def test_a_model_of_another_reader_or_of_no_use_says_so(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "model")
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["details"]["readers"]["clock"] = "clock-00000000"
    manifest["figures"]["r_squared"]["low"] = -0.1
    (folder / "manifest.json").write_text(json.dumps(manifest))
    result = cogdraw.score("clock", clock(98), model=folder)
    assert result.doubtful == ("prediction",)
    assert "Train it again" in result.message
    assert "not clearly better than guessing" in result.message


def test_repeat_visits_cannot_make_noise_look_predictable(tmp_path, monkeypatch):
    rng, rows = np.random.default_rng(0), []
    for person in range(22):
        hand, total = Hand.random(rng), rng.normal(0, 1)
        for visit in range(2):
            save_svc(write_rows(rng, hand, rows=1).recording, tmp_path / f"{person}_{visit}.svc")
            rows.append({"file": f"{person}_{visit}.svc", "participant": person, "label": total})
    fitted_on, fit = [], ridge.fit
    monkeypatch.setattr(
        ridge, "fit", lambda x, n, y, *rest: fitted_on.append(set(y.round(4))) or fit(x, n, y, *rest)
    )
    evaluation = cogdraw.evaluate("handwriting", pd.DataFrame(rows), folder=tmp_path, repeats=1)
    for (_, tested), seen in zip(evaluation.predictions().groupby("split"), fitted_on, strict=True):
        assert seen.isdisjoint(tested.label.round(4))
        assert tested.baseline.tolist() == pytest.approx([np.mean(list(seen))] * len(tested), abs=1e-3)
    assert "not clearly better" in repr(evaluation)


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda t: t.assign(total=t.total.mask(t.index == 5, 99)), {}, "row 5: total is 99.*unknown"),
        (lambda t: t.assign(total=t.total.mask(t.index == 5, -4)), {}, "row 5: total is -4.*unknown"),
        (
            lambda t: t.assign(total=t.total.astype(str).mask(t.index == 5, "refused")),
            {},
            "'refused' is not a number",
        ),
        (lambda t: t[::8], {}, "20 people or more"),
        (lambda t: t, {"methods": ["ridge", "ordinal"]}, "ordinal does not"),
        (lambda t: t, {"methods": ["ridge"], "merge_up_to": 20}, "--merge-up-to"),
        (lambda t: t.rename(columns={"total": "shulman"}), {"label": None}, "not a shulman score"),
    ],
)
def test_what_cannot_be_fitted_is_refused(totals, change, options, cause):
    with pytest.raises(cogdraw.UsageError, match=cause):
        cogdraw.evaluate("clock", change(totals), **{"label": "total"} | options)
