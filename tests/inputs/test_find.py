from pathlib import Path

import pytest

import cogdraw
from cogdraw.inputs.find import find_inputs


def test_folders_are_searched_and_other_files_counted(tmp_path):
    for name in ("b/2.PNG", "b/1.jpg", "a.pdf", "labels.csv", ".DS_Store", "__MACOSX/b/1.jpg", "b/._1.jpg"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    found = find_inputs([tmp_path, tmp_path / "a.pdf"])
    assert [Path(file).relative_to(tmp_path).as_posix() for file in found.files] == [
        "a.pdf",
        "b/1.jpg",
        "b/2.PNG",
    ]
    assert found.passed_over == 4


def test_one_missing_file_among_others_gets_an_error_row(clock_file):
    missing, present = cogdraw.score_files("clock", ["nowhere.png", clock_file])
    assert (missing.file, missing.status, present.status) == ("nowhere.png", "error", "ok")
    assert "No such file" in missing.message


def test_nothing_to_read_is_wrong_usage(tmp_path):
    with pytest.raises(cogdraw.UsageError, match="no such file"):
        find_inputs([tmp_path / "typo"])
    with pytest.raises(cogdraw.UsageError, match="no pictures"):
        find_inputs([tmp_path])
