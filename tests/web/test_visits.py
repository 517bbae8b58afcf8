"""A visit on a touch screen: its tasks and words, and that no finished drawing is lost or stranded."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import numpy as np
import pytest
from playwright.sync_api import expect

from cogdraw.study.database import open_study
from cogdraw.study.sql import changing
from tests.web.screen import THANKS, Screen, line, starts, stored

FIRST, SECOND = line(200 + 200j, 800 + 200j), line(500 + 400j, 500 + 700j)
ARABIC = "ارسم ساعة تشير إلى 8:20"


def expire(tmp_path):
    with open_study(tmp_path / "study.cogdraw") as study, changing(study):
        study.execute("UPDATE link SET expires_at = strftime('%Y-%m-%dT%H:%M:%S+00:00', 'now', '-1 day')")


def columns(client, number):
    return client.get(f"/api/drawings/{number}").json()["machine"]["columns"]


def test_a_command_clock_and_a_copy_from_the_draw_tab(page, client, tmp_path):
    page.click("nav >> text=Draw")
    page.check("[value=clock-in-a-face]")
    expect(page.locator("[value=clock]")).not_to_be_checked()
    page.fill("[name=participant]", "007")
    for box in ("pentagons", "handwriting"):
        page.uncheck(f"[value={box}]")
    page.check("[value=clock-copy]")
    page.click("text=Start the visit")
    link = page.locator("text=Draw on this screen").evaluate("link => link.href")
    expect(page.locator(".open-visits li")).to_contain_text("Clock in a pre-drawn face; Clock, copied")

    screen = Screen(page.context.new_page(), link).ready()
    assert screen.inked(900 + 500j) and screen.page.locator("#exemplar").is_hidden()
    screen.pen(FIRST)
    screen.confirm("#done")
    expect(screen.page.locator("#exemplar text")).to_have_count(12)
    assert not screen.inked(900 + 500j)
    # An empty sheet is on record too.
    screen.finish()
    assert [client.get(f"/api/drawings/{n}").json()["item"] for n in (1, 2)] == ["clock", "clock-copy"]
    assert [len(one["printed"]) for one in stored(tmp_path)] == [1, 0]
    assert client.get("/api/visits").json() == []
    assert client.get("/api/drawings/1").json()["visit"] == date.today().isoformat()

    page.fill("[name=participant]", "7")
    page.click("text=Start the visit")
    page.click("text=Yes, it is 007")
    page.click(".open-visits >> text=Close")
    page.click("button:text-is('Close the visit')")
    expect(page.locator("text=Draw on this screen")).to_have_count(0)
    assert client.get("/api/visits").json() == []


def test_a_sites_own_words_run_right_to_left_and_fix_the_time(page, client, invite):
    page.evaluate("location.hash = 'instructions'")
    page.click("text=Add a wording")
    page.fill(".wording input >> nth=0", "Arabic")
    page.fill(".wording [name=time]", "8:20")
    page.fill("[name=clock]", ARABIC)
    page.fill("[name=done]", "<b>انتهيت</b>")
    page.select_option("[name=usual]", "Arabic")
    page.click("button:text-is('Save')")
    expect(page.locator("form [role=status]")).to_have_text("Saved.")
    page.click("nav >> text=Draw")
    expect(page.locator(".tasks")).to_be_visible()
    expect(page.locator("[name=time]")).to_have_value("8:20")
    refused = client.post("/api/visits", json={"participant": "007", "tests": ["clock"], "time": "11:10"})
    assert "asks for 8:20" in refused.json()["detail"]

    screen = Screen(page, invite()).ready()
    screen.says(ARABIC)
    expect(page.locator("h1")).to_have_css("direction", "rtl")
    expect(page.locator("#done")).to_have_text("<b>انتهيت</b>")
    screen.pen(FIRST)
    screen.finish()
    assert columns(client, 1)["time_asked"] == "8:20"


def test_where_the_examiner_speaks_the_timer_waits_for_start(page, invite, tmp_path):
    screen = Screen(page, invite(hide_instructions=True))
    expect(page.locator("#start")).to_be_visible()
    said_by = page.evaluate("performance.timeOrigin + performance.now()")
    page.click("#start")
    expect(screen.ready().page.locator("h1")).to_be_empty()
    screen.finish()
    assert stored(tmp_path)[0]["started"] > said_by


def test_a_drawing_survives_a_reload_a_second_tab_and_a_dropped_connection(page, invite, client, tmp_path):
    link = invite()
    first = Screen(page, link).ready()
    first.pen(SECOND)
    first.confirm("#again")
    first.pen(FIRST)
    page.reload()
    assert first.ready().inked(FIRST[1])
    second = Screen(page.context.new_page(), link).ready()
    first.says("another tab")
    second.pen(SECOND)
    page.close()
    second.page.context.set_offline(True)
    second.confirm("#done")
    second.says("being saved")
    second.page.context.set_offline(False)
    second.says(THANKS)
    (recording,) = stored(tmp_path)
    assert (starts(recording), starts(recording["earlier"][0])) == ([FIRST[0], SECOND[0]], [SECOND[0]])
    assert recording["time"] == sorted(recording["time"])
    assert (columns(client, 1)["restarts"], second.page.evaluate("localStorage.length")) == (1, 0)


def test_a_closed_tab_and_an_expired_link_strand_nothing(page, invite, client, running, tmp_path):
    screen = Screen(page.context.new_page(), invite("clock", "clock-copy")).ready()
    screen.page.route("**/draw/tasks/*", lambda route: route.abort())
    screen.pen(FIRST)
    screen.confirm("#done")
    screen.says("copy this clock")
    screen.ready().pen(FIRST)
    screen.page.goto("about:blank")
    screen.page.close()
    expire(tmp_path)
    # As if it had been closed an hour ago.
    page.evaluate("""() => {
        const key = Object.keys(localStorage).find((key) => key.includes("draft")), draft = JSON.parse(localStorage[key]);
        draft.recording.seen.date -= 3600e3;
        localStorage[key] = JSON.stringify(draft);
    }""")
    assert stored(tmp_path) == []

    page.click("nav >> text=Draw")
    expect(page.locator(".held")).to_contain_text("not finished")
    expect(page.locator(".open-visits li").first).to_contain_text("Handed in: Clock")
    page.click("text=Open again")
    screen = Screen(page, page.locator("text=Draw on this screen").evaluate("link => link.href")).ready()
    screen.pen(SECOND)
    screen.finish()
    assert list(map(starts, stored(tmp_path))) == [[FIRST[0]], [FIRST[0], SECOND[0]]]
    assert columns(client, 2)["drawing_time_s"] is None
    assert "closed or hidden" in columns(client, 2)["message"]


def test_a_second_tablets_drawing_is_kept_for_a_choice(page, browser, invite, client, tmp_path):
    link = invite(visit="1")
    with browser.new_context() as other:
        screens = Screen(page, link).ready(), Screen(other.new_page(), link).ready()
        for screen, radius in zip(screens, (300, 400), strict=True):
            screen.pen(500 + 500j + radius * np.exp(1j * np.linspace(0, 6.3, 12)))
            screen.finish()
    assert list(map(starts, stored(tmp_path))) == [[800 + 500j], [900 + 500j]]
    assert [client.get(f"/api/drawings/{n}").json()["question"] for n in (1, 2)] == ["choice"] * 2


def test_a_drawing_that_is_refused_stays_on_the_device_and_can_be_saved(page, invite, client, running):
    screen = Screen(page, invite()).ready()
    screen.pen(FIRST)
    page.route("**/draw/tasks/*", lambda route: route.fulfill(status=500))
    screen.confirm("#done")
    screen.says("could not be saved")
    page.goto(f"{running.origin}/draw/")
    with page.expect_download() as download:
        page.click("text=Save as a file")
    assert starts(json.loads(download.value.path().read_text())) == [FIRST[0]]
    page.unroute("**/draw/tasks/*")
    page.reload()
    screen.says("is now saved")


@pytest.mark.parametrize(("ends", "count"), [((90, 90, 90), 1), ((90, 190, 290), 3)])
def test_hand_ins_at_one_moment_are_each_stored_once(client, invite, tmp_path, ends, count):
    token = invite().partition("#")[2]

    def hand_in(end):
        stroke = {"x": [1, 50, end], "y": [1, 30, 60], "time": [0, 10, 20]}
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/octet-stream"}
        return client.put("/draw/tasks/clock", content=json.dumps(stroke), headers=headers).status_code

    with ThreadPoolExecutor() as pool:
        assert set(pool.map(hand_in, ends)) == {204}
    assert len(stored(tmp_path)) == count


@pytest.mark.parametrize(
    ("wording", "cause"),
    [
        ({"name": " "}, "a name of its own"),
        ({"name": "Welsh", "texts": {"cube": "Copïwch"}}, "no text called 'cube'"),
        ({"name": "Welsh", "texts": {"clock": "Tynnwch lun cloc"}}, "fill in 'Time asked'"),
        (
            {"name": "Welsh", "texts": {"clock": "Tynnwch lun cloc"}, "asked": {"time": "noon-ish"}},
            "noon-ish",
        ),
    ],
)
def test_a_wording_that_cannot_be_used_says_why(client, wording, cause):
    assert cause in client.put("/api/instructions", json={"wordings": [wording]}).json()["detail"]
    assert client.get("/api/instructions").json()["wordings"] == []


def test_the_other_tests_are_drawn_on_the_same_page(page, invite, client):
    screen = Screen(page, invite("pentagons", "handwriting")).ready()
    for words in ("copy this figure", "joined loops"):
        screen.says(words)
        screen.ready().pen(FIRST + 500j)
        screen.confirm("#done")
    screen.says(THANKS)
    replays = [client.get(f"/api/drawings/{number}/replay").json() for number in (1, 2)]
    assert [len(replay["strokes"]) for replay in replays] == [1, 1]
