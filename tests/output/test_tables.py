import csv
import errno
import os
import zipfile

import pytest

from cogdraw.clock.result import ClockResult
from cogdraw.core.errors import OutputError, UsageError
from cogdraw.output.tables import open_table, scores_table
from cogdraw.registry import scorer_for

CLOCK = scores_table(scorer_for("clock"))


def _write(path, *names):
    with open_table(path, CLOCK, []) as add:
        for name in names:
            add(ClockResult(file=name, status="ok"))


def test_names_stay_text_in_csv(tmp_path):
    _write(tmp_path / "t.csv", "=1+1.png", "-2.png", 'a,"b"\n.png', "Müller\udcff.png")
    with (tmp_path / "t.csv").open(newline="", encoding="utf-8") as file:
        names = [row["file"] for row in csv.DictReader(file)]
    assert names == ["'=1+1.png", "'-2.png", 'a,"b"\n.png', "Müller\\udcff.png"]


def test_names_stay_text_in_xlsx(tmp_path):
    _write(tmp_path / "t.xlsx", "=1+1", "007", "<r><t>x</t></r>")
    sheet = zipfile.ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=1+1</t>" in sheet
    assert "<t>007</t>" in sheet
    assert "<f>" not in sheet
    assert "<t>x</t>" not in sheet


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX")
def test_only_the_owner_can_read_a_table(tmp_path):
    _write(tmp_path / "t.csv")
    assert (tmp_path / "t.csv").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), OutputError)],
)
def test_a_failed_run_leaves_the_old_table_and_nothing_else(tmp_path, suffix, fault, seen):
    path = tmp_path / f"t{suffix}"
    path.write_text("old")
    with pytest.raises(seen), open_table(path, CLOCK, [], overwrite=True) as add:
        add(ClockResult(status="ok"))
        raise fault
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]


def test_an_input_is_never_overwritten(tmp_path, clock_file):
    (tmp_path / "t.csv").symlink_to(clock_file)
    with (
        pytest.raises(UsageError, match="one of the inputs"),
        open_table(tmp_path / "t.csv", CLOCK, [str(clock_file)]),
    ):
        pass
