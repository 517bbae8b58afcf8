"""Strokes given to `cogdraw.score` from memory."""

import numpy as np
import pytest

import cogdraw
from cogdraw.clock.simulation.recording import record_clock
from tests.drawings import DIGITS, clock

RECORDING = record_clock(np.random.default_rng(3), DIGITS, frozenset(), 0.1).recording
X, Y, MS, STROKE = RECORDING.points.real, RECORDING.points.imag, RECORDING.time, RECORDING.stroke
STROKES = np.split(np.c_[X, Y, MS], np.flatnonzero(np.diff(STROKE)) + 1)
#: With a sample in the air after each stroke.
WITH_PRESSURE = np.vstack([[*np.c_[s, np.full(len(s), 0.6)], [*s[-1, :2], s[-1, 2] + 8, 0]] for s in STROKES])


class Frame:
    columns = ("x", "y", "time_ms", "pen")

    def __getitem__(self, name):
        return WITH_PRESSURE[:, self.columns.index(name)]


FORMS = {
    "N by 4": WITH_PRESSURE,
    "y up, in seconds": WITH_PRESSURE * [1, -1, 0.001, 1],
    "whole numbers": (WITH_PRESSURE * [20, 20, 1, 1000]).astype(int),
    "numbered strokes": np.c_[X, Y, MS, STROKE],
    "list of points": WITH_PRESSURE.tolist(),
    "list of arrays": STROKES,
    "lists of tuples": [[tuple(point) for point in stroke] for stroke in STROKES],
    "columns": {"x": X, "y": Y, "time": MS, "stroke": STROKE},
    "data frame": Frame(),
    "named array": np.rec.fromarrays([X, Y, MS, STROKE], names="x,y,t,stroke"),
    "events": [[{"x": x, "y": y, "t": t} for x, y, t in stroke] for stroke in STROKES],
    "document": {"instructed": 0, "x": X, "y": Y, "time": MS, "stroke": STROKE},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_clock_and_time(form):
    result = cogdraw.score("clock", FORMS[form])
    assert (result.numerals_missing, result.hands_found, result.pen_lifts) == ((), 2, len(STROKES) - 1)
    assert result.drawing_time_s == pytest.approx((MS[-1] - MS[0]) / 1000, abs=0.02)


@pytest.mark.parametrize("strokes", [[s[:, :2] for s in STROKES], [s - [0, 0, s[0, 2]] for s in STROKES]])
def test_strokes_without_one_clock_have_an_order_and_no_time(strokes):
    result = cogdraw.score("clock", strokes)
    assert result.parts_order == ("face", "numerals", "hands")
    assert result.drawing_time_s is result.think_time_pct is result.post_face_latency_s is None


def test_pictures_are_still_pictures():
    grey = clock()
    for picture in (
        grey,
        grey / 255,
        np.dstack([grey] * 3),
        np.dstack([grey] * 3 + [np.full_like(grey, 255)]),
    ):
        result = cogdraw.score("clock", picture)
        assert (result.moca_clock, result.pen_lifts) == (3, None)


@pytest.mark.parametrize(
    "bad",
    [
        [],
        [[]],
        ["a.png", "b.png"],
        [[1, 2], [3]],
        [np.ones((5, 2)), np.ones((5, 3))],
        [[[1, 2], [3]]],
        [None],
        {},
        {"a": [1], "b": [2]},
        {"x": [1, 2], "y": [1]},
        {"x": object()},
        np.zeros((0, 4)),
        np.full((20, 4), np.nan),
        np.ones((20, 6)),
    ],
)
def test_what_is_not_strokes_is_refused_with_a_reason(bad):
    with pytest.raises(cogdraw.InputError):
        cogdraw.score("clock", bad)


def test_points_that_do_not_tell_of_lifts_keep_a_short_hop_apart_from_a_stop():
    eased = 1 - np.cos(np.linspace(0, np.pi, 30))
    x = np.concatenate((100 * eased, 200.5 + 100 * eased, 408 + 100 * eased))
    ms = 10 * np.arange(90) + 1500 * (np.arange(90) // 30)
    assert cogdraw.score("clock", np.c_[x, x, ms]).pen_lifts == 1
