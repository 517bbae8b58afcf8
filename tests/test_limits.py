"""Input past a stated limit is refused within a cap on memory and processor time."""

import resource

import pytest
import xlsxwriter

from tests.drawings import blank_tiff, png_claiming


def _capped():
    resource.setrlimit(resource.RLIMIT_DATA, (900_000_000, 900_000_000))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.fixture
def capped(cli, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # It reserves memory for each core.
    return lambda *arguments: cli(*arguments, preexec_fn=_capped)


_SHEETS = {
    "pixels.png": (lambda: png_claiming(40_000), "120 megapixels"),
    "pages.tif": (lambda: blank_tiff(10_001), "more than 10,000 pages"),
    "lines.csv": (lambda: b"x,y,t\n" + b"10,20,30\n" * 15_000_000, "2,000,000 points"),
    "events.json": (lambda: b"[" + b'{"x":1,"y":2},' * 9_000_000 + b"{}]", "2,000,000 points"),
    "columns.json": (lambda: b'{"x":[' + b"1.5," * 30_000_000 + b"1]}", "2,000,000 points"),
    "trace.inkml": (lambda: b"<ink><trace>" + b"1 2," * 20_000_000 + b"</trace></ink>", "2,000,000 points"),
}


@pytest.mark.parametrize("name", _SHEETS)
def test_a_drawing_past_a_limit_is_refused(capped, tmp_path, name):
    content, cause = _SHEETS[name]
    (tmp_path / name).write_bytes(content())
    done = capped("score", "clock", name)
    (tmp_path / name).unlink()
    assert (done.returncode, cause in done.stdout) == (1, True), done.stdout + done.stderr


def test_a_table_past_a_limit_is_refused(capped, tmp_path):
    (tmp_path / "long.csv").write_bytes(b"file,label\n" + b"a,1\n" * 20_000_000)
    (tmp_path / "wide.csv").write_bytes(b"file,label" + b"," * 5000 + b"\na,1" * 100_000)
    with xlsxwriter.Workbook(tmp_path / "wide.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["file", "label", *(f"item {number}" for number in range(4000))])
        sheet.write_column(1, 0, ["a.png"] * 3001)
    with (tmp_path / "heavy.csv").open("wb") as file:
        file.truncate(10**10)
    for name, cause in (
        ("long.csv", "limit is 1,048,576"),
        ("wide.csv", "12,000,000 cells"),
        ("wide.xlsx", "12,000,000 cells"),
        ("heavy.csv", "200 MB"),
    ):
        done = capped("evaluate", "clock", name)
        (tmp_path / name).unlink()
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
