"""`cogdraw settings`, `remove --readmit`, and what `serve` does before it listens."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from cogdraw.cli import app
from cogdraw.core.errors import UsageError
from cogdraw.registry import TESTS
from cogdraw.study import drawings, questions, settings
from cogdraw.study.database import open_study
from cogdraw.web import examples
from cogdraw.web.server import serve
from tests.web.staff import tidy


def run(command, *arguments, typed=None):
    return CliRunner().invoke(app, [command, "s.cogdraw", *arguments], typed, catch_exceptions=False)


@pytest.fixture
def one_clock(site):
    Path("a.png").write_bytes(tidy())
    Path("strict.toml").write_text("[clock]\nshorter_hand_ratio = 0.1\n")
    site.upload("a.png", "007", "1")
    return site


def test_a_change_of_settings_is_asked_about_and_names_what_it_changed(one_clock):
    refused = run("settings", "clock", "--time", "8:20", typed="n\n")
    assert "time from 11:10 to 8:20. Pages to score again: 1. Go on?" in refused.output
    assert (refused.exit_code, one_clock.table("time_asked", "final_moca_hands")) == (1, ["11:10 1"])
    done = run("settings", "clock", "--time", "8:20", typed="y\n")
    assert "Drawing 1 (participant 007, visit 1): moca_hands from 1 to 0" in done.output
    assert "time 8:20" in run("settings").stdout


def test_a_test_can_be_left_out_unless_it_has_drawings(one_clock):
    with pytest.raises(UsageError, match="has clock drawings"):
        run("settings", "--tests", "cube")
    run("settings", "--tests", "clock,cube")
    assert settings.unwanted(one_clock.study) == TESTS.keys() - {"clock", "cube"}


def test_a_withdrawn_participant_can_be_readmitted(one_clock):
    run("remove", "--participant", "007", "--yes")
    with pytest.raises(UsageError, match="--readmit"):
        one_clock.upload("a.png", "007", "1")
    run("remove", "--readmit", "007")
    one_clock.upload("a.png", "007", "1")
    assert one_clock.table("participant") == ["007"]


def test_serve_gives_a_new_study_its_tolerances_and_changes_no_others(one_clock):
    with serve(Path("new.cogdraw"), tolerances=Path("strict.toml")), open_study(Path("new.cogdraw")) as study:
        new = type(one_clock)(study)
        new.upload("a.png")
        assert (new.table("final_moca_hands"), "+site-" in new.table("model")[0]) == (["0"], True)
    with (
        pytest.raises(UsageError, match="cogdraw settings"),
        serve(Path("s.cogdraw"), tolerances=Path("strict.toml")),
    ):
        pass


def test_the_examples_fill_a_study_of_their_own(tmp_path):
    with pytest.raises(UsageError, match="adds nothing to s"):
        run("serve", "--examples")
    examples.fill(tmp_path / "examples")
    with open_study(tmp_path / "examples") as study:
        assert set(drawings.tests_in(study)) == TESTS.keys()
        assert drawings.counts(study).keys() == {"ok", "review", "rated", "disputed"}
        assert not any(questions.counts(study).values())
