"""The drawing page loses no ink and invents none, under injected pen and touch input."""

import time

import numpy as np
import pytest
from playwright.sync_api import expect

from cogdraw.clock.simulation.recording import record_clock
from tests.drawings import DIGITS
from tests.web.screen import Screen, line, starts, stored

LONG, SHORT, OTHER = (
    line(200 + 200j, 800 + 200j, 3),
    line(300 + 400j, 300 + 450j, 3),
    line(500 + 400j, 500 + 700j, 3),
)


def a_flat_fingertip(screen):
    screen.finger(SHORT, width=130)
    screen.finger(LONG, width=104)
    return [SHORT, LONG]


def the_flat_of_a_thumb(screen):
    screen.finger(LONG, width=170)
    screen.finger(SHORT, width=180)
    return [LONG, SHORT]


def a_resting_thumb(screen):
    screen.touch(1, 900 + 800j, width=50)
    screen.finger(LONG)
    screen.touch(1, 905 + 805j, width=50)
    screen.finger(SHORT)
    screen.lift(1)
    return [LONG, SHORT]


def a_palm_that_slides_with_the_finger(screen):
    for palm, finger in zip(line(400 + 900j, 700 + 900j, 3), LONG, strict=True):
        screen.touch(1, palm, width=220)
        screen.touch(0, finger, width=100)
    screen.lift(0)
    screen.lift(1)
    return [LONG]


def a_thumb_that_slips_beside_the_sheet(screen):
    for place in line(-300 + 50j, -300 + 150j, 3):
        screen.touch(1, place)
    screen.finger(LONG)
    screen.lift(1)
    return [LONG]


def a_thumb_that_creeps(screen):
    strokes = [SHORT + 100 * step for step in range(3)]
    for step, stroke in enumerate(strokes):
        screen.touch(1, 900 + 800j - 70j * step)
        screen.finger(stroke)
    screen.lift(1)
    return strokes


def a_palm_that_outruns_the_finger(screen):
    for palm, finger in zip(line(400 + 900j, 700 + 900j, 3), SHORT, strict=True):
        screen.touch(1, palm, width=220)
        screen.touch(0, finger, width=100)
    screen.lift(0)
    screen.lift(1)
    return [SHORT]


def a_palm_that_lands_before_the_pen(screen):
    for place in line(800 + 800j, 850 + 830j):
        screen.touch(1, place, width=45)
    screen.pen(LONG)
    screen.lift(1)
    return [LONG]


def a_hovering_pen(screen):
    screen.finger(LONG)
    screen.hover(line(100 + 900j, 400 + 900j))
    screen.finger(SHORT)
    return [LONG, SHORT]


def a_finger_after_the_pen_has_failed(screen):
    screen.pen(LONG)
    screen.finger(OTHER, width=110)
    return [LONG, OTHER]


def a_dot_by_finger(screen):
    screen.finger(LONG, width=110)
    screen.finger(OTHER[:1], width=110)
    return [LONG, OTHER[:1]]


def test_every_stroke_is_ink_and_no_resting_hand_is(page, invite, tmp_path):
    hands = [
        a_flat_fingertip,
        the_flat_of_a_thumb,
        a_resting_thumb,
        a_palm_that_slides_with_the_finger,
        a_thumb_that_slips_beside_the_sheet,
        a_thumb_that_creeps,
        a_palm_that_outruns_the_finger,
        a_palm_that_lands_before_the_pen,
        a_hovering_pen,
        a_finger_after_the_pen_has_failed,
        a_dot_by_finger,
    ]
    screen, meant = Screen(page, invite()).ready(), {}
    for hand in hands:
        if meant:
            screen.confirm("#again")
        if hand is a_dot_by_finger:
            page.wait_for_timeout(1200)  # Sooner, it would be the second tap of a double tap.
        strokes = hand(screen)
        assert all(screen.inked(stroke[-1]) for stroke in strokes), hand.__name__
        assert not any(map(screen.inked, (900 + 800j, 550 + 900j, 850 + 830j))), hand.__name__
        meant[hand.__name__] = [stroke[0] for stroke in strokes]
    screen.finish()
    (recording,) = stored(tmp_path)
    attempts = [*recording["earlier"], recording]
    assert dict(zip(meant, map(starts, attempts), strict=True)) == meant
    assert [len(attempt["setAside"]) for attempt in attempts] == [0, 0, 1, 1, 0, 1, 1, 1, 0, 0, 0]


def test_a_clock_keeps_its_score_and_its_timing_through_the_page(page, invite, client):
    sitting = record_clock(np.random.default_rng(0), DIGITS, frozenset(), mess=0.1)
    screen, recording = Screen(page, invite()).ready(), sitting.recording
    began = time.time()
    for stroke in np.unique(recording.stroke):
        rows = np.flatnonzero((recording.stroke == stroke) & recording.down)
        rows = rows[np.unique(np.linspace(0, len(rows) - 1, 8 if stroke else 30).astype(int))]
        screen.pen(recording.points[rows], began + recording.time[rows] / 1000)
    screen.finish()
    columns = client.get("/api/drawings/1").json()["machine"]["columns"]
    assert (columns["face"], columns["numerals_found"], columns["hands_found"]) == ("drawn", 12, 2)
    face, after = sitting.movements[:2]
    assert columns["post_face_latency_s"] == pytest.approx(after.lands_s - face.lifts_s, abs=0.05)
    assert columns["drawn_with"] == "pen"
    assert columns["numerals_order"] == " ".join(map(str, sitting.numerals_order))


def test_every_sample_of_a_frame_is_kept_and_touches_are_claimed_from_scribble(page, invite, tmp_path):
    screen = Screen(page, invite()).ready()
    page.evaluate("""() => {
        window.claimed = [];
        for (const kind of ["touchstart", "touchmove"]) addEventListener(kind, (event) => claimed.push(event.defaultPrevented));
    }""")
    screen.finger(SHORT[:2])
    assert page.evaluate("claimed") == [True, True]
    page.hover("canvas")
    page.mouse.down()
    page.evaluate("""() => {
        const at = (clientX, more) => new PointerEvent("pointermove", {pointerId: 1, buttons: 1, clientX, clientY: 300, ...more});
        document.querySelector("canvas").dispatchEvent(at(830, {coalescedEvents: [at(810), at(820), at(830)]}));
    }""")
    page.mouse.up()
    screen.finish()
    assert len(set(stored(tmp_path)[0]["x"])) == 1 + 4


def test_a_double_tap_on_yes_leaves_no_dot_and_starts_no_timer(page, invite, client, tmp_path):
    screen = Screen(page, invite("clock", "clock-copy")).ready()
    screen.pen(LONG)
    page.click("#done")
    expect(page.locator("[value=yes]")).to_be_enabled()
    yes = page.locator("[value=yes]").bounding_box()
    place = yes["x"] + yes["width"] / 2, yes["y"] + yes["height"] / 2
    page.touchscreen.tap(*place)
    screen.says("copy this clock")
    page.touchscreen.tap(*place)
    tapped_by = page.evaluate("performance.timeOrigin + performance.now()")
    screen.ready().finger(OTHER)
    screen.finish()
    copy = stored(tmp_path)[1]
    assert (starts(copy), len(copy["setAside"])) == ([OTHER[0]], 1)
    assert len(client.get("/api/drawings/2/replay").json()["set_aside"]) == 1
    first_stroke_s = client.get("/api/drawings/2").json()["machine"]["columns"]["first_stroke_s"]
    assert first_stroke_s >= (tapped_by - copy["started"]) / 1000 - 0.01


def test_the_sheet_and_the_buttons_fit_any_screen(page, invite):
    Screen(page, invite("clock-copy")).ready()
    for exemplar in (True, False):
        page.evaluate("shown => document.querySelector('#exemplar').hidden = !shown", exemplar)
        page.evaluate("document.querySelector('h1').textContent = 'Please draw a clock. '.repeat(8)")
        for width, height in ((568, 260), (844, 340), (320, 500), (390, 700), (1024, 700), (768, 950)):
            page.set_viewport_size({"width": width, "height": height})
            boxes = [page.locator(part).bounding_box() for part in ("canvas", "#again", "#done")]
            for box in boxes:
                assert 0 <= box["x"] <= width - box["width"] and 0 <= box["y"] <= height - box["height"]
            assert boxes[0]["width"] > 0.75 * min(width, height), (width, height)


def test_the_check_of_a_device_finds_dropped_strokes_and_measures_the_screen(page, running, invite, tmp_path):
    screen = Screen(page, f"{running.origin}/draw/check").ready()

    def check(dropped):
        began = time.time()
        for box in set(range(12)) - dropped:
            top = complex(200 + 120 * (box % 6), 300 + 280 * (box // 6))
            screen.pen(line(top, top + 100j, 3), began + 0.2 * box + 0.01 * np.arange(3))
        page.click("#done")

    check(dropped={3, 8})
    expect(page.locator("li").first).to_contain_text("2 of the 12 strokes never reached the page")
    page.click("#retry")
    check(dropped=set())
    screen.says("lost no stroke")
    page.locator("[type=range]").fill("270")  # Five pixels to a millimetre of the card.
    page.click("#measured")
    screen = Screen(page, invite()).ready()
    screen.pen(LONG)
    screen.finish()
    assert stored(tmp_path)[0]["unitsPerMm"] == pytest.approx(5 * 1000 / screen.box["width"], rel=0.01)
