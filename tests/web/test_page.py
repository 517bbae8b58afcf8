"""The page in a real browser."""

import csv
import json

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.plan import Plan
from cogdraw.pen.formats.load import parse_recording
from cogdraw.pen.strokes import PenOptions, strokes_of
from cogdraw.registry import TESTS, declared
from cogdraw.study.database import open_study
from tests.drawings import DIGITS, clock, save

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


def test_a_drawing_and_its_earlier_attempts_survive_a_palm_a_reload_and_a_dropped_connection(
    page, client, tmp_path
):
    page.click("nav >> text=Draw")
    expect(page.locator("main h1")).to_contain_text("Draw with")
    page.fill("[name=participant]", "007")
    page.uncheck("[value=pentagons]")
    page.uncheck("[value=handwriting]")
    page.click("text=Start the visit")
    with page.expect_popup() as popup:
        page.click("text=Draw on this screen")
    sheet = popup.value
    expect(sheet.locator("h1")).to_contain_text("ten past eleven")
    box, device = sheet.locator("canvas").bounding_box(), sheet.context.new_cdp_session(sheet)
    middle = complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    strokes = draw_clock(np.random.default_rng(1), Plan(), DIGITS).strokes
    scale = 0.45 * box["width"] / np.abs(np.concatenate(strokes)).max()
    strokes = [
        middle + scale * s[np.linspace(0, len(s) - 1, min(len(s), 16 if n else 48)).astype(int)]
        for n, s in enumerate(strokes)
    ]

    def draw(some):
        for points in some:
            kinds = ["mousePressed", *["mouseMoved"] * (len(points) - 1), "mouseReleased"]
            for kind, point in zip(kinds, [*points, points[-1]], strict=True):
                pen = {
                    "pointerType": "pen",
                    "force": 0.7,
                    "button": "left",
                    "buttons": int(kind != "mouseReleased"),
                }
                device.send(
                    "Input.dispatchMouseEvent", {"type": kind, "x": point.real, "y": point.imag, **pen}
                )

    def page_time():
        return sheet.evaluate("performance.timeOrigin + performance.now()")

    shown_by = page_time()
    sheet.reload()
    expect(sheet.locator("canvas")).to_be_visible()
    reloaded_by = page_time()
    for given_up in (strokes[1:3], strokes[3:4]):
        draw(given_up)
        sheet.click("#again")
        sheet.click("[value=yes]")
        expect(sheet.locator("dialog")).to_be_hidden()
        sheet.wait_for_function("() => !JSON.parse(Object.values(localStorage)[0]).x.length")
    draw(strokes[:5])
    sheet.touchscreen.tap(box["x"] + 5, box["y"] + 5)
    sheet.reload()
    expect(sheet.locator("canvas")).to_be_visible()
    draw(strokes[5:])
    sheet.context.set_offline(True)
    sheet.click("#done")
    sheet.click("[value=yes]")
    expect(sheet.locator("h1")).to_contain_text("being saved")
    sheet.context.set_offline(False)
    expect(sheet.locator("h1")).to_have_text("Thank you, that is everything. Please hand this back.")
    assert sheet.evaluate("localStorage.length") == 0

    (drawing,) = client.get("/api/participant", params={"name": "007"}).json()
    assert drawing["machine"]["columns"]["moca_clock"] == 3
    with open_study(tmp_path / "study.cogdraw") as study:
        stored = study.execute("SELECT data FROM sheet").fetchone()[0]
    recording, last = json.loads(stored), strokes_of(parse_recording(stored, "pointer JSON"), PenOptions())
    first, second = last.earlier
    assert (last.restarts, len(first.each), len(second.each)) == (2, 2, 1)
    assert recording["started"] + recording["instructed"] <= shown_by
    assert last.first_stroke_s == first.start_s >= (reloaded_by - shown_by - 1) / 1000
    assert first.start_s < first.abandoned_s < second.start_s < second.abandoned_s < last.start_s
    assert len(set(recording["stroke"])) == len(strokes)
    assert {p for p, down in zip(recording["pressure"], recording["buttons"], strict=True) if down} == {0.7}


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


def test_every_sample_of_a_frame_is_kept(page, client, running, tmp_path):
    links = client.post("/api/visits", json={"participant": "007", "tests": ["clock"]}).json()
    page.goto(running.origin + links["here"])
    page.hover("canvas")
    page.mouse.down()
    page.evaluate("""() => {
        const at = (clientX, more) => new PointerEvent("pointermove", {pointerId: 1, clientX, clientY: 300, ...more});
        document.querySelector("canvas").dispatchEvent(at(430, {coalescedEvents: [at(410), at(420), at(430)]}));
    }""")
    page.mouse.up()
    page.click("#done")
    page.click("[value=yes]")
    expect(page.locator("h1")).to_contain_text("Thank you, that is everything")
    with open_study(tmp_path / "study.cogdraw") as study:
        assert len(set(json.loads(study.execute("SELECT data FROM sheet").fetchone()[0])["x"])) == 4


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
