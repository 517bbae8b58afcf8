"""`python docs/make_screenshots.py` follows `first-visit.md` in Chromium, and redraws its pictures and that of `review.md`."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from cogdraw.packet.declaration import PACKET
from cogdraw.web import examples
from cogdraw.web.server import serve

IMAGES = Path(__file__).with_name("images")


@contextmanager
def _opened(browser: Browser, study: Path) -> Iterator[Page]:
    with serve(study) as running, browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.goto(running.address)
        yield page


def _save(page: Page, name: str, height: int = 800) -> None:
    page.set_viewport_size({"width": 1280, "height": height})
    page.mouse.move(0, 0)
    page.evaluate(
        "document.activeElement.blur(), scrollTo(0, 0), Promise.all([...document.images].map((one) => one.decode()))"
    )
    page.screenshot(path=IMAGES / f"{name}.png")


def _first_visit(page: Page) -> None:
    for visit in ("baseline", "month12"):
        if visit != "baseline":
            page.click("text=Clear this list")
        page.fill("[name=participant]", "P02")
        page.fill("[name=visit]", visit)
        page.set_input_files("[name=files]", PACKET.examples / f"P02_{visit}.pdf")
        page.wait_for_selector(".card")
        page.wait_for_selector(f".known:has-text('{visit}')")
    _save(page, "add", 1000)
    page.click("text=Confirm or correct")
    page.fill("[name=rater]", "Dr Example")
    page.click("text=Go on")
    page.wait_for_selector(".rating")
    _save(page, "correct")
    page.click("footer .main")
    page.wait_for_selector("text=Saved")
    page.click(".panel a")
    page.wait_for_selector(".trend")
    _save(page, "person", 1000)


def _review(page: Page) -> None:
    page.click("nav >> text=Review")
    page.fill("[name=rater]", "Dr Example")
    page.select_option("[name=test]", "trail")
    page.click("text=Start reviewing")
    page.wait_for_selector(".keys :text('left')")
    _save(page, "review")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with _opened(browser, Path(folder, "clinic.cogdraw")) as page:
            _first_visit(page)
        examples.fill(filled := Path(folder, "examples.cogdraw"))
        with _opened(browser, filled) as page:
            _review(page)


if __name__ == "__main__":
    main()
