import csv
import io
import json
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from cogdraw.clock.declaration import CLOCK
from cogdraw.core.errors import UsageError
from cogdraw.study import drawings, ratings, visits
from cogdraw.study.database import open_study
from tests.drawings import clock, save


def rows(path):
    return list(csv.DictReader(path.open(encoding="utf-8-sig")))


def save_distinct(folder, count):
    """One clock, with a corner pixel or two that differ."""
    picture = clock(9).copy()
    for number in range(count):
        picture[0, :2] = 255 - number // 16, 255 - number % 16
        save(picture, folder / f"{number:03}.png")


@pytest.fixture
def study(tmp_path, cli):
    """Drawings 1 and 2 are 007's, and are ok. Drawing 3 is 010's, and is a blank page."""
    save(clock(1), tmp_path / "in" / "007_v1.png")
    save(clock(2, hands=()), tmp_path / "in" / "007_v2.png")
    save(np.full((300, 300), 255, np.uint8), tmp_path / "in" / "010_v1.png")
    done = cli("score", "clock", "in", "--study", "s.cogdraw", "--pattern", "{participant}_{visit}")
    assert done.returncode == 0, done.stderr
    return tmp_path / "s.cogdraw"


def exported(cli, study):
    assert cli("export", study, "--out", "final.csv").returncode == 0
    return rows(study.with_name("final.csv"))


def test_it_is_private_and_exports_final_scores(cli, study):
    assert study.stat().st_mode & 0o077 == 0
    found = [
        (r["participant"], r["visit"], r["final_score"], r["final_source"]) for r in exported(cli, study)
    ]
    assert found == [
        ("007", "v1", "5", "machine"),
        ("007", "v2", "3", "machine"),
        ("010", "v1", "", "unreviewed"),
    ]
    cli("export", study, "--out", "final.xlsx")
    header, first, *_ = (
        CalamineWorkbook.from_path(study.with_name("final.xlsx"))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert first[header.index("participant")] == "007"
    cli("export", study, "--out", "final.jsonl")
    assert json.loads(study.with_name("final.jsonl").read_text().splitlines()[1])["final_score"] == 3


def test_a_rating_overwrites_nothing(cli, study):
    with open_study(study) as opened:
        ratings.rate(opened, 1, "Ann", {"shulman": 4}, "=cmd()")
        second = ratings.rate(opened, 1, "Bo", {"shulman": 2})
        assert drawings.counts(opened) == {"disputed": 1, "ok": 1, "review": 1}
        with pytest.raises(UsageError, match="only their own"):
            ratings.withdraw(opened, second, "Ann")
        with pytest.raises(UsageError, match="cannot be 6"):
            ratings.rate(opened, 1, "Ann", {"shulman": 6})
        ratings.withdraw(opened, second, "Bo")
        assert [rating.rater for rating in drawings.drawing(opened, 1).ratings] == ["Ann", "Bo"]
    first = exported(cli, study)[0]
    assert (first["shulman"], first["final_score"], first["final_source"]) == ("5", "4", "human")
    assert not first["notes"].startswith("=")


def test_scoring_again_adds_only_what_changed(cli, study, tmp_path):
    again = cli("score", "clock", tmp_path / "in", "--study", study, "--out", "again.csv")
    assert again.returncode == 0
    assert [row["shulman"] for row in rows(tmp_path / "again.csv")] == ["5", "3", ""]
    with open_study(study) as opened:
        assert opened.execute("SELECT count(*) FROM score").fetchone()[0] == 3
    save(clock(5), tmp_path / "in" / "010_v1.png")
    cli("score", "clock", "in", "--study", study, "--time", "8:20")
    with open_study(study) as opened:
        assert opened.execute("SELECT count(*) FROM score WHERE drawing = 1").fetchone()[0] == 2
    assert [row["participant"] for row in exported(cli, study)] == ["007", "007", "010", ""]


def test_a_killed_run_goes_on_with_nothing_lost_or_doubled(cli, tmp_path):
    save_distinct(tmp_path / "in", 90)
    command, path = ["score", "clock", "in", "--study", "s.cogdraw", "--jobs", "1"], tmp_path / "s.cogdraw"

    def count(table):
        with open_study(path) as opened:
            return opened.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    with subprocess.Popen([sys.executable, "-m", "cogdraw", *command], cwd=tmp_path) as process:
        while process.poll() is None and not (path.exists() and path.stat().st_size and count("drawing")):
            time.sleep(0.02)
        process.send_signal(signal.SIGKILL)
    assert 0 < count("drawing") < 90
    assert cli(*command).returncode == 0
    assert (count("drawing"), count("score"), count("sheet")) == (90, 90, 90)


def test_a_removed_participant_leaves_no_trace_in_the_file(cli, study):
    with open_study(study) as opened:
        ratings.rate(opened, 1, "Ann", {"shulman": 4}, "a telling note")
        jpeg = drawings.picture(opened, 1, "evidence")
    traces = (b"007_v1", b"a telling note", jpeg[-300:-250])
    assert all(trace in study.read_bytes() for trace in traces)
    assert cli("remove", study, "--participant", "007", "--yes").returncode == 0
    assert not any(trace in study.read_bytes() for trace in traces)
    assert [row["participant"] for row in exported(cli, study)] == ["010"]


def test_redcap_gets_an_import_file_and_an_instrument(cli, study, tmp_path):
    with open_study(study) as opened:
        ratings.rate(opened, 2, "Ann", {scale.column: scale.allowed[0] for scale in CLOCK.rated})
    assert cli("export", study, "--out", "import.csv", "--redcap").returncode == 0
    assert (tmp_path / "import.csv").read_text().startswith("record_id,redcap_repeat_instrument,")
    names = ("record_id", "redcap_repeat_instance", "cdc_shulman", "cdc_status", "cogdraw_clock_complete")
    found = rows(tmp_path / "import.csv")
    assert [tuple(map(row.get, names)) for row in found] == [
        ("007", "1", "5", "1", "1"),
        ("007", "2", "0", "2", "2"),
        ("010", "1", "", "3", "0"),
    ]
    with zipfile.ZipFile(tmp_path / "import-clock-instrument.zip") as archive:
        fields = [row[0] for row in csv.reader(io.TextIOWrapper(archive.open("instrument.csv")))][1:]
    assert fields == list(found[0])[3:-1]
    assert max(map(len, fields)) <= 26


def test_other_files_are_refused_and_left_alone(cli, study, tmp_path):
    (tmp_path / "notes.txt").write_text("my only copy of these notes " * 9)
    done = cli("score", "clock", "in", "--study", "notes.txt")
    assert (done.returncode, "not a cogdraw study" in done.stderr) == (2, True)
    assert (tmp_path / "notes.txt").read_text().startswith("my only copy")
    sqlite3.connect(study).execute("PRAGMA user_version = 99")
    assert "newer cogdraw" in cli("export", study, "--out", "final.csv").stderr


def test_participants_from_a_table_or_a_pattern(tmp_path, study):
    files = sorted(map(str, (tmp_path / "in").iterdir()))
    (tmp_path / "who.csv").write_text("File;Participant;Visit date\n007_v2.png;0042;25.03.2015\n")
    whose = visits.by_table(tmp_path / "who.csv", files, print)
    assert [whose(file, 1) for file in files] == [None, ("0042", "25.03.2015", None), None]
    assert visits.by_pattern("{participant}/*", ["a/P1/x.png"], print)("a/P1/x.png", 1) == ("P1", None, None)
    with pytest.raises(UsageError, match="two ways"):
        visits.by_pattern("{participant}_{visit}", ["site_7_v1.png"], print)


def test_ratings_serve_to_evaluate_train_and_compare_raters(cli, rated, tmp_path):
    cli("score", "clock", rated, "--study", "s.cogdraw", "--jobs", 1)
    with open_study(tmp_path / "s.cogdraw") as opened:
        for drawing in list(drawings.every_drawing(opened)):
            score = 3 + (drawing.id - 1) // 8
            ratings.rate(opened, drawing.id, "Ann", {"shulman": score})
            ratings.rate(opened, drawing.id, "Bo", {"shulman": 4 if drawing.id <= 6 else score})
    compared = cli("evaluate", "clock", "s.cogdraw", "--rater", "Ann", "--against", "Bo", "--jobs", 1)
    assert "0.750" in compared.stdout, compared.stdout + compared.stderr
    trained = cli("train", "clock", "s.cogdraw", "--rater", "Ann", "--out", "model", "--jobs", 1)
    assert trained.returncode == 0, trained.stderr
    assert cli("score", "clock", rated / "5", "--model", "model", "--jobs", 1).returncode == 0


def test_only_a_table_corrects_whose_a_drawing_is(cli, study, tmp_path):
    table = "file,participant\nin/007_v1.png,008\nin/007_v2.png,\nelsewhere/010_v1.png,099\n"
    (tmp_path / "in" / "who.csv").write_text(table)
    command = [
        sys.executable,
        "-m",
        "cogdraw",
        "score",
        "clock",
        ".",
        "--study",
        study,
        "--participants",
        "who.csv",
    ]
    said = subprocess.run(command, cwd=tmp_path / "in", capture_output=True, text=True).stderr
    assert ("no participant in the table: 2" in said, "none of the files: 1" in said) == (True, True)
    cli("score", "clock", "in", "--study", study, "--pattern", "{participant}_{visit}")
    assert [(r["participant"], r["visit"]) for r in exported(cli, study)] == [
        ("008", "v1"),
        ("007", "v2"),
        ("010", "v1"),
    ]
    assert subprocess.run([*command, "--out", "who.csv"], cwd=tmp_path / "in").returncode == 2
    assert (tmp_path / "in" / "who.csv").read_text() == table


def test_one_drawing_is_removed_and_the_others_keep_their_redcap_instances(cli, study, tmp_path):
    assert cli("remove", study, "--drawing", 1, "--yes").returncode == 0
    assert b"007_v1" not in study.read_bytes()
    assert "no drawing 1" in cli("remove", study, "--drawing", 1, "--yes").stderr
    cli("export", study, "--out", "import.csv", "--redcap")
    found = [(row["record_id"], row["redcap_repeat_instance"]) for row in rows(tmp_path / "import.csv")]
    assert found == [("007", "2"), ("010", "1")]


def test_files_are_added_while_the_page_rates(study, tmp_path):
    save_distinct(tmp_path / "in", 45)
    command = [
        sys.executable,
        "-m",
        "cogdraw",
        "score",
        "clock",
        tmp_path / "in",
        "--study",
        study,
        "--jobs",
        "1",
    ]
    with subprocess.Popen(command) as process, open_study(study) as opened:
        given = []
        while process.poll() is None:
            given.append(ratings.rate(opened, 1, "Ann", {"shulman": 4}))
            time.sleep(0.05)
        assert (process.returncode, sum(drawings.counts(opened).values())) == (0, 48)
        assert [rating.id for rating in drawings.drawing(opened, 1).ratings] == given
