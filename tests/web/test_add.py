"""Slips in adding files and in the settings, in a real browser."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from cogdraw.packet.declaration import PACKET
from tests.web.staff import MARKUP, file, png, tidy


def add(page, *files, participant=None, visit=None):
    for name, text in (("participant", participant), ("visit", visit)):
        if text is not None:
            page.fill(f"[name={name}]", text)
    page.set_input_files("[name=files]", list(files))


def test_a_batch_keeps_its_results_and_goes_on_through_back_and_a_reload(staff, page):
    page.select_option("[name=test]", "clock")
    held = staff.hold("**/uploads?*name=c.png*")
    named = {
        f"a{MARKUP}.png": tidy(3, hands=()),
        "b.png": b"",
        "c.png": tidy(1),
        "d (1).png": tidy(2),
        "d.png": tidy(2),
    }
    add(page, *(file(*pair) for pair in named.items()))
    staff.until(lambda: held)
    expect(page.locator(".tally")).to_contain_text("5 files: 1 added, 1 not added, 3 still to send")
    page.reload()
    staff.until(lambda: len(held) == 2)
    for route in held:  # The first reaches the study too, as it would have just before the reload.
        route.continue_()
    counts = "5 files: 3 added, 1 already in the study, 1 not added"
    expect(page.locator(".tally")).to_contain_text(counts)
    page.click("text=Confirm or correct")
    page.go_back()
    expect(page.locator(".tally")).to_contain_text(counts)
    expect(page.locator(".refused")).to_contain_text("b.png was not added. The file is empty")
    expect(page.locator(".outcome").last).to_contain_text(MARKUP)
    expect(page.locator(".outcome").last).to_contain_text("There are no hands")
    assert staff.client.get("/api/study").json()["counts"] == {"ok": 3}


def test_a_dropped_folder_is_added_by_its_names_and_waits_for_a_server_that_is_away(staff, page, tmp_path):
    for name, content in {"P1/a.png": tidy(1), "P2/a.png": tidy(2), "P2/.DS_Store": b"x"}.items():
        (tmp_path / "scans" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "scans" / name).write_bytes(content)
    page.select_option("[name=test]", "clock")
    page.click("text=Files of many participants")
    page.fill("[name=pattern]", "{participant}/*")
    page.route("**/uploads?*", lambda route: route.abort(), times=1)
    browser, data = page.context.new_cdp_session(page), {"items": [], "files": [str(tmp_path / "scans")]}
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send(
            "Input.dispatchDragEvent",
            {"type": kind, "x": 900, "y": 200, "data": data | {"dragOperationsMask": 1}},
        )
    page.click("text=Go on sending")
    expect(page.locator(".tally")).to_contain_text("2 files: 2 added")
    assert [staff.drawing(number)["participant"] for number in (1, 2)] == ["P1", "P2"]


def test_a_lookalike_and_a_second_drawing_are_asked_about(staff, page):
    staff.upload(tidy(1), participant="0042", visit="1")
    staff.go("add")
    page.select_option("[name=test]", "clock")
    add(page, file("b.png", tidy(3, hands=())), participant="42", visit="1")
    page.click("text=Yes, it is 0042")
    staff.sees("text=answer a question")
    add(page, file("c.png", tidy(2)), participant="042")
    page.click("text=No, someone else")
    expect(page.locator(".outcome")).to_have_count(2)
    staff.upload(tidy(4), participant="p01"), staff.upload(tidy(5), participant="P01")

    staff.go("questions")
    expect(page.locator("#questions")).to_have_text("2")
    page.click("text=Two people")
    expect(page.locator("#problem")).to_contain_text("take P01 and p01 for one person")
    page.click("text=The same person >> nth=-1")
    page.click("text=Make them one")
    expect(page.locator("#questions")).to_have_text("1")
    page.click("text=This one counts >> nth=1")
    staff.sees("text=Every question is answered")
    found = [(one["participant"], one["replaced_by"]) for one in map(staff.drawing, range(1, 6))]
    assert found == [("0042", 2), ("0042", None), ("042", None), ("p01", None), ("p01", None)]


def test_a_turned_file_keeps_its_rating_a_rescan_replaces_it_and_a_withdrawal_holds(staff, page):
    staff.upload(tidy(1), visit="1", name="a.png")
    staff.rate(1, "Ann", shulman=4)
    staff.go("add")
    page.select_option("[name=test]", "clock")
    turned = png(np.rot90(np.asarray(Image.open(io.BytesIO(tidy(1))))))
    add(page, file("a.png", turned), participant="007", visit="1")
    expect(page.locator(".outcome")).to_contain_text("Rated by Ann")
    add(page, file("a (1).png", tidy(1)), participant="008")
    expect(page.locator(".refused")).to_contain_text("already in the study, for participant 007")
    add(page, file("a.png", tidy(2)), participant="007")
    expect(page.locator(".outcome").first).to_contain_text("It replaces an earlier scan")
    assert [staff.drawing(number)["state"] for number in (1, 2)] == ["replaced", "review"]
    staff.client.delete("/api/participant", params={"name": "007"})
    add(page, file("b.png", tidy(2)), participant="")
    expect(page.locator(".refused")).to_contain_text("a participant who was withdrawn")


def test_the_time_is_remembered_and_changing_it_says_what_changed(staff, page):
    staff.upload(tidy(1))
    staff.go("add")
    page.fill("[name=time]", "8:20")
    staff.go("people")
    page.go_back()
    expect(page.locator(".adding")).to_contain_text("8:20 for these files only")
    add(page, file("b.png", tidy(2)))
    staff.sees("text=Time asked: 8:20")

    staff.go("settings")
    page.fill("[name=time]", "8.20")
    page.click("text=Review the changes")
    expect(page.locator("dialog")).to_contain_text("time from 11:10 to 8:20")
    assert staff.drawing(1)["time_asked"] == "11:10"
    page.click("text=For every drawing >> nth=-1")
    expect(page.locator(".rescored tr", has_text="MoCA hands")).to_have_text("007, visit 1MoCA hands10")
    staff.go("add")
    expect(page.locator(".adding .doubts")).to_be_hidden()
    expect(page.locator("[name=time]")).to_have_value("8:20")


def test_a_packet_is_taken_without_being_told_its_tests(staff, page):
    add(
        page, file("a.pdf", (PACKET.examples / "P01_baseline.pdf").read_bytes()), participant="P01", visit="1"
    )
    page.click("text=All visits and the report")
    expect(page.locator("span.total")).to_have_text("MoCA visuospatial 5/5")
    expect(page.locator(".card h3 a")).to_have_text(["Clock", "Pentagons", "Cube", "Trail"])
    assert staff.client.get("/api/study").json()["counts"] == {"ok": 4}
