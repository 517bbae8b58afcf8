import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cogdraw
from cogdraw.handwriting.simulation import Hand, write_rows
from cogdraw.pen.formats import delimited, inkml, pointer
from cogdraw.pen.strokes import PenOptions, strokes_of

_R = write_rows(np.random.default_rng(0), Hand(), rows=2).recording
X, Y, T, P, DOWN = _R.points.real, _R.points.imag, _R.time + 5000, _R.pressure, _R.down.astype(int)
ZERO = 0 * X


def lines(*columns, separator=" ", header="", end="\n"):
    return header + "".join(
        separator.join(f"{value:.10g}" for value in row) + end for row in zip(*columns, strict=True)
    )


def events(**columns):
    return [dict(zip(columns, map(float, row), strict=True)) for row in zip(*columns.values(), strict=True)]


def _inkml():
    traces = np.split(np.column_stack((X, -Y, T))[DOWN > 0], [np.argmin(DOWN)])
    body = "".join(f"<trace>{lines(*trace.T, end=',')[:-1]}</trace>" for trace in traces)
    channels = '<channel name="X"/><channel name="Y"/><channel name="T" units="ms"/>'
    return f'<ink xmlns="http://www.w3.org/2003/InkML"><traceFormat>{channels}</traceFormat>{body}</ink>'


SVC = lines(X, Y, T, DOWN, ZERO, ZERO, P, header=f"{len(X)}\n")
DIALECTS = {
    "SVC": SVC,
    "SVC with CRLF and trailing spaces": SVC.replace("\n", " \r\n"),
    "SVC with y first": lines(Y, X, T, DOWN, ZERO, ZERO, P, header=f"{len(X)}\n"),
    "SVC in seconds": lines(X, Y, T / 1000, DOWN, ZERO, ZERO, P / 1023),
    "microseconds, y down": lines(X, -Y, T * 1000, P),
    "spaces after commas": lines(X, Y, T, P, separator=", ", header="x, y, time, pressure\n"),
    "comments": lines(X, Y, T, P, header="x y t p\n#stroke 1\n#\n"),
    "time first": lines(T, X, Y, P, separator=","),
    "spirals": lines(X, -Y, ZERO, P, ZERO + 900, T, ZERO, separator=";"),
    "T X Y P": lines(T, X, -Y, P, separator="\t", header="T\tX\tY\tP\n"),
    "spreadsheet": "Pen test\n;;;\n"
    + lines(T / 1000, P, X, Y, separator=";", header="Time (s);Pressure;X;Y\n;;;\n").replace(".", ","),
    "UTF-16": lines(X, Y, T, DOWN, separator="\t", header="x\ty\ttimestamp\tpen_down\n").encode("utf-16"),
    "TRUE and FALSE": "x,y,t,pen down\n"
    + "".join(f"{x},{y},{t},{str(down).upper()}\n" for x, y, t, down in zip(X, Y, T, _R.down, strict=True)),
    "quoted, with a text column": "id,x,y,t,p\n"
    + "".join(f'Jo,"{x}","{y}","{t}","{p}"\n' for x, y, t, p in zip(X, Y, T, P, strict=True)),
    "no points in the air": lines(*(column[DOWN > 0] for column in (X, Y, T)), header="x y t\n"),
    "pointer columns": json.dumps(
        {"x": X.tolist(), "y": (-Y).tolist(), "time": T.tolist(), "buttons": DOWN.tolist()}
    ),
    "pointer events": json.dumps(events(clientX=X, clientY=-Y, timeStamp=T, pressure=P / 1023)),
    "InkML": _inkml(),
}


@pytest.fixture
def score(tmp_path):
    def run(content, **options):
        (tmp_path / "pen.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        (result,) = cogdraw.score_files("handwriting", tmp_path / "pen.txt", **options)
        return result

    return run


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_same_measures(score, dialect):
    clean, result = score(SVC), score(DIALECTS[dialect])
    assert (result.status, result.loops, result.strokes) == ("ok", 8, 2)
    for column in (
        "sampling_hz",
        "height_units",
        "slant_deg",
        "speed_up_units_per_s",
        "speed_down_units_per_s",
        "in_air_s",
    ):
        assert getattr(result, column) == pytest.approx(getattr(clean, column), rel=0.002)
    assert result.sampling_hz == pytest.approx(133, abs=0.5)
    assert result.height_mm is None


@pytest.mark.parametrize(
    "stamps",
    [T // 16 * 16, np.where(np.arange(len(T)) % 90 == 50, T - 12, T), np.where(T > 6000, T - 4000, T)],
    ids=["repeated", "backward", "restarted"],
)
def test_faulty_time_stamps_are_ordinary(score, stamps):
    clean, result = score(SVC), score(lines(X, Y, stamps, DOWN, ZERO, ZERO, P))
    assert (result.status, result.loops) == ("ok", 8)
    assert result.velocity_peaks == pytest.approx(clean.velocity_peaks, abs=0.5)
    assert result.speed_up_units_per_s == pytest.approx(clean.speed_up_units_per_s, rel=0.03)


def test_millimetres_only_where_they_are_known(score):
    declared = score(lines(X / 200, Y / 200, T, P, separator=",", header="x (mm),y (mm),time_ms,pressure\n"))
    assert declared.height_mm == score(SVC, units_per_mm=200).height_mm == pytest.approx(10, rel=0.06)


@pytest.mark.parametrize(
    "content", [lines(X, Y, P, header="x y p\n"), lines(X, Y, np.arange(len(X)), P, header="x y t p\n")]
)
def test_a_file_with_no_time_is_told_so(score, content):
    result = score(content)
    assert (result.status, result.loops, result.sampling_hz, result.speed_up_units_per_s) == (
        "review",
        8,
        None,
        None,
    )
    assert "--rate" in result.message
    assert score(content, rate=133).loop_duration_s == pytest.approx(score(SVC).loop_duration_s, abs=0.011)


def test_an_unclear_unit_of_time_names_the_option(score):
    assert "--time-unit" in score(lines(X, Y, T * 10_000, P)).message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SVC[: SVC.index("\n", 9000) + 1], "truncated"),
        (SVC.replace("\n", "\n1 2 oops\n", 40).replace("1 2 oops\n", "", 39), "line 41"),
        (SVC[:9000] + SVC[9000:].replace(" 1 0 0 ", " 1 0 0 nan\n0 0 0 1 0 0 ", 1), "no usable pressure"),
        ("x,y,t\n", "no points"),
        ("x,y,t\n1,2,3\n#DIV/0!,2,4\n", "line 3"),
        ('x,y,t\n1,2,"1,000"\n', "thousands or decimals"),
        (lines(X, Y, T, P, P, P), "6 columns"),
        (DIALECTS["pointer events"][:5000], "truncated"),
        (DIALECTS["InkML"][:5000], "truncated"),
    ],
    ids=[
        "cut",
        "text",
        "nan",
        "header only",
        "error cell",
        "thousands",
        "unknown layout",
        "cut JSON",
        "cut InkML",
    ],
)
def test_a_bad_recording_names_its_cause(score, content, cause):
    result = score(content)
    assert result.status == "error"
    assert cause in result.message


def test_inkml_differences_follow_the_standard():
    recording = inkml.read(b"""<ink><trace>1125 18432,'23'43,"7"-8,3-5,7 -3,!0!0,**</trace></ink>""")
    assert recording.points.tolist() == [
        1125 + 18432j,
        1148 + 18475j,
        1178 + 18510j,
        1211 + 18540j,
        1251 + 18567j,
        0,
        0,
    ]


def test_in_a_folder_labels_notes_and_pictures_are_passed_over(tmp_path, clock_file):
    folder = clock_file.parent
    for name, content in {
        "a.txt": SVC,
        "labels.csv": "file,label\n" + "1,0\n" * 30,
        "notes.txt": "May",
        "b.txt": "",
    }.items():
        (folder / name).write_text(content)
    assert [(r.file[-5:], r.status) for r in cogdraw.score_files("handwriting", folder)] == [
        ("a.txt", "ok"),
        ("b.txt", "error"),
    ]


@given(st.text('0123456789 ;,.\t\n-exyt"', max_size=120))
def test_any_text_is_read_or_refused_clearly(text):
    with suppress(cogdraw.InputError):
        assert np.isfinite(delimited.read(text).points).all()


_TRACES = st.lists(
    st.builds(complex, st.integers(-9999, 9999), st.integers(-9999, 9999)), min_size=3, max_size=30
)


@given(_TRACES, st.sampled_from([0, 1, 2]))
def test_inkml_gives_the_same_points_in_any_order_of_differences(points, order):
    steps = [np.diff(points, min(index, order))[index - min(index, order)] for index in range(len(points))]
    marks = ["!'\""[index] if index <= order else "" for index in range(len(points))]
    trace = ",".join(
        f"{mark}{step.real:.0f} {mark}{step.imag:.0f}" for mark, step in zip(marks, steps, strict=True)
    )
    assert inkml.read(f"<ink><trace>{trace}</trace></ink>".encode()).points.tolist() == points


@given(st.text("0123456789 ,.-e!'\"*?TF", max_size=60))
def test_any_inkml_trace_is_read_or_refused(trace):
    with suppress(cogdraw.InputError):
        assert np.isfinite(inkml.read(f"<ink><trace>{trace}</trace></ink>".encode()).points).all()


_KEYS = st.sampled_from(["x", "y", "t", "pressure", "buttons", "strokes", "points", "printed", "pointerType"])
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.just("pen"),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(_KEYS, inner, max_size=4),
)


@settings(max_examples=300)
@given(_JSON | st.fixed_dictionaries({"x": _JSON, "y": _JSON}, optional={"buttons": _JSON, "printed": _JSON}))
def test_any_json_is_read_or_refused(content):
    with suppress(cogdraw.InputError):
        assert np.isfinite(pointer.read(json.dumps(content)).points).all()


@pytest.mark.parametrize(
    ("away", "first_stroke_s", "doubts"),
    [
        ([], 60, []),
        ([[1000, 58_000]], 2, []),
        ([[60_500, 69_000]], 60, ["time-interrupted"]),
        ([[71_000, 99_000]], 60, []),
    ],
)
def test_nobody_is_timed_while_the_drawing_page_is_away(away, first_stroke_s, doubts):
    times = [60_000, 60_010, 60_020, 70_000, 70_010, 70_400]
    page = {"x": [0, 1, 2, 3, 4, 500], "y": [0] * 6, "time": times, "stroke": [1, 1, 1, 2, 2, 2]}
    strokes = strokes_of(pointer.read(json.dumps(page | {"instructed": 0, "away": away})), PenOptions())
    assert (strokes.first_stroke_s, [doubt.code for doubt in strokes.doubts]) == (first_stroke_s, doubts)
    # The leap in the second stroke is a device that was busy, and its ink is kept.
    assert list(map(len, strokes.each)) == [3, 3]
