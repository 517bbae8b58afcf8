"""The bundled packets, from their files to a table, a study, a cluster and Python."""

import csv
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from typer.testing import CliRunner

import cogdraw
from cogdraw.batch import Cores
from cogdraw.cli import app
from cogdraw.packet.declaration import PACKET
from cogdraw.registry import declared

PATTERN = ("--pattern", "{participant}_{visit}")
ITEMS = ("moca_contour", "moca_trail", "moca_cube", "moca_hands", "mmse_pentagons")
#: As each was simulated. The numbers are left out, since a 1 of the second is blotted and is meant for review.
TRUTH = {
    ("P01", "baseline"): (1, 1, 1, 1, 1),
    ("P02", "baseline"): (1, 1, 0, 1, 1),
    ("P02", "month12"): (1, 0, 0, 0, 1),
}
PERFECT = PACKET.examples / "P01_baseline.pdf"


@pytest.fixture
def command(tmp_path, monkeypatch):
    """In this process, where the models are loaded already."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cogdraw.batch.Cores", lambda jobs, scheduler, timeout: Cores(1, scheduler))
    Path("in").mkdir()
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def rows(path):
    with Path(path).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def scores(table):
    return {(row["participant"], row["visit"]): tuple(int(row[item]) for item in ITEMS) for row in table}


def test_a_pattern_gives_a_row_for_each_visit_without_a_study(cli, tmp_path):
    done = cli("score", "packet", "--examples", *PATTERN, "--jobs", 1, "--out", "v.jsonl", "--report", "r")
    assert (done.returncode, "3 packets" in done.stderr) == (0, True), done.stderr
    assert scores(map(json.loads, (tmp_path / "v.jsonl").read_text().splitlines())) == TRUTH
    assert (tmp_path / "r" / "index.html").read_text().count("<img") == 4 * len(TRUTH)


def test_a_study_keeps_every_drawing_and_a_second_run_adds_none(command):
    for out in ("first.csv", "second.csv"):
        command("score", "packet", "--examples", *PATTERN, "--study", "s.cogdraw", "--out", out)
    assert scores(rows("first.csv")) == TRUTH
    assert rows("second.csv") == rows("first.csv")
    command("export", "s.cogdraw", "--out", "drawings.csv")
    assert sorted(row["test"] for row in rows("drawings.csv")) == sorted(
        3 * ("clock", "cube", "trail", "pentagons")
    )
    command("export", "s.cogdraw", "--by-visit", "--redcap", "--events", "--out", "redcap.csv")
    sent = [(row["cd_moca_trail"], row["cd_moca_cube"]) for row in rows("redcap.csv")]
    assert sent == [("1", "1"), ("1", "0"), ("0", "0")]


def test_a_sheet_filed_under_two_people_keeps_each_files_own_name_in_the_table(command):
    for name in ("A_1.pdf", "B_1.pdf"):
        shutil.copy(PERFECT, f"in/{name}")
    for options in (PATTERN, PATTERN, ()):
        done = command(
            "score", "packet", "in", *options, "--study", "s.cogdraw", "--out", "v.csv", "--overwrite"
        )
        assert "Identical pages under different participants" in done.stderr
        found = [(row.get("participant"), row["moca_visuospatial"]) for row in rows("v.csv")]
        assert found == ([("A", "5"), ("B", "5")] if options else [(None, "5")] * 2)


def test_a_broken_file_gets_a_row_and_a_recording_is_passed_over(command):
    shutil.copy(PERFECT, "in/A_1.pdf")
    shutil.copy(declared("handwriting").examples / "fluent.svc", "in/A_1.svc")
    Path("in/B_1.pdf").write_bytes(PERFECT.read_bytes()[:9000])
    done = command("score", "packet", "in", "--out", "v.csv")
    assert (done.exit_code, "Passed over 1 other file" in done.stderr) == (1, True)
    assert [(row["moca_visuospatial"], row["status"] == "error") for row in rows("v.csv")] == [
        ("5", False),
        ("", True),
    ]
    (named,) = cogdraw.score_files("packet", "in/A_1.svc")
    assert (named.status, "pen recording" in named.message) == ("error", True)


def test_a_packet_that_cannot_be_read_is_not_exported_as_tests_that_were_not_given(command):
    shutil.copy(PERFECT, "in/A_1.pdf")
    Path("in/B_1.pdf").write_bytes(PERFECT.read_bytes()[:9000])
    command("score", "packet", "in", "--study", "s.cogdraw", "--pattern", "{participant}_{visit}")
    command("export", "s.cogdraw", "--by-visit", "--out", "v.csv")
    sources = [{cell for name, cell in row.items() if name.endswith("_source")} for row in rows("v.csv")]
    assert sources == [{"machine"}, {"error"}]


def test_a_table_gives_pages_to_visits(command):
    """The first page has the clock, the second has questions, and the third has the pentagons."""
    Path("people.csv").write_text("File;Participant;Visit;Page\nP01_baseline;007;1;1\nP01_baseline;007;2;3\n")
    command("score", "packet", PERFECT, "--participants", "people.csv", "--out", "v.csv")
    assert [(row["participant"], row["visit"], row["tests_found"]) for row in rows("v.csv")] == [
        ("007", "1", "clock cube trail"),
        ("007", "2", "pentagons"),
    ]


def test_na_in_a_table_names_nobody(command):
    Path("people.csv").write_text(
        "file,participant,visit,page\nP01_baseline,NA,NA,NA\nP02_baseline,P\N{NO-BREAK SPACE}2,NA,NA\n",
        "utf-8",
    )
    done = command(
        "score", "packet", "--examples", "--page", 2, "--participants", "people.csv", "--out", "v.csv"
    )
    assert "Pages with no participant in the table: 6" in done.stderr
    assert [(row["participant"], row["visit"]) for row in rows("v.csv")] == [("", ""), ("P 2", ""), ("", "")]


def test_a_cluster_gives_the_same_scores(command):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
    ) as cluster:
        command(
            "score",
            "packet",
            "--examples",
            *PATTERN,
            "--scheduler",
            cluster.scheduler_address,
            "--out",
            "v.csv",
        )
    assert scores(rows("v.csv")) == TRUTH


def test_python_scores_a_whole_file():
    visit = cogdraw.score("packet", PACKET.examples / "P02_month12.pdf")
    assert tuple(getattr(visit, item) for item in ITEMS) == TRUTH["P02", "month12"]
    assert visit.moca_visuospatial == 2
    assert visit.pages_found == (1, 1, 1, 3)
    assert visit.drawings["Clock"].time_shown == "11:50"


def test_mistaken_names_are_told_from_the_right_ones(tmp_path):
    with pytest.raises(cogdraw.UsageError, match=r"'packets'.*, packet$"):
        cogdraw.score("packets", PERFECT)
    (tmp_path / "site.toml").write_text("[cubes]\ngap_pct = 10\n")
    with pytest.raises(cogdraw.UsageError, match=r"site\.toml: there is no test called 'cubes'"):
        cogdraw.score("packet", PERFECT, tolerances=tmp_path / "site.toml")


def test_packets_are_compared_with_ratings_on_a_scale_of_the_row(tmp_path):
    Image.new("L", (600, 800), "white").save(tmp_path / "blank.png")
    files = [PERFECT, PACKET.examples / "P02_month12.pdf", tmp_path / "blank.png"]
    ratings = pd.DataFrame({"file": files, "moca_visuospatial": [5, 3, 0], "moca_cube": [1, 0, 0]})
    total = cogdraw.evaluate("packet", ratings, out=tmp_path / "out")
    assert total.predictions()["agrees"].tolist() == [1, 0, 0]
    page = (tmp_path / "out" / "index.html").read_text()
    assert ("Label: 3. built-in: 2" in page, "Label: 0. built-in: no score" in page) == (True, True)
    assert 'alt="Trail, with what was found' in page
    cube = cogdraw.evaluate("packet", ratings, label="moca_cube")
    assert cube.predictions()["agrees"].tolist() == [1, 1, 0]
