"""Finding people, their report and the exports, in a real browser."""

import csv
import io
import zipfile

import pypdfium2
from playwright.sync_api import expect

from cogdraw.registry import TESTS, declared
from cogdraw.study import owners
from cogdraw.study.database import open_study
from cogdraw.study.names import Owner
from cogdraw.study.sql import changing
from tests.web.staff import MARKUP, tidy


def printed(page):
    """The text of each sheet."""
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    return [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in sheets]


def test_everyone_can_be_reached_and_so_can_drawings_that_are_nobodys(staff, page, tmp_path):
    with open_study(tmp_path / "study.cogdraw") as study, changing(study):
        for number in range(1, 71):
            owners.enrolled(study, Owner(f"P{number}"))
    staff.upload(tidy(), participant="", visit="", name="stray.png")
    staff.go("people")
    page.click("text=Next")
    expect(page.locator(".pager")).to_contain_text("51 to 70 of 70")
    expect(page.locator(".people a").last).to_have_text("P70")
    page.fill("[name=search]", "p07")
    expect(page.locator(".people a")).to_have_text(["P7"])
    page.fill("[name=search]", "")
    page.click("text=1 drawing with no participant")
    page.click("text=Say whose it is")
    page.fill("dialog [name=participant]", "p7")
    page.keyboard.press("Enter")
    page.click("text=Yes, it is P7")
    staff.sees("text=Every drawing has a participant")
    assert staff.drawing(1)["participant"] == "P7"

    staff.go("person/P7")
    page.click("text=Withdraw this participant")
    page.fill("[name=identifier]", "P8")
    page.click("text=Withdraw them")
    staff.sees("text=That is not their identifier")
    page.fill("[name=identifier]", "P7")
    page.click("text=Withdraw them")
    expect(page.locator(".pager")).to_contain_text("of 69")


def test_the_report_has_every_visit_in_order_with_reasons_raters_and_a_note(staff, page):
    staff.upload(tidy(3, hands=()), participant=MARKUP, visit="25/11/2024")
    staff.upload(tidy(1), participant=MARKUP, visit="15JAN2024")
    staff.upload(tidy(2), participant=MARKUP, visit=""), staff.upload(tidy(4), participant=MARKUP, visit="")
    for test in list(TESTS)[1:]:
        content = min(declared(test).examples.iterdir()).read_bytes()
        staff.upload(content, test=test, participant=MARKUP, visit="25 Nov 2024", name=f"{test}.svc")
    staff.rate(1, "Ann", shulman=3)
    staff.go("people")
    expect(page.locator(".people")).to_contain_text("Cube at 3 visits")
    page.click(".people a")
    expect(page.locator(".trend thead bdi")).to_have_text(["15JAN2024", "25/11/2024"])
    expect(page.locator(".trend tr", has_text="Shulman").locator("td")).to_have_text(
        ["5/5", "3/5", "5/5", "5/5", ""]
    )
    expect(page.locator(".lacking").first).to_contain_text("Pentagons, Cube, Trail, Handwriting")

    expect(page.locator(".visit")).to_have_count(4)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("button:text-is('Copy')")
    staff.sees("text=Copied")
    note = page.evaluate("navigator.clipboard.readText()")
    assert "Shulman 3/5, MoCA clock 2/3" in note
    assert "Rated by Ann, and in part by the machine: clock." in note
    assert " ".join(printed(page)).count("Shulman 5/5,") == 3

    page.evaluate("() => { window.print = () => (window.asked = true); }")
    page.click("text=Print this visit")
    page.wait_for_function("() => window.asked")
    (sheet,) = printed(page)
    wanted = (
        MARKUP,
        "Shulman 3/5 There are no hands.",
        "Rated by Ann",
        "Note for the chart",
        "not a diagnosis",
    )
    assert [text for text in wanted if text not in sheet] == []


def test_the_exports_are_downloaded_and_say_what_they_leave_out(staff, page):
    staff.upload(tidy(1)), staff.upload(tidy(2), participant="")
    staff.go("export")

    def fetched(button):
        with page.expect_download() as download:
            page.click(f"button:text-is('{button}')")
        return download.value.path().read_bytes()

    (row,) = csv.DictReader(io.StringIO(fetched("CSV").decode()))
    assert (row["participant"], row["shulman"], row["shulman_source"]) == ("007", "5", "machine")
    staff.sees("text=having no participant: 1")
    page.set_input_files(
        "[name=fields]", {"name": "f.csv", "mimeType": "text/csv", "buffer": b"column;field\nshulman;cdt"}
    )
    assert (
        zipfile.ZipFile(io.BytesIO(fetched("Download for REDCap"))).read("import.csv")
        == b"record_id,cdt\r\n007,5\r\n"
    )
    assert zipfile.ZipFile(io.BytesIO(fetched("Download them all"))).read("007/1/1-1.png") == tidy(1)


def test_no_view_is_wider_than_a_phone(staff, page):
    (
        staff.upload(tidy(1), participant="W" * 40, visit="V" * 40, name="n" * 90),
        staff.upload(tidy(2), participant="W" * 40),
    )
    page.set_viewport_size({"width": 360, "height": 740})
    staff.start("N" * 40, "all")
    for view in ("rate", "add", "visit", "review", "people", f"person/{'W' * 40}", "export", "settings"):
        staff.go(view)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view


def test_without_the_token_there_is_no_page(browser, running):
    with browser.new_context() as context:
        assert context.new_page().goto(running.origin).status == 401
