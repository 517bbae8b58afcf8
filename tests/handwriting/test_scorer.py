import csv
from dataclasses import replace

import numpy as np
import pytest

import cogdraw
from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.plan import Plan
from cogdraw.core.recording import Recording
from cogdraw.handwriting.simulation import Hand, save_svc, write_rows
from cogdraw.pen.strokes import on_axes
from cogdraw.pentagons.simulation.gallery import pair, strokes_of
from cogdraw.registry import scorer_for
from cogdraw.simulation import pen
from tests.drawings import DIGITS


def written(seed=0, rows=4, hz=133, **hand):
    return write_rows(np.random.default_rng(seed), Hand(**hand), rows, hz=hz).recording


def score(recording, test="handwriting", **options):
    return scorer_for(test, **options)(recording)


def test_kinematics_of_a_circle_match_the_closed_forms():
    seconds = np.arange(0, 5.2, 0.005)
    turning = 2 * np.pi * seconds - np.pi / 2 - 0.6
    result = score(Recording(50 * np.exp(1j * turning), seconds, seconds >= 0), axes="x,y", units_per_mm=10)
    assert (result.loops, result.stops) == (5, 0)
    assert (result.height_mm, result.width_mm) == pytest.approx((10, 10), rel=0.01)
    assert (result.speed_up_mm_per_s, result.speed_down_mm_per_s) == pytest.approx(
        (10 * np.pi,) * 2, rel=0.01
    )
    # Jerk is r w^3 and length r w D, so the normalised jerk is (w D)^2 / sqrt(2).
    assert result.normalised_jerk == pytest.approx(
        (2 * np.pi * result.loop_duration_s) ** 2 / np.sqrt(2), rel=0.01
    )
    assert result.loop_duration_s == pytest.approx(
        1 - np.arccos(0.92) / np.pi, abs=0.035
    )  # Less the ligature.


@pytest.mark.parametrize("seed", range(10))
def test_joined_loops_are_counted_through_tremor_and_stops(seed):
    result = score(written(seed, tremor=0.04, stops=0.5, loop_s=1.2, shrink=0.9))
    assert (result.loops, result.rows, result.status) == (16, 4, "ok")


def test_each_measure_follows_the_hand():
    fluent = score(written())
    assert (fluent.stops, fluent.velocity_peaks) == (0, 2)
    assert fluent.in_air_s == pytest.approx(3 * 0.8, abs=0.01)
    assert score(written(shrink=0.9)).height_trend_pct_per_loop == pytest.approx(-10, abs=2.5)
    assert score(written(lean=0.5)).slant_deg > fluent.slant_deg + 12
    assert score(written(tremor=0.03)).normalised_jerk > 2 * fluent.normalised_jerk
    assert [loop.stops for loop in score(written(stops=1, stop_s=0.5)).details] == [1] * 16


@pytest.mark.parametrize("hz", [60, 200, 1000])
def test_measures_do_not_depend_on_the_tablets_rate(hz):
    usual, other = score(written(rows=1)), score(written(rows=1, hz=hz), time_unit="ms")
    assert other.sampling_hz == pytest.approx(hz, rel=0.01)
    for column in ("height_units", "speed_up_units_per_s", "normalised_jerk"):
        assert getattr(other, column) == pytest.approx(getattr(usual, column), rel=0.08)


@pytest.mark.parametrize("stored", ["x,y", "x,-y", "y,x", "-y,x", "-x,y", "-x,-y", "y,-x", "-y,-x"])
@pytest.mark.parametrize("rows", [1, 4])
def test_axes_are_settled_from_the_writing(stored, rows):
    upright = written(rows=rows)
    result = score(replace(upright, points=on_axes(upright.points, stored)))
    assert result.slant_deg == score(upright).slant_deg
    # Writing that runs backwards may be another script's, so a person confirms it.
    assert (result.status == "review") == ("-x" in stored) == ("--axes" in result.message)


def test_a_spiral_does_not_settle_its_axes():
    turns = np.linspace(0.5, 20, 1500)
    spiral = Recording(turns * np.exp(1j * turns), np.arange(1500) * 7.0, turns > 0)
    assert "--axes" in score(spiral).message
    assert score(spiral, axes="x,y").status == "ok"


def test_a_pen_that_skips_does_not_lose_the_loop():
    recording = written(rows=1)
    top = int(recording.points.imag[:130].argmax())
    recording.down[top - 2 : top + 2] = False
    assert (score(recording).loops, score(recording).strokes) == (4, 2)


def test_the_command_writes_loops_and_a_report_but_no_diagnosis(cli, tmp_path):
    save_svc(written(), tmp_path / "a.svc")
    done = cli(
        "score", "handwriting", "a.svc", "--loops", "loops.csv", "--report", "report", "--units-per-mm", 200
    )
    assert done.returncode == 0
    assert "prediction" not in done.stdout
    with (tmp_path / "loops.csv").open() as file:
        loops = list(csv.DictReader(file))
    assert [loop["row_number"] for loop in loops] == list("1111222233334444")
    assert all(8 < float(loop["height_mm"]) < 12 for loop in loops)
    assert "data:image/jpeg" in (tmp_path / "report" / "index.html").read_text("utf-8")


def test_a_picture_is_not_a_recording(clock_file):
    with pytest.raises(cogdraw.InputError, match="pen recording"):
        cogdraw.score("handwriting", clock_file)


def _recorded(strokes, mirrored=False):
    """Each stroke takes 0.59 s, then the pen is up for 0.2 s, and after the first for 3 s."""
    points = np.concatenate([pen.resample(stroke, 60) for stroke in strokes]) * 1000
    stroke = np.arange(len(points)) // 60
    milliseconds = 10.0 * np.arange(len(points)) + 190 * stroke + 2800 * (stroke > 0)
    return Recording(points.conj() if mirrored else points, milliseconds, stroke >= 0, stroke=stroke)


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_recorded_clock_is_scored_whichever_way_y_points(mirrored):
    strokes = draw_clock(np.random.default_rng(0), Plan(), DIGITS).strokes
    result = score(_recorded(strokes, mirrored), "clock")
    assert (result.status, result.shulman, result.pauses, result.longest_pause_s) == ("ok", 5, 1, 3)
    assert result.drawing_time_s == pytest.approx(0.79 * len(strokes) + 2.6)


def test_recorded_pentagons_are_scored_and_timed():
    rng = np.random.default_rng(0)
    strokes = strokes_of(rng, pair(rng))
    result = score(_recorded(strokes), "pentagons", units_per_mm=50)
    assert (result.mmse_pentagons, result.pen_lifts) == (1, len(strokes) - 1)
    assert result.total_area_mm2 == pytest.approx(result.total_area_px / 50**2, rel=0.001)


def test_real_recordings(data):
    from validation.figures import scored

    rows = scored("handwriting", data / "handwriting-rows")
    assert sum(result.loops == int(labels["loops"]) for labels, result in rows) >= 0.95 * len(rows)
    formats = list(cogdraw.score_files("handwriting", data / "pen-formats"))
    assert (len(formats), {result.status for result in formats}) == (13, {"ok", "review"})
    assert {result.axes for result in formats if "pahaw" in result.file} == {"y,x"}
