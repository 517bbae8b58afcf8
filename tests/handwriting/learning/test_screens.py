import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import cogdraw
from cogdraw.handwriting.learning.features import kinematic_measures
from cogdraw.handwriting.simulation import Hand, save_svc, write_rows


def cohort(folder, count=20, seed=0, alter=lambda recording, ill, rng: recording):
    """Everyone starts at a time and a place of their own. `ad` sorts before `hc`, and is still the positive class."""
    rng = np.random.default_rng(seed)
    for person in range(count):
        recording = write_rows(rng, replace(Hand.random(rng), stops=person % 2), rows=2).recording
        shift = complex(*rng.integers(5000, size=2))
        recording = replace(
            recording, time=recording.time + rng.integers(10**8), points=recording.points + shift
        )
        save_svc(alter(recording, person % 2, rng), folder / ("AD" if person % 2 else "HC") / f"{person}.svc")
    return folder


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    return cohort(tmp_path_factory.mktemp("people"))


@pytest.fixture(scope="module")
def strangers(tmp_path_factory):
    return cohort(tmp_path_factory.mktemp("strangers"), 6, seed=1)


@pytest.mark.parametrize("method", [None, "kernels", "blend"])
def test_a_screen_is_trained_and_ignores_when_and_where(people, strangers, tmp_path, method):
    manifest = cogdraw.train("handwriting", people, tmp_path / "model", method)
    assert (manifest.classes, list(manifest.counts["shortcuts"])) == (["hc", "ad"], [])
    moved = cohort(
        tmp_path / "moved", 6, 1, lambda r, *_: replace(r, time=r.time + 7e8, points=r.points + 9000 - 4000j)
    )
    here, there = (
        list(cogdraw.score_files("handwriting", f, model=tmp_path / "model")) for f in (strangers, moved)
    )
    assert [result.prediction for result in here] == ["ad"] * 3 + ["hc"] * 3
    assert [r.probability for r in there] == pytest.approx([r.probability for r in here], abs=1e-3)


def test_another_devices_recording_is_not_trusted(people, tmp_path):
    cogdraw.train("handwriting", people, tmp_path / "model")
    other = cohort(
        tmp_path / "other", 2, 1, lambda recording, *_: replace(recording, points=recording.points / 10)
    )
    assert all(
        "another device" in r.message
        for r in cogdraw.score_files("handwriting", other, model=tmp_path / "model")
    )
    with pytest.raises(cogdraw.InputError, match="--units-per-mm"):
        cogdraw.score("handwriting", people / "HC" / "0.svc", model=tmp_path / "model", units_per_mm=200)


@pytest.mark.parametrize(
    ("kind", "alter"),
    [
        (
            "start time",
            lambda r, ill, rng: replace(
                r, time=r.time - r.time[0] + rng.integers(10**6) + (5 if ill else rng.choice([1, 9])) * 10**8
            ),
        ),
        (
            "sampling rate",
            lambda r, ill, rng: replace(r, time=r.time[0] + np.round((r.time - r.time[0]) * (1 + 0.2 * ill))),
        ),
        ("position on the tablet", lambda r, ill, rng: replace(r, points=r.points + 4000j * ill)),
    ],
)
def test_a_shortcut_is_named_at_the_top_of_the_report(tmp_path, kind, alter):
    out = tmp_path / "out" if kind == "start time" else None  # The page treats them all alike.
    evaluation = cogdraw.evaluate(
        "handwriting", cohort(tmp_path / "data", 30, alter=alter), out=out, repeats=1
    )
    (shortcut,) = evaluation.samples.dataset.shortcuts
    assert kind in shortcut
    assert shortcut in repr(evaluation)
    if out is not None:
        page = (out / "index.html").read_text("utf-8")
        assert page.index(shortcut) < page.index("Agreement with the labels")


def test_age_and_a_copied_stretch_are_caught(people, tmp_path):
    folder = shutil.copytree(people, tmp_path / "data")
    stretch = (folder / "AD" / "1.svc").read_text().splitlines(keepends=True)[100:330]
    (folder / "AD" / "3.svc").write_text((folder / "AD" / "3.svc").read_text() + "".join(stretch))
    rows = [
        f"{file},{file.parent.name},{70 + n % 7 + 8 * (file.parent.name == 'AD')}"
        for n, file in enumerate(folder.glob("*/*"))
    ]
    (folder / "labels.csv").write_text("\n".join(["file,label,age", *rows]))
    samples = cogdraw.evaluate("handwriting", folder, repeats=1).samples
    assert [shortcut.split()[1] for shortcut in samples.dataset.shortcuts] == ["age"]
    (duplicate,) = samples.dataset.duplicates
    assert "1.svc" in duplicate
    assert "3.svc" in duplicate
    assert len(set(samples.groups)) == 19


def _aged(folder, seed):
    """Everyone slows with age, and patients are five years slower than their age."""
    rng, rows = np.random.default_rng(seed), ["file,label,age"]
    for person in range(30):
        age = rng.integers(60, 90)
        hand = Hand(loop_s=0.5 * np.exp(0.03 * (age - 60 + 5 * (person % 2))))
        save_svc(write_rows(rng, hand, rows=2).recording, folder / f"{person}.svc")
        rows.append(f"{person}.svc,{person % 2},{age}")
    (folder / "labels.csv").write_text("\n".join(rows))
    return folder / "labels.csv"


def test_adjusting_for_age_finds_those_who_are_slow_for_their_age(tmp_path, cli):
    known, new = _aged(tmp_path / "known", 0), _aged(tmp_path / "new", 1)
    accuracy = {}
    for method in ("kinematics", "age-adjusted"):
        cogdraw.train("handwriting", known, tmp_path / method, method)
        (tested,) = cogdraw.evaluate("handwriting", new, model=tmp_path / method).tested
        accuracy[method] = tested.estimates["accuracy"].value
    assert accuracy["age-adjusted"] > 0.85 > 0.75 > accuracy["kinematics"]
    (tmp_path / "ages.csv").write_text("file;age\nnew/0.svc;70,5\nnew/1.svc;20\nknown/2.svc;70\n")
    files = [f"new/{person}.svc" for person in range(3)]
    done = cli("score", "handwriting", *files, "--model", "age-adjusted", "--ages", "ages.csv")
    usual, young, unknown = (row["message"] for row in csv.DictReader(done.stdout.splitlines()))
    assert ("age" in usual, "age is far" in young, "named by --ages" in unknown) == (False, True, True)


@pytest.mark.parametrize(("rows", "loops"), [(1, 1), (1, 2), (4, 4)])
def test_the_measures_of_any_row_ignore_its_unit_of_length(tmp_path, rows, loops):
    def measured(scale):
        recording = write_rows(np.random.default_rng(0), Hand(), rows, loops).recording
        save_svc(replace(recording, points=scale * recording.points), tmp_path / "row.svc")
        return kinematic_measures(cogdraw.score("handwriting", tmp_path / "row.svc", units_per_mm=scale))

    assert measured(3) == pytest.approx(measured(1), rel=0.01, abs=0.01, nan_ok=True)


def test_the_known_traps_in_real_data_are_caught(data):
    pages, spirals = (
        cogdraw.evaluate("handwriting", data / n, repeats=1).samples.dataset
        for n in ("handwriting-pages", "spirals")
    )
    assert "start time" in pages.shortcuts[0]
    assert any("position" in shortcut for shortcut in pages.shortcuts)
    assert any("sampling rate" in shortcut for shortcut in spirals.shortcuts)
    assert [duplicate.count(".txt") for duplicate in spirals.duplicates] == [7, 2]


class TestNetwork:
    @pytest.fixture(autouse=True)
    def torch(self):
        pytest.importorskip("torch")

    def test_leave_one_participant_out_with_votes_and_pooled_shap(self, tmp_path):
        evaluation = cogdraw.evaluate(
            "handwriting", cohort(tmp_path / "data", 10), ["cnn:epochs=15"], out=tmp_path
        )
        figures = json.loads((tmp_path / "evaluation.json").read_text())["methods"]["cnn:epochs=15"]
        assert [len(split.test) for split in evaluation.splits] == [1] * 10
        assert list(figures["table"]) == ["Per loop", "Per person, soft voting", "Per person, hard voting"]
        assert figures["table"]["Per person, soft voting"]["accuracy"] == figures["accuracy"]["value"] >= 0.7
        assert len(figures["mean_absolute_shap"]["Vy"]) == 20

    def test_it_is_explained_only_against_a_reference(self, people, strangers, tmp_path, cli):
        cogdraw.train("handwriting", people, tmp_path / "model", "cnn:epochs=40")
        assert sum(path.stat().st_size for path in (tmp_path / "model").iterdir()) < 170_000
        refused = cli("explain", strangers, "--model", "model", "--out", "why")
        assert (refused.returncode, "--reference" in refused.stderr) == (2, True)
        assert (
            cli(
                "explain",
                strangers / "AD" / "1.svc",
                "--model",
                "model",
                "--reference",
                people,
                "--out",
                "why",
            ).returncode
            == 0
        )
        assert (tmp_path / "why" / "index.html").read_text("utf-8").count("data:image/jpeg") == 2
        (result,) = cogdraw.explain(strangers / "AD" / "1.svc", tmp_path / "model", reference=people)
        loops = result.predictions[0].explanation.values
        assert (result.prediction, len(loops)) == ("ad", 8)
        assert np.mean([loop.shap_base + loop.shap.sum() for loop in loops]) == pytest.approx(
            result.probability, abs=1e-3
        )
