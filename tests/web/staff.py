"""Someone at the page, with the JSON API beside them to set things up and to see what was stored."""

import io
from functools import cache

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.drawings import clock

expect.set_options(timeout=30_000)
MARKUP = "<img src=x onerror=alert(1)>"
BYTES = {"Content-Type": "application/octet-stream"}
#: A tidy clock's scores, as they are typed and as they are stored.
KEYS = "5111210"
FULL_MARKS = {
    "shulman": 5,
    "moca_contour": 1,
    "moca_numbers": 1,
    "moca_hands": 1,
    "minicog_clock": 2,
    "rouleau": 10,
}


def png(array):
    file = io.BytesIO()
    Image.fromarray(array).save(file, "PNG")
    return file.getvalue()


@cache
def tidy(number=1, **plan):
    """One clock, so that it always scores the same, on pages of different widths."""
    return png(np.pad(clock(1, **plan), ((0, 0), (0, 25 * number)), constant_values=255))


@cache
def doubtful(seed=1):
    """Two attempts: one with no hands, and a complete one."""
    return png(np.hstack((clock(seed, hands=()), clock(seed + 1))))


def blank(side=300):
    return png(np.full((side, side), 255, np.uint8))


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


class Staff:
    def __init__(self, page, client):
        self.page, self.client, self._visits = page, client, 0

    def upload(self, content, **query):
        """Each to a visit of its own, unless one is given."""
        self._visits += 1
        usual = {"test": "clock", "participant": "007", "visit": self._visits, "name": f"{self._visits}.png"}
        done = self.client.post("/api/drawings", params=usual | query, content=content, headers=BYTES)
        assert done.status_code == 201, done.text
        return done.json()

    def rate(self, number, rater, settles=False, **scores):
        rating = {"rater": rater, "scores": scores, "settles": settles}
        assert self.client.post(f"/api/drawings/{number}/ratings", json=rating).status_code == 201

    def drawing(self, number):
        return self.client.get(f"/api/drawings/{number}").json()

    def ratings(self, number):
        """Those that stand."""
        return [(r["rater"], r["scores"]) for r in self.drawing(number)["ratings"] if not r["withdrawn_at"]]

    def go(self, view):
        self.page.wait_for_selector("main > *")
        self.page.evaluate(
            """async (hash) => {
                const { go } = await import("/static/parts.js");
                await new Promise((shown) => (addEventListener("viewshown", shown, { once: true }), go(hash)));
            }""",
            f"#{view}",
        )

    def start(self, name, queue="review", blind=False):
        self.go("review")
        self.page.fill("[name=rater]", name)
        self.page.check(f"[value={queue}]")
        self.page.set_checked("[name=blind]", blind)
        self.page.click("text=Start reviewing")
        self.page.wait_for_selector(".reviewing")

    def press(self, *keys, then=None):
        """Unhurriedly: once the drawing has been there long enough to be seen."""
        for key in keys:
            self.page.wait_for_selector("[aria-busy=true]", state="detached")
            if key in ("Enter", "x"):
                self.page.wait_for_timeout(260)
            self.page.keyboard.press(key)
        if then is not None:
            self.sees(then)

    def sees(self, selector):
        expect(self.page.locator(selector).first).to_be_visible()

    def hold(self, pattern):
        """Requests that match wait in the list that this gives, until they are let through."""
        held = []
        self.page.route(pattern, lambda route: held.append(route))
        return held

    def until(self, condition):
        for _ in range(1500):
            if condition():
                return
            self.page.wait_for_timeout(20)
        raise AssertionError("it did not come about")
