"""What every test must do."""

import dataclasses
import pickle
import re
from pathlib import Path

import pytest

import cogdraw
from cogdraw import registry

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture(params=registry.TESTS)
def test(request):
    return request.param


def test_a_result_is_immutable_and_shows_in_a_notebook(test):
    result = cogdraw.score(test, min(registry.declared(test).examples.iterdir()))
    assert result._repr_png_().startswith(b"\x89PNG")
    assert pickle.loads(pickle.dumps(result)).row() == result.row()
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.status = "review"


def test_every_column_and_tolerance_is_in_the_docs(test):
    scorer = registry.scorer_for(test)
    assert set(scorer.test.result_type.columns()) <= set(
        re.findall(r"`(\w+)`", (DOCS / "columns.md").read_text("utf-8"))
    )
    if not hasattr(scorer, "tolerances"):
        return
    listed = dict(
        re.findall(r"^\| `(\w+)` \| ([\d.]+) \|", (DOCS / f"{test}.md").read_text("utf-8"), re.MULTILINE)
    )
    assert {name: float(value) for name, value in listed.items()} == dataclasses.asdict(scorer.tolerances)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("face_gap_deg = 20", r"\[clock\]"),
        ("[clock]\nface_gap = 20", "not a clock tolerance"),
        ("[clock]\nface_gap_deg = '20'", "without quotes"),
        ("[clock]\nface_gap_deg = nan", "must be a number"),
        ("[clock]\nshorter_hand_ratio = 85", "at most 5"),
        ("[clock]\nface_gap_deg = 20,5", "line 2"),
    ],
)
def test_a_mistake_in_a_sites_tolerances_is_named(tmp_path, text, cause):
    (tmp_path / "site.toml").write_text(text)
    with pytest.raises(cogdraw.UsageError, match=cause):
        registry.scorer_for("clock", tolerances=tmp_path / "site.toml")


def test_an_unknown_option_is_refused():
    with pytest.raises(cogdraw.UsageError, match="no option colour"):
        registry.scorer_for("clock", colour="red")


def test_an_argument_of_the_wrong_kind_is_named(clock_file):
    with pytest.raises(cogdraw.UsageError, match="found bytes"):
        cogdraw.score("clock", clock_file.read_bytes())
    with pytest.raises(cogdraw.UsageError, match="found NoneType"):
        cogdraw.score_files("clock", [clock_file, None])
    with pytest.raises(cogdraw.UsageError, match="TOML file, not a dict"):
        cogdraw.score("clock", clock_file, tolerances={"face_gap_deg": 20})
