"""Whose a page is, through corrections, reruns, moves and removals."""

import csv
import shutil

import pytest
from PIL import Image

from cogdraw.study import owners
from cogdraw.study.database import changing, open_study
from tests.drawings import clock, save


@pytest.fixture
def score(tmp_path, cli):
    """Two people's files, each with a cover and a clock."""
    for person in (1, 2):
        pages = [Image.fromarray(clock(person))]
        save(clock(9, hands=())[:30], tmp_path / "in" / f"P{person}.tif", save_all=True, append_images=pages)
    (tmp_path / "who.csv").write_text("file,participant,visit\nP1.tif,P1,a\nP2.tif,P2,a\n")
    return lambda *options, test="clock": cli("score", test, "in", "--study", "s.cogdraw", *options).stderr


@pytest.fixture
def exported(tmp_path, cli):
    def run(*columns, options=()):
        cli("export", "s.cogdraw", "--out", "final.csv", "--overwrite", *options)
        with (tmp_path / "final.csv").open() as file:
            return [" ".join(row[name] for name in columns) for row in csv.DictReader(file)]

    return run


def test_a_row_is_for_every_page_and_a_page_can_be_chosen(score, exported):
    score("--participants", "who.csv", "--page", 2)
    assert exported("page", "participant") == ["2 P1", "2 P2"]
    assert "2 unreadable" in score("--page", 3)


def test_a_persons_correction_reaches_every_test_and_outlives_a_rerun(score, exported, tmp_path):
    score("--participants", "who.csv", "--page", 2)
    score("--page", 2, test="pentagons")
    with open_study(tmp_path / "s.cogdraw") as study, changing(study):
        owners.assign(study, 1, ("P9", "b"), by_hand=True)
    (tmp_path / "who.csv").write_text("file,participant\nP1.tif,P1\nP2.tif,P3\n")
    said = score("--participants", "who.csv", "--page", 2)
    assert ("another participant or visit: 1" in said, "have in the study: 1" in said) == (True, True)
    assert exported("participant", "visit") == ["P9 b", "P3 a"] * 2


def test_a_moved_file_is_the_same_drawing_and_a_copy_is_named(score, exported, tmp_path):
    score("--pattern", "{participant}", "--page", 2)
    (tmp_path / "in" / "P1.tif").rename(tmp_path / "in" / "P7.tif")
    shutil.copy(tmp_path / "in" / "P2.tif", tmp_path / "in" / "P8.tif")
    assert "different participants: 1, such as in/P2.tif and in/P8.tif" in score(
        "--pattern", "{participant}", "--page", 2
    )
    assert exported("file", "participant") == ["in/P7.tif P7", "in/P2.tif P2", "in/P8.tif P8"]


def test_a_rescan_marks_what_it_replaces(score, exported, tmp_path):
    for seed in (5, 6):
        save(clock(seed), tmp_path / "in" / "P1.tif")
        (tmp_path / "in" / "P2.tif").unlink(missing_ok=True)
        score("--participants", "who.csv")
    assert exported("replaced_by") == ["2", ""]
    assert exported("cdc_status", "cdc_shulman", options=["--redcap"]) == ["7 ", "1 5"]


def test_a_removed_participant_takes_their_cover_and_does_not_come_back(score, exported, cli, tmp_path):
    (tmp_path / "who.csv").write_text("file,page,participant\nP1.tif,2,P1\nP2.tif,2,P2\n")
    score("--participants", "who.csv")
    cli("remove", "s.cogdraw", "--participant", "P1", "--yes")
    cli("remove", "s.cogdraw", "--drawing", 3, "--yes")
    assert "not added again: 3" in score("--participants", "who.csv")
    assert "not added again: 2" in score(test="pentagons")
    assert exported("file", "page", "test") == [
        "in/P2.tif 2 clock",
        "in/P2.tif 1 pentagons",
        "in/P2.tif 2 pentagons",
    ]


def test_a_restored_scan_is_current_again_and_stays_so_in_another_folder(score, exported, tmp_path, cli):
    (tmp_path / "in" / "P2.tif").unlink()
    for seed in (5, 6, 5):
        save(clock(seed), tmp_path / "in" / "P1.tif")
        score("--pattern", "{participant}")
    (tmp_path / "in").rename(tmp_path / "done")
    cli("score", "clock", "done", "--study", "s.cogdraw")
    assert exported("file", "replaced_by") == ["done/P1.tif ", "in/P1.tif 1"]


def test_names_that_were_off_by_one_are_put_right_by_renaming(score, exported, tmp_path):
    score("--pattern", "{participant}", "--page", 2)
    for old, new in (("P2", "P3"), ("P1", "P2")):
        (tmp_path / "in" / f"{old}.tif").rename(tmp_path / "in" / f"{new}.tif")
    score("--pattern", "{participant}", "--page", 2)
    assert exported("participant", "replaced_by") == ["P2 ", "P3 "]


def test_moving_the_folder_undoes_no_correction_or_removal(score, exported, tmp_path, cli):
    (tmp_path / "who.csv").write_text("file,participant\nP1.tif,P7\nP2.tif,P2\n")
    score("--participants", "who.csv", "--page", 2)
    cli("remove", "s.cogdraw", "--drawing", 2, "--yes")
    (tmp_path / "in").rename(tmp_path / "done")
    cli("score", "clock", "done", "--study", "s.cogdraw", "--pattern", "{participant}", "--page", 2)
    assert exported("file", "participant") == ["done/P1.tif P7"]
