"""The drawing page under a pen and fingers, whose input the browser takes as a real device's."""

import json

import numpy as np
from playwright.sync_api import expect

from cogdraw.study.database import open_study

THANKS = "Thank you, that is everything. Please hand this back."


def line(start, end, count=4):
    return np.linspace(complex(start), complex(end), count)


def stored(tmp_path):
    """Each recording that was handed in, in order."""
    with open_study(tmp_path / "study.cogdraw") as study:
        return [json.loads(data) for (data,) in study.execute("SELECT data FROM sheet ORDER BY rowid")]


def starts(recording):
    """Where each stroke of ink begins, to the nearest ten units."""
    firsts = np.unique(recording["stroke"], return_index=True)[1]
    return [complex(round(recording["x"][at], -1), round(recording["y"][at], -1)) for at in firsts]


class Screen:
    """Places are on the sheet, which is 1000 units square."""

    def __init__(self, page, address):
        self.page, self.device, self.touches = page, page.context.new_cdp_session(page), {}
        page.goto(address)

    def ready(self):
        expect(self.page.locator("canvas")).to_be_visible()
        self.box = self.page.locator("canvas").bounding_box()
        return self

    def _at(self, place):
        scale = self.box["width"] / 1000
        return {"x": self.box["x"] + scale * place.real, "y": self.box["y"] + scale * place.imag}

    def _pen(self, kind, place, down, **more):
        button = "left" if down or kind == "mouseReleased" else "none"
        pen = {"pointerType": "pen", "force": 0.7 * down, "button": button, "buttons": int(down)}
        self.device.send("Input.dispatchMouseEvent", {"type": kind, **self._at(place), **pen, **more})

    def hover(self, points):
        for point in points:
            self._pen("mouseMoved", point, False)

    def pen(self, points, seconds=None):
        """`seconds` are since 1970, for each point."""
        kinds = ["mousePressed", *["mouseMoved"] * (len(points) - 1), "mouseReleased"]
        for index, kind in enumerate(kinds):
            at = min(index, len(points) - 1)
            when = {} if seconds is None else {"timestamp": seconds[at]}
            self._pen(kind, points[at], kind != "mouseReleased", **when)

    def touch(self, name, place, width=40):
        """Puts a contact down, or moves it."""
        kind = "touchMove" if name in self.touches else "touchStart"
        self.touches[name] = {"id": name, **self._at(place), "radiusX": width / 2, "radiusY": width / 2}
        self.device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [*self.touches.values()]})

    def lift(self, name):
        self.device.send(
            "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [self.touches.pop(name)]}
        )

    def finger(self, points, width=40):
        for point in points:
            self.touch(0, point, width)
        self.lift(0)

    def inked(self, place):
        script = """([x, y]) => {
            const canvas = document.querySelector("canvas"), scale = canvas.width / 1000;
            return canvas.getContext("2d").getImageData(x * scale - 3, y * scale - 3, 7, 7).data.some(Boolean);
        }"""
        return self.page.evaluate(script, [place.real, place.imag])

    def confirm(self, button):
        """It does not sit out the moment for which a new button ignores taps."""
        for one in (button, "dialog[open] [value=yes]"):
            self.page.locator(one).evaluate("button => { button.disabled = false; button.click(); }")

    def finish(self):
        self.confirm("#done")
        self.says(THANKS)

    def says(self, text):
        expect(self.page.locator("h1")).to_contain_text(text)
