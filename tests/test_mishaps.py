"""Damaged files, full disks and interruptions. COGDRAW_FUZZ sets how many damaged copies of each file are tried."""

import ctypes
import io
import os
import resource
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

import cogdraw
from cogdraw.registry import TESTS, declared
from cogdraw.study import drawings
from cogdraw.study.database import open_study
from cogdraw.tables import cells
from cogdraw.tables.table import read_table
from tests.drawings import clock, save

COPIES = int(os.environ.get("COGDRAW_FUZZ", "15"))


def damaged(content):
    rng = np.random.default_rng(0)
    for _ in range(COPIES):
        copy = np.frombuffer(content, np.uint8).copy()
        places = rng.integers(min(len(copy), rng.choice([60, 400, len(copy)])), size=rng.integers(1, 6))
        copy[places] = (
            rng.choice(copy, len(places)) if rng.random() < 0.5 else rng.integers(256, size=len(places))
        )
        yield copy.tobytes()


def handled(test, path):
    """Whether it was scored or refused for a reason, and tripped no fault of ours."""
    return all("cogdraw failed" not in result.message for result in cogdraw.score_files(test, path, jobs=1))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PDF"])
def test_a_damaged_picture_is_read_or_refused(tmp_path, kind):
    file = io.BytesIO()
    Image.fromarray(clock()).resize((200, 200)).save(file, kind)
    for number, content in enumerate(damaged(file.getvalue())):
        (tmp_path / "damaged.png").write_bytes(content)
        assert handled(("clock", "pentagons")[number % 2], tmp_path / "damaged.png")


def test_a_damaged_recording_is_read_or_refused(tmp_path):
    for number, content in enumerate(damaged((declared("handwriting").examples / "fluent.svc").read_bytes())):
        (tmp_path / "damaged.svc").write_bytes(content)
        assert handled(list(TESTS)[number % 3], tmp_path / "damaged.svc")


def test_a_damaged_table_is_read_or_refused(tmp_path):
    for content in damaged(b"file;age;date\n" + b'"a.png";71,5;25.03.2015\n' * 5):
        (tmp_path / "damaged.csv").write_bytes(content)
        try:
            table = read_table(tmp_path / "damaged.csv", ["file", "age", "date"])
            assert len(cells.numbers(table, "age")) == len(cells.dates(table, "date", None))
        except cogdraw.UsageError as error:
            assert "damaged.csv" in str(error)


@pytest.mark.parametrize("test", ["clock", "pentagons"])
@pytest.mark.parametrize("grain", [1, 4, 16])
def test_a_page_of_noise_is_never_ok(test, grain):
    noise = np.random.default_rng(0).integers(256, size=(1600 // grain, 1200 // grain), dtype=np.uint8)
    assert cogdraw.score(test, Image.fromarray(noise).resize((1200, 1600))).status == "review"


def _contents(folder):
    """A study saves every few seconds, so a slow run may add drawings before the disk is full. Its first must stay."""
    contents = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    for path in folder.glob("*.cogdraw"):
        with open_study(path) as study:
            assert study.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
            contents[path] = drawings.drawing(study, 1), drawings.picture(study, 1, "plain")
    return contents


@pytest.mark.parametrize("output", [("--out", "old.csv"), ("--study", "s.cogdraw"), ("--report", "report")])
def test_a_full_disk_is_named_and_loses_nothing(cli, tmp_path, output):
    for number in range(20):  # A study would keep one copy of equal pictures, and need no room.
        save(clock(number), tmp_path / "in" / f"{number}.png")
    assert cli("score", "clock", "in/0.png", *output).returncode == 0
    before = _contents(tmp_path)
    room = 1000 + max(path.stat().st_size for path in before if path.suffix != ".png")
    done = cli(
        "score",
        "clock",
        "in",
        *output,
        "--jobs",
        1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr
    assert _contents(tmp_path) == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_old_table(tmp_path, clock_file, stop):
    for number in range(3000):
        (clock_file.parent / f"{number}.png").hardlink_to(clock_file)
    (tmp_path / "out.csv").write_text("file,page\n")
    command = [sys.executable, "-m", "cogdraw", "score", "clock", "in", "--out", "out.csv", "--overwrite"]

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=as_in_a_terminal
    ) as process:
        while process.poll() is None and not any(
            path.stat().st_size for path in tmp_path.glob("*.partial/*/new")
        ):
            time.sleep(0.05)
        os.killpg(process.pid, stop)
        said = process.communicate(timeout=60)[1]
    assert (process.returncode, b"Traceback" in said) == (128 + stop, False), said
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "file,page\n"


def test_odd_file_names_reach_every_output(cli, tmp_path):
    for seed, name in enumerate(("-x.png", "a\nb.png", "é 漢 '\";.png", os.fsdecode(b"\xff.png"))):
        save(clock(seed), tmp_path / "in" / name)
    done = cli("score", "clock", "in", "--study", "s.cogdraw", "--out", "o.xlsx", "--report", "report")
    assert (done.returncode, "4 pages" in done.stderr) == (0, True), done.stderr
    assert "4 rows" in cli("export", "s.cogdraw", "--out", "o.jsonl").stderr


@pytest.mark.parametrize(("test", "name"), [("clock", "normal.jpg"), ("pentagons", "tremor.jpg")])
def test_the_back_of_a_sheet_is_not_a_drawing(test, name):
    front = Image.open(declared(test).examples / name).convert("L")
    back = front.transpose(Image.Transpose.FLIP_LEFT_RIGHT).point(lambda level: 220 + 0.12 * level)
    assert "showing through" in cogdraw.score(test, back).message


def test_a_crop_is_not_blamed_on_the_person():
    result = cogdraw.score("clock", clock()[:, 85:])
    assert (result.moca_contour, "edge may cut off" in result.message) == (0, True)


def test_an_unknown_column_that_may_be_the_pens_contact_is_named(tmp_path):
    lines = (f"{n},{n % 9},{10 * n},{n // 10 % 2 * 300}\n" for n in range(90))
    (tmp_path / "a.csv").write_text("X,Y,Time,Druck\n" + "".join(lines))
    with pytest.raises(cogdraw.InputError, match="'Druck' may say"):
        cogdraw.score("handwriting", tmp_path / "a.csv")


def _bound_by_permissions():
    """Root, as in most CI, may write anywhere until it gives up that capability."""
    if os.getuid() == 0:
        capbset_drop, dac_override = 24, 1
        ctypes.CDLL(None).prctl(capbset_drop, dac_override)


@pytest.fixture
def read_only(tmp_path, cli, clock_file):
    """A folder with a drawing, a study and a table."""
    folder = clock_file.parent
    assert cli("score", "clock", "in", "--study", "in/s.cogdraw", "--out", "in/old.csv").returncode == 0
    for path in (*folder.iterdir(), folder):
        path.chmod(0o500)
    if subprocess.run(["touch", folder / "new"], preexec_fn=_bound_by_permissions).returncode == 0:
        pytest.skip("permissions do not bind here")
    yield folder
    folder.chmod(0o700)


def test_a_read_only_folder_is_read_and_named_and_left_alone(cli, read_only, rated):
    before = {path: path.read_bytes() for path in read_only.iterdir()}
    for *command, status in (
        ("score", "clock", "in", "--out", "elsewhere.csv", 0),
        ("export", "in/s.cogdraw", "--out", "exported.csv", 0),
        ("score", "clock", "in", "--out", "in/old.csv", 2),
        ("score", "clock", "in", "--report", "in", 2),
        ("score", "clock", "in", "--study", "in/new.cogdraw", 2),
        ("score", "clock", "in", "--study", "in/s.cogdraw", "--time", "8:20", 2),
        ("remove", "in/s.cogdraw", "--drawing", 1, "--yes", 2),
        ("export", "in/s.cogdraw", "--out", "in/new.xlsx", 2),
        ("train", "clock", rated, "--out", "in/model", 2),
        ("evaluate", "clock", rated, "--out", "in/report", 2),
    ):
        done = cli(*command, preexec_fn=_bound_by_permissions)
        assert (done.returncode, "cogdraw: in" in done.stderr) == (status, status == 2), done.stderr
    assert {path: path.read_bytes() for path in read_only.iterdir()} == before
