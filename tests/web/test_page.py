"""The page in a real browser."""

import csv

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from cogdraw.registry import TESTS, declared
from tests.drawings import clock, save

expect.set_options(timeout=30_000)
MARKUP = "<img src=x onerror=alert(1)>"


def add(page, files, participant="007", visit="1"):
    page.fill("[name=participant]", participant)
    page.fill("[name=visit]", visit)
    before = page.locator("article h2").count()
    page.set_input_files("input[multiple]", files)
    expect(page.locator("article h2")).to_have_count(before + len(files))


def press(page, key, then):
    """Keys are ignored until the picture is there to be seen."""
    page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")
    page.keyboard.press(key)
    expect(page.locator(then)).to_be_visible()


def test_upload_review_correct_undo_and_export(page, tmp_path):
    two = np.hstack((clock(1), clock(2)))
    add(page, [save(clock(3, hands=()), tmp_path / f"{MARKUP}.png")])
    expect(page.locator("article")).to_contain_text("there are no hands")
    expect(page.locator("article")).to_contain_text(MARKUP)
    add(page, [save(two, tmp_path / "a.png"), save(two, tmp_path / "b.png")])
    expect(page.locator("#waiting")).to_have_text("2")

    page.click("nav >> text=Review")
    expect(page.locator("#drawing-2")).to_contain_text("2 clocks")
    press(page, "Enter", "#problem:has-text('your name')")
    page.keyboard.type("Ann\n")
    press(page, "Enter", "#drawing-3")
    press(page, "u", "#drawing-2")
    press(page, "2", "[aria-pressed=true] >> text='2' >> nth=0")
    page.fill("[name=note]", MARKUP)
    press(page, "Enter", "#drawing-3")
    press(page, "Enter", "text=Nothing is waiting")

    page.click("nav >> text=Export")
    with page.expect_download() as download:
        page.click("a:text-is('CSV')")
    rows = list(csv.DictReader(download.value.path().open(encoding="utf-8-sig")))
    found = [(row["final_score"], row["final_source"], row["raters"], row["notes"]) for row in rows]
    assert found == [("3", "machine", "", ""), ("2", "human", "Ann", MARKUP), ("5", "human", "Ann", "")]


def test_blind_rating_shows_and_offers_nothing(page, tmp_path):
    add(page, [save(clock(3, hands=()), tmp_path / "a.png")])
    page.fill("#rater", "Bo")
    page.click("nav >> text=Review")
    page.check("[name=blind]")
    page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")
    page.select_option("[name=scope]", "all")
    expect(page.locator("#drawing-1 img")).to_have_attribute("src", "/api/drawings/1/pictures/plain")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    expect(page.locator("main")).not_to_contain_text("no hands")


def test_the_report_prints_on_one_page(page, client):
    for visit in range(6):
        for test in TESTS:
            query = {"test": test, "participant": MARKUP, "visit": visit + 1, "name": visit}
            content = min(declared(test).examples.iterdir()).read_bytes()
            client.post(
                "/api/drawings",
                params=query,
                content=content,
                headers={"Content-Type": "application/octet-stream"},
            )
    page.click("nav >> text=People")
    page.click("main a")
    expect(page.locator("main")).to_contain_text("not a diagnosis")
    expect(page.locator("main h1")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(18)
    page.wait_for_load_state("networkidle")
    assert len(pypdfium2.PdfDocument(page.pdf(format="A4", prefer_css_page_size=True))) == 1


def test_without_the_token_there_is_no_page(browser, running):
    with browser.new_context() as context:
        assert context.new_page().goto(running.origin).status == 401


def test_a_settlement_stands_when_accepted_again_and_ten_is_typed_as_ten(page, client, tmp_path):
    add(page, [save(clock(3, hands=()), tmp_path / "a.png")])
    for rater, score in (("Ann", 3), ("Bo", 4)):
        client.post("/api/drawings/1/ratings", json={"rater": rater, "scores": {"shulman": score}})
    page.fill("#rater", "Cy")
    page.click("text=Confirm or correct")
    expect(page.locator("#drawing-1")).to_be_visible()
    for key in ("4", *["ArrowDown"] * 4, "1", "0"):
        press(page, key, "#drawing-1")
    for count in (1, 2):
        press(page, "Enter", f"b:text-is('Cy') >> nth={count - 1}")
    finals = client.get("/api/drawings/1").json()["finals"]
    assert (finals["shulman"], finals["rouleau"]["score"]) == ({"score": 4, "source": "settled"}, 10)


def test_a_dropped_file_and_a_photo_are_scored_and_can_be_removed(page, client, tmp_path):
    page.fill("[name=participant]", "007")
    dropped = page.evaluate_handle(
        "bytes => { const d = new DataTransfer(); d.items.add(new File([new Uint8Array(bytes)], 'a.png')); return d; }",
        list(save(clock(3, hands=()), tmp_path / "a.png").read_bytes()),
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("article")).to_contain_text("there are no hands")
    page.set_input_files("input[capture]", save(clock(1), tmp_path / "photo.jpg"))
    expect(page.locator("article h2")).to_have_count(2)
    page.click("text=Confirm or correct")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("button:text-is('Remove')")
    expect(page.locator("main .cell")).to_have_count(1)
    assert [one["file"] for one in client.get("/api/participant", params={"name": "007"}).json()] == ["a.png"]


@pytest.mark.parametrize(
    "visits",
    [
        ["2", "10"],
        ["25.03.2014", "01.02.2015"],
        ["3/25/2014", "2/1/2015"],
        ["Baseline", "6-month", "1 year", "1.5 years", "M24"],
    ],
)
def test_visits_are_shown_in_their_order(page, tmp_path, visits):
    for number, visit in enumerate(visits[::-1]):
        add(page, [save(clock(), tmp_path / f"{number}.png")], visit=visit)
    page.click("text=All visits and report")
    expect(page.locator(".visits th bdi")).to_have_text(visits)


def test_a_dispute_can_be_settled_blind(page, client, tmp_path):
    add(page, [save(clock(3, hands=()), tmp_path / "a.png")])
    for rater, score in (("Ann", 3), ("Bo", 4)):
        client.post("/api/drawings/1/ratings", json={"rater": rater, "scores": {"shulman": score}})
    page.fill("#rater", "Cy")
    page.evaluate("Object.assign(sessionStorage, {scope: 'disputed', blind: true})")
    page.click("nav >> text=Review")
    expect(page.locator("#drawing-1")).to_be_visible()
    press(page, "4", "[aria-pressed=true]")
    press(page, "Enter", "text=Nothing is waiting")
    assert client.get("/api/drawings/1").json()["finals"]["shulman"] == {"score": 4, "source": "settled"}


def test_the_printed_drawing_is_not_a_blank_last_page(page, tmp_path):
    blank = Image.new("L", (600, 600), 255)
    page.fill("[name=participant]", "007")
    page.set_input_files(
        "input[multiple]", save(clock(), tmp_path / "a.tif", save_all=True, append_images=[blank])
    )
    page.click("text=All visits and report")
    page.emulate_media(media="print")
    expect(page.locator(".cell:visible img")).to_have_attribute("src", "/api/drawings/1/pictures/evidence")


def test_a_replaced_scan_is_not_printed_even_if_its_rescan_waits(page, cli, tmp_path):
    for picture in (clock(), np.hstack((clock(1), clock(2)))):
        save(picture, tmp_path / "in" / "007_1.png")
        cli("score", "clock", "in", "--study", "study.cogdraw", "--pattern", "{participant}_{visit}")
    page.evaluate("location.hash = 'person/007'")
    expect(page.locator(".cell").last).to_contain_text("Replaced by a later scan")
    expect(page.locator(".cell").first).to_contain_text("to review")
