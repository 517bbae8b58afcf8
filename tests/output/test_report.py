import re

import pytest

import cogdraw
from cogdraw.clock.result import ClockResult
from cogdraw.output import report
from cogdraw.registry import scorer_for


def _write(folder, results):
    with report.open_report(folder, scorer_for("clock").layout) as add:
        for result in results:
            add(result)
    return (folder / "index.html").read_text("utf-8")


def test_doubtful_drawings_come_first(tmp_path):
    kinds = [("ok", 1), ("error", None), ("review", 0.7), ("review", 0.4)]
    html = _write(
        tmp_path, [ClockResult(file=f"f{n}", status=s, confidence=d) for n, (s, d) in enumerate(kinds)]
    )
    assert re.findall(r"<bdi>(\w+)", html) == ["f3", "f2", "f1", "f0"]


def test_it_is_self_contained_and_names_stay_text(tmp_path, clock_file):
    named = clock_file.rename(clock_file.with_name("<script>&.png"))
    html = _write(tmp_path / "report", cogdraw.score_files("clock", named, pictures=True))
    assert "&lt;script&gt;&amp;.png" in html
    assert "<script" not in html
    assert re.findall(r'(?:src|href)="(.{10})', html) == ["data:image"]


def test_a_long_report_has_pages_and_a_shorter_one_clears_them(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "CARDS_PER_PAGE", 2)
    _write(tmp_path, [ClockResult(status="ok")] * 5)
    assert {p.name: p.read_text().count("<article") for p in tmp_path.iterdir()} == {
        "index.html": 2,
        "page-2.html": 2,
        "page-3.html": 1,
    }
    _write(tmp_path, [ClockResult(status="ok")])
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]


def test_someone_elses_page_is_not_replaced(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(cogdraw.UsageError, match="not a cogdraw report"):
        _write(tmp_path, [])
    assert (tmp_path / "index.html").read_text() == "mine"
