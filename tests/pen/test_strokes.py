"""Each way of saying when the pen is down gives the strokes that were drawn."""

import json

import numpy as np
import pytest

import cogdraw
from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.plan import Plan
from cogdraw.handwriting.simulation import Hand, write_rows
from cogdraw.pen.formats import delimited, pointer
from cogdraw.pen.strokes import PenOptions, strokes_of
from tests.drawings import DIGITS


def _written():
    """Three rows at 125 Hz, with the pen followed through the air between them."""
    recording = write_rows(np.random.default_rng(0), Hand(), rows=3).recording
    rows = strokes_of(recording, PenOptions()).each
    parts = [
        part
        for row, after in zip(rows, [*rows[1:], rows[0]], strict=True)
        for part in (row, np.linspace(row[-1], after[0], 80).round())
    ]
    down = np.repeat([True, False] * 3, [len(part) for part in parts])
    pressure = np.zeros(len(down))
    pressure[down] = recording.pressure[recording.down]
    return rows, np.concatenate(parts), down, pressure


ROWS, POINTS, DOWN, P = _written()
X, Y, T = POINTS.real, POINTS.imag, 8.0 * np.arange(len(POINTS))
EDGES = np.diff(DOWN.astype(int), prepend=0)
RNG = np.random.default_rng(1)


def table(separator=",", **columns):
    return "\n".join(separator.join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


def events(**columns):
    lists = [np.broadcast_to(column, len(X)).tolist() for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def named(down, move, up):
    return np.array([move, down, up])[EDGES]


def read(content, **options):
    recording = delimited.read(content) if isinstance(content, str) else pointer.read(json.dumps(content))
    return strokes_of(recording, PenOptions(**options))


def with_second_touch(path, start=100):
    """Its events alternate with those of the finger that draws."""
    drawing = [event for event in events(x=X, y=Y, t=T, buttons=1 * DOWN, pointerId=7) if event["buttons"]]
    for step, point in reversed(list(enumerate(path))):
        beside = drawing[start + step]
        drawing.insert(start + step, beside | {"x": point.real, "y": point.imag, "pointerId": 3})
    return drawing


_DROPPED = P * (np.arange(len(P)) % 61 != 30) * ~np.isin(np.arange(len(P)), [200, 201, 202])
_BROWSER = named("pointerdown", "pointermove", "pointerup")
SAME_STROKES = {
    "pressure in the air": table(x=X, y=Y, t=T, p=P + ~DOWN * RNG.integers(3, 5, len(P))),
    "a sensor with an offset": table(x=X, y=Y, t=T, p=P + 60),
    "noise about zero": table(x=X, y=Y, t=T, p=(P + RNG.normal(0, 2, len(P))).round() / 1024),
    "dropouts": table(x=X, y=Y, t=T, p=_DROPPED),
    "dropouts in JSON": events(x=X, y=Y, t=T, pressure=_DROPPED),
    "pointer events": events(x=X, y=Y, t=T, type=_BROWSER),
    "mouse events with a fixed pressure": events(
        x=X, y=Y, t=T, pressure=0.5, event=named("mousedown", "mousemove", "mouseup")
    ),
    "ends with no position": [
        {"type": "touchend", "t": event["t"]} if event["type"] == "touchend" else event
        for event in events(x=X, y=Y, t=T, type=named("touchstart", "touchmove", "touchend"))
    ],
    "events in a table": table(x=X, y=Y, t=T, what=named("ACTION_DOWN", "ACTION_MOVE", "ACTION_UP")),
    "a state in words": table(x=X, y=Y, t=T, pen=np.where(DOWN, "down", "up")),
    "another column of up and down": table(
        x=X, y=Y, t=T, p=P, heading=np.where(np.gradient(Y) > 0, "up", "down")
    ),
    "a resting finger": with_second_touch(np.full(150, 500 + 500j)),
    "a palm that lands first and shifts": with_second_touch(np.linspace(500, 530, 900) + 0j, start=0),
    "a palm beside a pen": [
        each
        for event in events(x=X, y=Y, t=T, buttons=1 * DOWN, pointerType="pen")
        for each in (event, event | {"x": 0, "pointerType": "touch", "buttons": 1})
    ],
    "a finger beside a hovering pen": [
        {"x": 0, "y": 0, "t": -8, "buttons": 0, "pointerType": "pen"},
        *events(x=X, y=Y, t=T, buttons=1 * DOWN, pointerType="touch"),
    ],
}


@pytest.mark.parametrize("kind", SAME_STROKES)
def test_the_strokes_are_those_that_were_drawn(kind):
    strokes = read(SAME_STROKES[kind])
    assert [stroke.tolist() for stroke in strokes.each] == [row.tolist() for row in ROWS]
    assert strokes.seconds == pytest.approx(T[DOWN] / 1000)
    assert strokes.doubts == ()


def test_an_unknown_event_is_refused():
    with pytest.raises(cogdraw.InputError, match="line 2"):
        read(SAME_STROKES["events in a table"].replace("ACTION_DOWN", "landed", 1))
    with pytest.raises(cogdraw.InputError, match="line 3"):
        read(table(x=X, y=Y, t=T, type=named("down", "glide", "up")))


def test_a_dropout_is_no_dip_in_pressure():
    assert read(SAME_STROKES["dropouts"]).pressure == pytest.approx(P[DOWN], rel=0.03)


def test_light_writing_is_not_air():
    light = np.where(np.arange(len(P)) < len(ROWS[0]), P / 12, P).round()
    for kept in (DOWN, T >= 0):
        assert len(read(table(x=X[kept], y=Y[kept], t=T[kept], p=light[kept])).points) == DOWN.sum()


def test_one_point_of_no_pressure_before_a_leap_is_a_lift():
    x = [*range(30), 29, *range(37, 60)]
    assert len(read(table(x=x, y=x, t=T[:54], p=100 * (np.arange(54) != 30))).each) == 2


def test_a_brief_lift_that_the_pressure_eases_into_is_a_lift():
    pressure = (30 * np.abs(np.arange(54) - 30) - 30).clip(0, 150)
    assert len(read(table(x=range(54), y=range(54), t=T[:54], p=pressure)).each) == 2


def test_two_touches_that_both_draw_are_doubted():
    strokes = read(with_second_touch(0.8 * ROWS[0][50:]))
    assert len(strokes.each) == 3
    assert "two touches" in str(strokes.doubts[0])


@pytest.mark.parametrize(
    ("separator", "mark", "decimal", "scale"),
    [
        (";", ".", ",", 7),
        (";", ".", ",", 1),
        ("\t", ",", ".", 7),
        ("\t", ",", ".", 1),
        (",", "'", ".", 7),
        (";", "\u202f", ",", 7),
    ],
)
def test_marks_between_thousands_are_not_decimal_signs(separator, mark, decimal, scale):
    def cells(values):
        return [f"{value:,.10g}".translate({ord(","): mark, ord("."): decimal}) for value in values]

    strokes = read(
        table(separator, x=cells(X / scale), y=cells(Y / scale), time=cells(T), pressure=cells(2 * P))
    )
    assert strokes.points == pytest.approx(POINTS[DOWN] / scale)
    assert strokes.seconds == pytest.approx(T[DOWN] / 1000)
    assert strokes.pressure == pytest.approx(2 * P[DOWN])


@pytest.mark.parametrize("decimal", ".,")
def test_three_decimals_are_not_thousands(decimal):
    def cells(values):
        return [f"{value:.3f}".removesuffix(".000").replace(".", decimal) for value in values]

    strokes = read(
        table(";", x=cells(X / 200), y=cells(Y / 200), time=cells(1 + T / 1000), pressure=cells(P))
    )
    assert strokes.points == pytest.approx(POINTS[DOWN] / 200)


@pytest.mark.parametrize("stamps", [T // 1000, T // 1000 * 1000, T // 100 / 10], ids=["s", "ms", "tenths"])
def test_a_coarse_clock_gives_no_speeds_and_says_why(tmp_path, stamps):
    (path := tmp_path / "pen.csv").write_text(table(x=X, y=Y, t=stamps, p=P))
    (result,) = cogdraw.score_files("handwriting", path)
    assert (result.status, result.loops, result.speed_up_units_per_s) == ("review", 12, None)
    assert "rounded to" in result.message
    assert read(path.read_text(), rate=125).seconds == pytest.approx(T[DOWN] / 1000)


def stroke(points, start_ms=0, each=(), **tool):
    listed = [
        {"x": p.real, "y": p.imag, "time": start_ms + 8 * n, **dict(each)} for n, p in enumerate(points)
    ]
    return {**tool, "points": listed}


LINE, ACROSS = np.arange(101) + 0j, np.array([50 - 30j, 50 + 30j])


@pytest.mark.parametrize(
    "tool",
    [
        {"compositeOperation": "destination-out", "minWidth": 10.5, "maxWidth": 10.5},
        {"tool": "eraser", "width": 21},
        {"penColor": "#FFFFFF", "lineWidth": 21},
    ],
)
def test_an_eraser_takes_away_the_ink_before_it_and_not_the_ink_after(tool):
    strokes = read([stroke(LINE), stroke(ACROSS, 2000, **tool), stroke(LINE + 5j, 4000)])
    assert [(each[0], each[-1]) for each in strokes.each] == [(0, 39), (61, 100), (5j, 100 + 5j)]
    assert (strokes.doubts, strokes.as_drawn.lifts_s) == ((), pytest.approx([3.2]))


def test_an_eraser_of_unknown_size_is_doubted():
    strokes = read([stroke(LINE, each={"buttons": 1}), stroke(ACROSS, 2000, each={"buttons": 32})])
    assert len(strokes.each) == 2
    assert "eraser" in str(strokes.doubts[0])


def test_white_ink_alone_is_ink():
    assert len(read([stroke(LINE, penColor="white")]).points) == len(LINE)


def test_erased_hands_are_not_scored(tmp_path):
    whole, bare = (
        draw_clock(np.random.default_rng(1), plan, DIGITS).strokes for plan in (Plan(), Plan(hands=()))
    )
    scale = 300 / np.abs(np.concatenate(whole)).max()
    drawn = [stroke(scale * line, 5000 * n) for n, line in enumerate(whole)]
    rubs = [
        stroke(scale * line, 5000 * (99 + n), tool="eraser", width=8)
        for n, line in enumerate(whole[len(bare) :])
    ]
    for name, content in (("a.json", drawn), ("b.json", drawn + rubs)):
        (tmp_path / name).write_text(json.dumps(content))
    kept, erased = cogdraw.score_files("clock", tmp_path)
    assert (kept.moca_clock, erased.moca_clock) == (3, 2)
    assert "no hands" in str(erased.row())


def test_earlier_attempts_and_the_wait_after_the_instruction_are_kept():
    def attempt(start_ms):
        return {"x": X.tolist(), "y": Y.tolist(), "time": (start_ms + T).tolist(), "buttons": DOWN.tolist()}

    strokes = read(attempt(61_000) | {"instructed": 1000, "earlier": [attempt(3500) | {"abandoned": 41_000}]})
    (first,) = strokes.earlier
    assert (strokes.restarts, strokes.first_stroke_s, strokes.start_s) == (1, 2.5, 60)
    assert (len(first.each), first.start_s, first.abandoned_s) == (3, 2.5, 40)
    assert read(attempt(0) | {"instructed": 0, "earlier": []}).restarts == 0
    unknown = read(attempt(0))
    assert (unknown.restarts, unknown.first_stroke_s) == (None, None)
