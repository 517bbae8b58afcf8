"""A test that cogdraw has never heard of goes through every face, once it has its line in the registry."""

import csv
import zipfile

import pytest
from typer.testing import CliRunner

import cogdraw
from cogdraw import registry
from cogdraw.cli import app
from cogdraw.cohort.analysis import analyse
from cogdraw.web.server import serve
from tests.cohort.cohorts import visits, write
from tests.drawings import save
from tests.toy.rings import rings


def run(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output


def read(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_new_test_needs_no_other_change(tmp_path, monkeypatch, browser):
    monkeypatch.setitem(registry.TESTS, "rings", "tests.toy.rings:RingsScorer")
    monkeypatch.chdir(tmp_path)
    for name, drawing in {"A_1": rings(), "B_1": rings(2), "C_1": rings(side_px=61)}.items():
        save(drawing, tmp_path / "in" / f"{name}.png")

    run("score", "rings", "in", "--out", "scores.csv", "--report", "report", "--study", "s.cogdraw",
        "--pattern", "{participant}_{visit}", "--jobs", 1)  # fmt: skip
    rows = read(tmp_path / "scores.csv")
    assert [(row["status"], row["rings_count"], row["doubtful"]) for row in rows] == [
        ("ok", "1", ""),
        ("ok", "0", ""),
        ("review", "1", "rings_total rings_size"),
    ]
    report = (tmp_path / "report" / "index.html").read_text("utf-8")
    assert all(text in report for text in ("Three rings", "there are 2 rings", "borderline whether a ring"))

    with serve(tmp_path / "s.cogdraw") as running, browser.new_context() as context:
        page = context.new_page()
        page.goto(running.address)
        api = f"{running.origin}/api"
        headers = {"Authorization": f"Bearer {running.token}"}
        rating = {"rater": "Ann", "scores": {"rings_size": 0}}
        waiting = page.request.get(f"{api}/queue", headers=headers).json()
        assert page.request.post(f"{api}/drawings/{waiting['id']}/ratings", data=rating, headers=headers).ok
        page.goto(f"{running.origin}/#person/C")
        page.get_by_text("Rings in all").first.wait_for()
        visit = {"participant": "D", "tests": ["rings"]}
        page.goto(
            running.origin + page.request.post(f"{api}/visits", data=visit, headers=headers).json()["here"]
        )
        page.get_by_text("Please draw three rings.").wait_for()

    run("export", "s.cogdraw", "--out", "final.csv")
    finals = [
        (row["final_rings_total"], row["final_rings_total_source"]) for row in read(tmp_path / "final.csv")
    ]
    assert finals == [("2", "machine"), ("1", "machine"), ("1", "human")]
    run("export", "s.cogdraw", "--out", "redcap.csv", "--redcap")
    assert [row["cdr_n"] for row in read(tmp_path / "redcap.csv")] == ["1", "0", "1"]
    assert b"Size of a ring" in zipfile.ZipFile(tmp_path / "redcap-rings-instrument.zip").read(
        "instrument.csv"
    )

    people = list(visits(people=12))
    for index, row in enumerate(people):
        save(rings(2 + index % 2, round(row["balance_pct"]) + 10), tmp_path / "cohort" / row["file"])
    write(
        tmp_path / "cohort" / "labels.csv",
        ({"file": r["file"], "rings_count": i % 2} for i, r in enumerate(people)),
    )
    evaluation = cogdraw.evaluate(
        "rings", "cohort", ["built-in", "ordinal"], label="rings_count", repeats=1, jobs=1
    )
    assert [tested.estimates["accuracy"].value for tested in evaluation.tested] == [1, 1]

    monkeypatch.chdir(tmp_path / "cohort")
    run("score", "rings", ".", "--out", "../many.csv", "--jobs", 1)
    table = write(tmp_path / "people.csv", ({name: row[name] for name in list(row)[:6]} for row in people))
    usual, sized = (analyse(tmp_path / "many.csv", table, measures=named)[0] for named in ((), ["ring_px"]))
    assert (usual.observations.measure, len(usual.observations.values)) == ("rings_total", len(people))
    assert sized.observations.values == pytest.approx([row["balance_pct"] + 10 for row in people], abs=3)
