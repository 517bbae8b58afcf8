import pytest

import cogdraw
from cogdraw.clock import asked_time
from cogdraw.clock.result import ClockResult
from cogdraw.clock.simulation.plan import PlannedHand
from cogdraw.clock.time import USUAL_TIME
from tests.drawings import clock, save

TWENTY_PAST_EIGHT = (PlannedHand(250, 0.5), PlannedHand(120, 0.8))


def showing(*times):
    return [ClockResult(time_shown=time) for time in times]


@pytest.fixture
def folder(tmp_path):
    for seed in range(4):
        save(clock(seed, hands=TWENTY_PAST_EIGHT), tmp_path / "in" / f"{seed}.png")
    return tmp_path / "in"


def test_a_forgotten_time_stops_the_run_before_anything_is_written(folder, cli, tmp_path):
    done = cli("score", "clock", folder, "--study", "s.cogdraw", "--out", "scores.csv", "--jobs", "1")
    assert (done.returncode, "--time 8:20" in done.stderr) == (2, True)
    assert not (tmp_path / "scores.csv").exists()
    assert "no drawings" in cli("export", "s.cogdraw", "--out", "final.csv").stderr


def test_a_time_that_was_given_stands_and_the_summary_says_what_the_clocks_show(folder, cli):
    done = cli("score", "clock", folder, "--time", "11:10", "--jobs", "1")
    assert (done.returncode, "4 of the 4 clocks that show a time show 8:20" in done.stderr) == (0, True)


def test_one_clock_says_that_the_time_was_assumed():
    drawing = clock(hands=TWENTY_PAST_EIGHT)
    assert "11:10 was assumed" in cogdraw.score("clock", drawing).message
    assert "assumed" not in cogdraw.score("clock", drawing, time="11:10").message


def test_patients_errors_do_not_stop_a_batch():
    results = showing("11:10", "11:50", "11:50", "10:55", "11:50", "11:10", "2:55", None, None, None)
    assert list(asked_time.assumed(results, USUAL_TIME)) == results


def test_another_time_that_takes_over_later_stops_it_too():
    with pytest.raises(cogdraw.UsageError, match="8:20"):
        list(asked_time.assumed(showing(*["11:10"] * 40, *["8:20"] * 60), USUAL_TIME))
