import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

import cogdraw
from cogdraw.registry import TESTS


def _rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("test", TESTS)
def test_the_bundled_examples_are_scored(cli, test):
    done = cli("score", test, "--examples")
    assert done.returncode == 0
    # A scan cannot show whether an error in a trail was corrected at once.
    doubted = {Path(row["file"]).name for row in _rows(done.stdout) if row["status"] != "ok"}
    assert doubted == ({"corrected.jpg"} if test == "trail" else set())
    assert "0 unreadable" in done.stderr


def test_the_three_tables_and_the_api_agree(cli, clock_file, tmp_path):
    for suffix in ("csv", "xlsx", "jsonl"):
        assert cli("score", "clock", clock_file, "--out", f"scores.{suffix}").returncode == 0
    row = cogdraw.score("clock", clock_file).row()
    assert json.loads((tmp_path / "scores.jsonl").read_text()) == row
    assert _rows((tmp_path / "scores.csv").read_text()) == [
        {k: "" if v is None else str(v) for k, v in row.items()}
    ]
    sheet = (
        CalamineWorkbook.from_path(tmp_path / "scores.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert dict(zip(*sheet, strict=True)) == {k: "" if v is None else v for k, v in row.items()}


def test_an_unreadable_file_gives_status_1_and_the_rest_are_written(cli, clock_file, tmp_path):
    clock_file.with_name("empty.jpg").touch()
    clock_file.with_name("labels.csv").touch()
    done = cli("score", "clock", "in", "--out", "scores.csv")
    assert done.returncode == 1
    assert [row["status"] for row in _rows((tmp_path / "scores.csv").read_text())] == ["ok", "error"]
    assert "Passed over 1 other file" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["maze", "in"], "no test called 'maze'"),
        (["clock"], "--examples"),
        (["clock", "typo"], "no such file"),
        (["clock", "in", "--time", "noon"], "hours and minutes"),
        (["clock", "in", "--out", "scores.txt"], ".csv"),
        (["clock", "in", "--out", "in/clock.png/scores.csv"], "cannot be written"),
        (["clock", "in", "--report", "in/clock.png"], "cannot be written"),
        (["clock", "in", "--tolerances", "in/clock.png"], "TOML"),
    ],
)
def test_wrong_usage_gives_status_2_and_the_cause(cli, clock_file, arguments, cause):
    done = cli("score", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_scoring_loads_no_pytorch_opens_no_socket_and_turns_telemetry_off(clock_file):
    program = """
import os, sys
def watch(event, arguments):
    assert not event.startswith("socket."), event
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.addaudithook(watch)
import cogdraw
print(cogdraw.score("clock", sys.argv[1]).shulman, "torch" in sys.modules)
"""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    output = subprocess.check_output([sys.executable, "-c", program, clock_file], text=True, env=environment)
    assert output.split() == ["5", "False"]
