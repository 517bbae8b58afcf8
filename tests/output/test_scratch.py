import errno
import fcntl
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from cogdraw.output.atomic import replacing
from cogdraw.output.scratch import clear_abandoned, scratch_folder

_WAITING = """
import pathlib
from cogdraw.output.atomic import replacing
from cogdraw.output.scratch import scratch_folder
with replacing(pathlib.Path("t.csv")) as file, scratch_folder() as folder:
    file.write(b"Margaret")
    (folder / "upload").write_text("Margaret")
    print(flush=True)
    input()
"""


def _waiting_run(folder, temporary):
    temporary.mkdir()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = os.environ | {"TMPDIR": str(temporary)}
    process = subprocess.Popen([sys.executable, "-c", _WAITING], cwd=folder, env=environment, **pipes)
    assert process.stdout.readline() == b"\n"
    return process


def test_a_later_run_clears_what_a_killed_one_left(cli, tmp_path):
    with _waiting_run(tmp_path, temporary := tmp_path / "tmp") as process:
        process.kill()
    assert len(list(tmp_path.rglob("*.partial"))) == 2
    cli(
        "score",
        "handwriting",
        "--examples",
        "--out",
        "other.xlsx",
        env=os.environ | {"TMPDIR": str(temporary)},
    )
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["other.xlsx", "tmp"]


def test_a_live_run_is_left_alone(tmp_path):
    with _waiting_run(tmp_path, temporary := tmp_path / "tmp") as process:
        clear_abandoned(tmp_path)
        clear_abandoned(temporary)
        assert len(list(temporary.rglob("upload"))) == 1
        process.communicate(b"\n")
    assert (tmp_path / "t.csv").read_text() == "Margaret"


def test_runs_that_start_together_do_not_clear_each_other(tmp_path):
    def work(number):
        with scratch_folder(tmp_path) as folder:
            (folder / "a").write_text(str(number))
            clear_abandoned(tmp_path)
            return int((folder / "a").read_text())

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(work, range(300))) == list(range(300))
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_its_run_has_not_yet_locked_is_left_alone(tmp_path):
    for name in (".cogdraw-new.partial", ".cogdraw-old.partial"):
        (tmp_path / name).mkdir()
    os.utime(tmp_path / ".cogdraw-old.partial", (0, 0))
    clear_abandoned(tmp_path)
    assert [path.name for path in tmp_path.rglob("*")] == [".cogdraw-new.partial"]


def test_only_our_own_leftovers_are_cleared(tmp_path):
    (tmp_path / "mine.partial").mkdir()
    (tmp_path / ".cogdraw-link.partial").symlink_to(tmp_path / "mine.partial")
    for name in (".cogdraw-old.partial", ".cogdraw-fresh.partial"):
        (tmp_path / name).touch()
    os.utime(tmp_path / ".cogdraw-old.partial", (0, 0))
    clear_abandoned(tmp_path)
    left = sorted(path.name for path in tmp_path.rglob("*"))
    assert left == [".cogdraw-fresh.partial", ".cogdraw-link.partial", "mine.partial"]


def test_a_disk_without_locks_can_be_written_to(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    with replacing(tmp_path / "a") as first, replacing(tmp_path / "b") as second:
        first.write(b"a")
        second.write(b"b")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "a", "b": "b"}
