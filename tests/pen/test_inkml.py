"""The InkML reader against the W3C Recommendation of 2011."""

import pytest

from cogdraw import InputError
from cogdraw.pen.formats import inkml
from cogdraw.pen.strokes import PenOptions, strokes_of

TIME = '<channel name="T" units="ms"/>'


def channels(more="", name="f"):
    return f'<traceFormat xml:id="{name}"><channel name="X"/><channel name="Y"/>{more}</traceFormat>'


def read(body):
    return strokes_of(
        inkml.read(f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'.encode()), PenOptions()
    )


def across(body):
    return [stroke.real.tolist() for stroke in read(body).each]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            channels('<channel name="S" type="boolean"/>') + "<trace>1 0 F,2 0 T,3 0 *,4 0 F,5 0 T</trace>",
            [[2, 3], [5]],
        ),
        (
            channels('<intermittentChannels><channel name="S" default="T"/></intermittentChannels>')
            + "<trace>1 0,2 0 ?,3 0 F,4 0,5 0 T</trace>",
            [[1, 2], [5]],
        ),
        (
            channels('<channel name="F"/>') + "<trace>1 0 0,2 0 0,3 0 9,4 0 9</trace><trace>5 0 0</trace>",
            [[3, 4]],
        ),
        (channels('<channel name="F"/>') + "<trace>1 0 0,2 0 0</trace>", [[1, 2]]),
        ('<trace type="penUp">1 0,2 0</trace><trace>3 0,4 0</trace>', [[3, 4]]),
        ("<trace>#1F #A,#20#B,'-#2 0</trace>", [[31, 32, 30]]),
        ("<trace>0 0,'2 0,* 0,\"1 0,* 0,'* 0,!* 0</trace>", [[0, 2, 4, 7, 11, 15, 15]]),
        ('<definitions><trace xml:id="a">7 7,8 8</trace></definitions><trace>1 0,2 0</trace>', [[1, 2]]),
        (
            '<definitions><trace xml:id="a">5 0,6 0,7 0,8 0</trace></definitions><traceView traceDataRef="#a" from="2" to="3"/>',
            [[6, 7]],
        ),
        (
            '<definitions><traceGroup xml:id="g"><trace>1 0</trace><trace>2 0</trace></traceGroup></definitions>'
            '<traceGroup><traceView traceDataRef="#g" from="2"/></traceGroup>',
            [[2]],
        ),
        ('<trace id="0">1 0,2 0</trace><traceGroup><traceView traceDataRef="0"/></traceGroup>', [[1, 2]]),
        ("<annotationXML><trace>9 9</trace></annotationXML><trace>1 0</trace>", [[1]]),
        (
            '<trace xml:id="a" continuation="begin">1 0,2 0</trace><trace continuation="end" priorRef="#a">3 0,4 0</trace>',
            [[1, 2, 3, 4]],
        ),
        (
            f'<definitions>{channels()}<context xml:id="c"><traceFormat><channel name="Y"/><channel name="X"/></traceFormat>'
            '</context></definitions><traceGroup contextRef="#c"><trace>0 1,0 2</trace></traceGroup>'
            '<context traceFormatRef="#f"/><trace>3 0,4 0</trace>',
            [[1, 2], [3, 4]],
        ),
    ],
    ids=[
        "tip switch",
        "intermittent switch",
        "zero force",
        "unmeasured force",
        "pen up",
        "hexadecimal",
        "wildcards",
        "definitions",
        "view of a trace",
        "view of a group",
        "view as a label",
        "annotation",
        "continuation",
        "contexts",
    ],
)
def test_what_is_drawn(body, expected):
    assert across(body) == expected


def two_traces(first, second, attributes=("", "")):
    return "".join(
        f"<trace {said}>{','.join(f'{x} 0 {t}' for x, t in enumerate(times))}</trace>"
        for times, said in zip((first, second), attributes, strict=True)
    )


OFFSETS = ('timeOffset="500"', 'timeOffset="2500"')
STAMPS = (
    '<definitions><timestamp xml:id="t0" timeString="2020-01-01T10:00:00Z"/>'
    '<context xml:id="a" timestampRef="#t0"/>'
    '<context xml:id="b"><timestamp xml:id="t1" timestampRef="#t0" timeOffset="2000"/></context></definitions>'
)


@pytest.mark.parametrize(
    "body",
    [
        channels(TIME) + two_traces((0, 10, 20), (0, 10, 20), OFFSETS),
        channels(TIME) + two_traces((4, 14, 24), (4, 14, 24), OFFSETS),
        channels(TIME) + two_traces((0, 10, 20), (0, 10, 20), OFFSETS[::-1]),
        channels(TIME) + two_traces((500, 510, 520), (2500, 2510, 2520), OFFSETS),
        channels('<channel name="T" units="s"/>') + two_traces((0, 0.01, 0.02), (0, 0.01, 0.02), OFFSETS),
        STAMPS
        + channels(TIME)
        + two_traces((0, 10, 20), (0, 10, 20), ('contextRef="#a"', 'contextRef="#b"')),
        STAMPS
        + channels('<channel name="T" respectTo="#t0"/>')
        + two_traces((0, 10, 20), (2000, 2010, 2020), OFFSETS),
        f'<context><inkSource>{channels()}<sampleRate value="100"/></inkSource></context>'
        + two_traces(("", "", ""), ("", "", ""), OFFSETS),
    ],
    ids=[
        "offsets",
        "late first points",
        "stored out of order",
        "running on",
        "seconds",
        "timestamps",
        "respectTo",
        "rate",
    ],
)
def test_traces_are_put_on_one_clock(body):
    strokes = read(body)
    assert strokes.seconds == pytest.approx([0, 0.01, 0.02, 2, 2.01, 2.02])
    assert strokes.doubts == ()


def test_pauses_that_the_file_does_not_give_are_doubted():
    assert "timeOffset" in str(read(channels(TIME) + two_traces((0, 10, 20), (0, 10, 20))).doubts[0])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<trace>1 2,3 x4</trace>", "3 x4"),
        ('<trace contextRef="#gone">1 2</trace>', "gone"),
        (
            '<definitions><context xml:id="c" contextRef="#c"/></definitions><trace contextRef="#c">1 2</trace>',
            "damaged",
        ),
        ("<definitions><trace>1 2</trace></definitions>", "no points"),
    ],
)
def test_bad_ink_names_its_cause(body, cause):
    with pytest.raises(InputError, match=cause):
        read(body)
