import os
import subprocess
import sys

import pytest

SCORE = ("score", "handwriting", "--examples", "--jobs", "1")


def _run(arguments, folder, **options):
    command = [sys.executable, "-m", "cogdraw", *arguments]
    done = subprocess.run(command, cwd=folder, stderr=subprocess.PIPE, text=True, **options)
    return done.returncode, done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [(*SCORE, "--report", "report"), ("--version",), ("--help",)])
def test_a_full_standard_output_is_named(tmp_path, arguments):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        status, said = _run(arguments, tmp_path, stdout=full)
    assert (status, len(said.splitlines())) == (2, 1), said
    assert "standard output cannot be written (No space" in said


def test_a_closed_standard_output_matters_only_if_it_is_needed(tmp_path):
    status, said = _run(SCORE, tmp_path, preexec_fn=lambda: os.close(1))
    assert (status, "standard output cannot be written" in said) == (2, True), said
    assert _run((*SCORE, "--out", "t.csv"), tmp_path, preexec_fn=lambda: os.close(1))[0] == 0


def test_a_reader_that_has_left_ends_the_run_quietly(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    assert _run(SCORE, tmp_path, stdout=writing) == (141, "")
    os.close(writing)
