"""`python -m benchmarks.digital_clock` prints what a recorded clock costs, through the server and in the browser.

The recordings are simulated. It needs playwright, and chromium on the path.
"""

import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import httpx
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.timing import seconds, use_one_core
from cogdraw.clock.simulation.handed_in import as_handed_in
from cogdraw.clock.simulation.recording import record_clock
from cogdraw.core.recording import Recording
from cogdraw.registry import scorer_for
from cogdraw.simulation.digits import Digits
from cogdraw.web.server import serve

#: Draws so many strokes of 100 points, and gives the milliseconds for a point and for a lift in the last ten.
_DRAW = """([pointerType, strokes]) => {
    const canvas = document.querySelector("canvas"), spent = {move: 0, up: 0};
    for (let stroke = 0; stroke < strokes; stroke++) for (let point = 0; point <= 100; point++) {
        const kind = point === 0 ? "down" : point === 100 ? "up" : "move", began = performance.now();
        const place = {clientX: 620 + 2 * stroke, clientY: 100 + 3 * point, width: 40, height: 40};
        canvas.dispatchEvent(new PointerEvent("pointer" + kind, {pointerType, buttons: +(kind !== "up"), ...place}));
        if (stroke >= strokes - 10) spent[kind] += performance.now() - began;
    }
    return [spent.move / 990, spent.up / 10];
}"""


def _gone_over(recording: Recording, times: int) -> Recording:
    assert recording.time is not None and recording.stroke is not None
    rounds = np.repeat(np.arange(times), len(recording.points))
    return replace(
        recording,
        points=np.tile(recording.points, times) + 0.2 * rounds,
        down=np.tile(recording.down, times),
        time=np.tile(recording.time, times) + rounds * recording.time[-1],
        stroke=np.tile(recording.stroke, times) + 100 * rounds,
    )


def _show(title: str, spent_s: float) -> None:
    print(f"{title:<58}{1000 * spent_s:8.2f} ms")


def _through_the_server(client: httpx.Client, usual: Recording) -> None:
    for number, recording in enumerate((usual, _gone_over(usual, 20)), start=1):
        size = f"{len(np.unique(recording.stroke))} strokes, {len(recording.points):,} points"
        _show(
            f"Score with the process measures, {size}",
            seconds(lambda one=recording: scorer_for("clock")(one)),
        )
        link = client.post("/api/visits", json={"participant": size, "tests": ["clock"]}).json()["here"]
        headers = {
            "Authorization": f"Bearer {link.partition('#')[2]}",
            "Content-Type": "application/octet-stream",
        }
        content, began = as_handed_in(recording), time.perf_counter()
        client.put("/draw/tasks/clock", content=content, headers=headers).raise_for_status()
        _show("  hand in", time.perf_counter() - began)
        _show(
            "  fetch its replay",
            seconds(lambda n=number: client.get(f"/api/drawings/{n}/replay").raise_for_status()),
        )


def _in_the_browser(client: httpx.Client) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for tool, strokes in (("pen", 30), ("pen", 200), ("touch", 30), ("touch", 200)):
            link = client.post("/api/visits", json={"participant": "page", "tests": ["clock"]}).json()["here"]
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(f"{client.base_url}{link}")
                page.wait_for_selector("canvas")
                point_ms, lift_ms = page.evaluate(_DRAW, [tool, strokes])
            _show(f"The page after {strokes} strokes by {tool}: a point", point_ms / 1000)
            _show("  a lift, which saves the draft", lift_ms / 1000)


def main() -> None:
    use_one_core()
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder, "study.cogdraw")) as running:
        headers = {"Authorization": f"Bearer {running.token}"}
        with httpx.Client(base_url=running.origin, headers=headers, trust_env=False, timeout=120) as client:
            _through_the_server(client, record_clock(np.random.default_rng(0), Digits()).recording)
            _in_the_browser(client)


if __name__ == "__main__":
    main()
