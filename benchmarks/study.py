"""`python -m benchmarks.study` times the page in Chromium, with 50,000 drawings in the study.

A view is timed from the click until its pictures are decoded and the next frame is drawn. That needs an idle machine.
Beside it stands the CPU time of the server and the browser together, which includes what they do after that frame.
"""

import argparse
import itertools
import shutil
import statistics
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from cogdraw.clock.declaration import CLOCK
from cogdraw.packet.declaration import PACKET
from cogdraw.study import drawings, names, states
from cogdraw.study.database import open_study
from cogdraw.study.exports.export import Shape, export
from cogdraw.study.sql import Study, changing, insert
from cogdraw.web import examples
from cogdraw.web.server import serve

_VISITS_EACH, _REPEATS = 4, 9
#: Only so many have their pictures, which would otherwise take gigabytes. The views that are timed show these.
_WITH_PICTURES = 400
_TIMED = """async ([key, text]) => {
    const { go } = await import("/static/parts.js");
    const main = document.querySelector("main"), began = performance.now();
    const changed = (selector) => new Promise((done) => {
        const before = main.querySelector(selector);
        new MutationObserver((_, watch) => main.querySelector(selector) !== before && (watch.disconnect(), done()))
            .observe(main, { childList: true, subtree: true });
    });
    if (key === "view") await new Promise((done) => (addEventListener("viewshown", done, { once: true }), go(text)));
    else if (key === "search") {
        const box = Object.assign(main.querySelector("[name=search]"), { value: text });
        await Promise.all([changed(".people"), box.oninput()]);
    } else await Promise.all([changed(".rating"), document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }))]);
    const inView = [...main.querySelectorAll("img")].filter((image) => image.getBoundingClientRect().top < innerHeight);
    await Promise.all(inView.map((image) => image.decode()));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - began;
}"""


def _copy(study: Study, table: str, key: str, source: int, **own: object) -> int:
    row = dict(study.execute(f"SELECT * FROM {table} WHERE {key} = ?", [source]).fetchone())
    row.pop("id", None)
    return insert(study, table, **row | own)


def fill(path: Path, count: int) -> None:
    """The examples over and over, four tests to a visit. One rater has rated the later half."""
    examples.fill(path)
    with open_study(path) as study, changing(study):
        every = [
            one for one in drawings.every_drawing(study) if one.drawn and not (one.ratings or one.question)
        ]
        tests = list(dict.fromkeys(one.test for one in every))[:4]
        turns = [itertools.cycle([one for one in every if one.test == test]) for test in tests]
        rated = []
        for index in range(count):
            occasion, test = divmod(index, len(tests))
            person, order = divmod(occasion, _VISITS_EACH)
            if not test and not order:
                name = f"S{person:05}"
                participant = insert(study, "participant", name=name, folded=names.folded(name))
            if not test:
                day = date(2015, 1, 1) + timedelta(person % 2000 + 365 * order)
                visit = insert(study, "visit", participant=participant, name=f"{day:%d/%m/%Y}")
            source = next(turns[test])
            page = _copy(study, "page", "id", source.page_id, visit=visit, bundle=str(occasion))
            number = _copy(study, "drawing", "id", source.id, page=page)
            _copy(study, "score", "drawing", source.id, drawing=number)
            search = study.execute(
                "SELECT asked, method FROM search WHERE page = ? AND test = ?", [source.page_id, source.test]
            )
            insert(study, "search", page=page, test=source.test, **search.fetchone())
            if index < _WITH_PICTURES:
                _copy(study, "sheet", "page", source.page_id, page=page)
                _copy(study, "picture", "drawing", source.id, drawing=number)
            elif index >= count // 2:
                scores = ", ".join(
                    f'"{name}": {score.points or 0}' for name, score in source.suggested.items()
                )
                said = {
                    "rater": "Ann",
                    "rater_key": "ann",
                    "rated_at": source.scored_at,
                    "scores": f"{{{scores}}}",
                }
                insert(study, "rating", drawing=number, note="", blind=0, settles="", **said)
                rated.append(number)
        states.refresh(study, rated)


def _cpu_s() -> float:
    browser = [one for one in psutil.Process().children(recursive=True) if "chrom" in one.name()]
    return time.process_time() + sum(sum(one.cpu_times()[:2]) for one in browser)


def _report(name: str, times_ms: list[float], cpu_before_s: float) -> None:
    cpu_ms = 1000 * (_cpu_s() - cpu_before_s) / len(times_ms)
    print(
        f"{name:<44}{statistics.median(times_ms):6.0f} ms, slowest {max(times_ms):5.0f}, CPU {cpu_ms:4.0f}",
        flush=True,
    )


def _time_views(page: Page) -> None:
    def timed(name: str, key: str, *texts: str) -> None:
        times, before = [], _cpu_s()
        for text in itertools.islice(itertools.cycle(texts or [""]), _REPEATS):
            page.wait_for_timeout(300)
            times.append(page.evaluate(_TIMED, [key, text]))
        _report(name, times, before)

    def start(queue: str) -> None:
        page.evaluate(_TIMED, ["view", "#review"])
        page.fill("[name=rater]", "Ann")
        page.check(f"[value={queue}]")
        page.uncheck("[name=blind]")
        page.click("text=Start reviewing")
        page.wait_for_selector(".rating")

    for name in ("add", "visit", "review", "questions", "unowned", "export", "settings", "people"):
        timed(f"#{name}", "view", f"#{name}")
    timed("Search for a participant", "search", "S0001", "12")
    timed(
        "A participant, 4 visits of 4 tests", "view", *(f"#person/S{number:05}" for number in range(_REPEATS))
    )
    start("review")
    timed("The first doubtful drawing", "view", "#rate")
    timed("Skip to the next", "s")
    start("all")
    timed("The first that a rater has not rated", "view", "#rate")
    timed("Accept, and see the next", "Enter")
    timed("Undo", "u")


def _time_uploads(page: Page, folder: Path) -> None:
    """From choosing a file until its scores are shown. Each is new to the study."""
    photo = Image.open(CLOCK.examples / "whole-page.jpg").resize((3000, 4000))
    scan = Image.open(CLOCK.examples / "normal.jpg")
    page.evaluate(_TIMED, ["view", "#add"])
    numbers = itertools.count()

    def timed(name: str, test: str, files: list[Path]) -> None:
        page.select_option("[name=test]", test)
        times, before = [], _cpu_s()
        for file in files:
            began = time.perf_counter()
            page.set_input_files("[name=files]", file)
            page.wait_for_function(
                "name => document.querySelector('.outcome')?.textContent.includes(name)", arg=file.name
            )
            times.append(1000 * (time.perf_counter() - began))
        _report(name, times, before)

    def variants(picture: Image.Image) -> list[Path]:
        files = [folder / f"new-{next(numbers)}.jpg" for _ in range(5)]
        for shift, file in enumerate(files, 1):
            Image.fromarray(np.roll(np.asarray(picture), 3 * shift, 1)).save(file, quality=90)
        return files

    timed("Add a scan of a clock", "clock", variants(scan))
    timed("Add a 12-megapixel photo of a clock", "clock", variants(photo))
    timed("Add a packet of three pages, all tests", "", sorted(PACKET.examples.iterdir()))


def _time_exports(path: Path) -> None:
    with open_study(path) as study:
        for name, shape in (("drawings.csv", Shape()), ("visits.csv", Shape(by_visit=True))):
            began = time.process_time()
            rows = export(study, path, shape, path.with_name(name), overwrite=True).rows
            print(f"Export {rows:,} rows to {name}: {time.process_time() - began:.1f} s of one core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drawings", type=int, default=50_000)
    with tempfile.TemporaryDirectory() as folder:
        fill(path := Path(folder, "study.cogdraw"), parser.parse_args().drawings)
        with serve(path) as running, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(running.address)
            page.wait_for_selector("main h1")
            _time_views(page)
            _time_uploads(page, Path(folder))
        _time_exports(path)


if __name__ == "__main__":
    main()
