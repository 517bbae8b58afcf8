"""A recording played back, beside the person's earlier visits, and its measures in the study's tables."""

import csv
import io

import numpy as np
import pytest
from playwright.sync_api import expect

from cogdraw.clock.simulation.handed_in import as_handed_in
from cogdraw.clock.simulation.recording import record_clock
from cogdraw.registry import declared
from tests.drawings import DIGITS

BYTES = {"Content-Type": "application/octet-stream"}


def add_clock(client, seed, visit, **more):
    drawn = record_clock(np.random.default_rng(seed), DIGITS, frozenset(), mess=0.1).recording
    query = {"test": "clock", "participant": "007", "visit": visit, "name": f"{seed}.json"}
    client.post(
        "/api/drawings", params=query, content=as_handed_in(drawn, **more), headers=BYTES
    ).raise_for_status()


@pytest.fixture
def visits(client):
    """Drawing 3 has one earlier command clock, an earlier copy and a later visit."""
    add_clock(client, 0, "25 Mar 2025")
    add_clock(client, 1, "25 Nov 2023")
    add_clock(client, 2, "15 Jan 2024")
    add_clock(client, 3, "25 Nov 2023", condition="copy")


def test_only_earlier_visits_under_the_same_condition_stand_beside_it(client, visits):
    replay = client.get("/api/drawings/3/replay").json()
    assert [visit["name"] for visit in replay["visits"]] == ["25 Nov 2023", "15 Jan 2024"]
    rows = {row["drawing"]: row for row in csv.DictReader(io.StringIO(client.get("/api/export.csv").text))}
    for visit, number in zip(replay["visits"], "23", strict=True):
        for column in ("first_stroke_s", "think_time_pct", "pre_first_hand_latency_s", "anchored"):
            assert visit["values"][column] == float(rows[number][column])
    blind = client.get("/api/drawings/3/replay", params={"blind": True}).json()
    assert (blind["visits"], blind["measures"], len(blind["lanes"])) == ([], {}, 1)
    assert {stroke["part"] + stroke["label"] for stroke in blind["strokes"]} == {""}


def test_any_recording_has_a_replay_and_a_picture_says_why_it_has_none(client):
    for test in ("handwriting", "clock"):
        content = min(declared(test).examples.iterdir()).read_bytes()
        client.post(
            "/api/drawings",
            params={"test": test, "name": "a.svc" if test != "clock" else "a"},
            content=content,
            headers=BYTES,
        )
    assert client.get("/api/drawings/1/replay").json()["strokes"]
    assert "is a picture" in client.get("/api/drawings/2/replay").json()["detail"]


def test_the_player_draws_the_strokes_in_their_time(page, client, visits):
    strokes = client.get("/api/drawings/3/replay").json()["strokes"]
    page.evaluate("location.hash = 'person/007'")
    page.click("section:has(h2:has-text('15 Jan 2024')) .replay summary")
    drawn = page.locator(".player polyline[points]:not([points=''])")
    expect(drawn).to_have_count(len(strokes))
    expect(page.locator(".player .lanes")).to_contain_text("FaceNumeralsHands")
    expect(page.locator(".player .earlier")).to_contain_text("25 Nov 2023")
    page.locator(".player [type=range]").fill(str(strokes[4]["seconds"][1]))
    expect(drawn).to_have_count(5)
    page.select_option(".player select", "8")
    page.click("button:text-is('Play')")
    expect(drawn.nth(6)).to_be_attached()
