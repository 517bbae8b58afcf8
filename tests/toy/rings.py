"""A whole test in one file, to show that nothing else in cogdraw needs to know of it: draw three rings."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cogdraw.core.fault import Fault, when
from cogdraw.core.geometry import Box
from cogdraw.core.picture import Label, Panel, Picture
from cogdraw.core.rivals import Calls, borderline
from cogdraw.core.scale import Scale, Verdict, judge, with_parts
from cogdraw.core.test import Measure, Task, Test
from cogdraw.core.tolerances import SiteTolerances
from cogdraw.drawing.result import DrawingResult
from cogdraw.drawing.scorer import DrawingScorer


@dataclass(frozen=True)
class Tolerances(SiteTolerances):
    smallest_px: float = 60


def find_faults(boxes, limits, calls):
    smallest = min((box.side for box in boxes), default=None)
    return when(len(boxes) != 3, Fault("count", "there are {size} rings", size=len(boxes))) + when(
        calls.under("small", smallest, limits.smallest_px, noise=3), Fault("small", "a ring is too small")
    )


def _point_unless(code, faults):
    costly = tuple(fault for fault in faults if fault.code == code)
    return Verdict(0 if costly else 1, costly)


def count(faults):
    return _point_unless("count", faults)


def size(faults):
    return _point_unless("small", faults)


_PARTS = (
    Scale("rings_count", "Three rings", (0, 1), count, redcap_name="n"),
    Scale("rings_size", "Large rings", (0, 1), size),
)


@dataclass(frozen=True, kw_only=True)
class RingsResult(DrawingResult):
    scales = with_parts([Scale("rings_total", "Rings in all", (0, 1, 2), parts=_PARTS, rated=False)])

    ring_px: float | None = None


RINGS = Test(
    name="rings",
    title="Rings",
    folder=Path(__file__).parent,
    result_type=RingsResult,
    headline=("rings_total",),
    legend={"right": "ring"},
    redcap_prefix="cdr",
    measures=(Measure("ring_px", "Size of a ring", redcap=True),),
    options=("tolerances",),
    task=Task(lambda _: "Please draw three rings."),
)


@dataclass(frozen=True, kw_only=True)
class RingsScorer(DrawingScorer):
    test = RINGS
    tolerances_type = Tolerances
    noun = likeness = "rings"
    weights = "rings"

    def claim(self, page):
        edges = cv2.findContours((page.ink.strength > 80).astype(np.uint8), cv2.RETR_EXTERNAL, 1)[0]
        boxes = [Box(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, edges)]
        return [boxes] if boxes else []

    def score(self, claim, page):
        calls = Calls()
        scores = judge(self.test.scales, find_faults(claim, self.tolerances, calls))
        marks = tuple(Label(box.centre, "ring", "right") for box in claim)
        return RingsResult(
            every_score=scores,
            every_doubt=tuple(borderline(scores, calls, lambda c: find_faults(claim, self.tolerances, c))),
            ring_px=float(np.mean([box.side for box in claim])),
            picture=Picture(page.ink.grey, [box.corners for box in claim], [Panel(marks=marks)]),
        )

    def empty_row(self):
        return RingsResult()

    def lowest_row(self):
        return RingsResult(every_score=judge(self.test.scales, find_faults([], self.tolerances, Calls())))

    def signs(self, result):
        return {"small rings": 1 - (result.ring_px or 0) / 100}


def rings(number=3, side_px=90):
    page = np.full((300, 620), 255, np.uint8)
    for index in range(number):
        cv2.circle(page, (90 + 140 * index, 150 + 9 * index), side_px // 2 - 2, 0, 2)
    return page
