"""`python -m validation.pages DATA` prints how well the tests are found on whole pages, and told from print."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

import cogdraw
from cogdraw.core.geometry import Box, Pixels
from cogdraw.core.page import Page
from cogdraw.core.result import Result
from cogdraw.packet.simulation import drawings, pages
from cogdraw.packet.simulation.forms import cells, outline, somewhere_in
from cogdraw.packet.simulation.sketch import Sketch, Stamp
from cogdraw.page.survey import survey
from cogdraw.registry import scorer_for
from cogdraw.simulation import paper
from cogdraw.simulation.digits import Digits
from validation.figures import Labels, labels_in, proportion

#: For each test, the label's column for each of its conditions. `absent` there means that it was not given.
_COLUMNS: dict[str, dict[str | None, str]] = {
    "clock": {"command": "hands", "copy": "copy_hands"},
    "pentagons": {None: "pentagons"},
    "cube": {None: "cube"},
    "trail": {None: "trail"},
}
_FORMS_TO_A_DRAWING = 8
_ROOM_PX = 80


def _given(test: str, labels: Labels) -> Counter[str | None]:
    return Counter(condition for condition, column in _COLUMNS[test].items() if labels[column] != "absent")


def _listed(rows: Sequence[Result]) -> None:
    for row in rows:
        print("   ", Path(row.file).name, row.page, row.status, row.condition or "", row.message[:150])


def in_packets(test: str, folder: Path, listing: bool) -> None:
    """The labels do not say which page holds a drawing, so every score beyond those expected counts as false."""
    labels = labels_in(folder)
    results = list(cogdraw.score_files(test, [folder / row["file"] for row in labels], jobs=1))
    false, found = 0, []
    for packet in labels:
        rows = [row for row in results if Path(row.file).name == packet["file"]]
        given, scored = _given(test, packet), Counter(row.condition for row in rows if row.measured)
        false += (scored - given).total()
        found += [condition in scored for condition in given]
        if listing:
            _listed([row for row in rows if scored != given or (row.status == "review" and given)])
    reviews = sum(row.status == "review" for row in results)
    lacking = sum(not _given(test, packet) for packet in labels)
    print(f"\n{test}, in {len(labels)} packets of {len({(row.file, row.page) for row in results})} pages")
    print(f"{'Scores given to pages without the test':<46}{false:7}  target at most 1")
    print(f"{'Rows to review for each packet':<46}{reviews / len(labels):7.2f}  target at most 0.45")
    print(f"{'  of which for packets that lack the test':<46}{lacking / len(labels):7.2f}")
    proportion("Drawings found, under the right condition", found)


def _in_forms(rng: Generator, drawing: Pixels) -> Iterator[Page]:
    """Each time in one cell of a new form, whose other cells hold anything but a clock."""
    for _ in range(_FORMS_TO_A_DRAWING):
        form = pages.blank_form(rng, Digits(), 1600)
        place, *rest = sorted(cells(rng, form.area(), int(rng.integers(2, 6))), key=lambda cell: -cell.area)
        for cell in rest:
            form.cell(("table", "answer", "text", "cube", "pentagons", "trail")[rng.integers(6)], cell)
        form.sheet.rule([outline(place)])
        stamped = Sketch("clock", stamps=[Stamp(cv2.bitwise_not(drawing), 0, 1)])
        form.sheet.add(somewhere_in(rng, place, stamped, rng.uniform(0.4, 0.9)))
        yield Page(form.sheet.grey)


def impaired_clocks(folder: Path, listing: bool) -> None:
    rng, scorer, rows = np.random.default_rng(0), scorer_for("clock"), []
    for labels in (row for row in labels_in(folder) if row["shulman"] in ("0", "1")):
        drawing = cv2.imread(str(folder / labels["file"]), cv2.IMREAD_GRAYSCALE)
        own = [scorer(page) for page in _in_forms(rng, drawing)]
        if listing:
            print("   ", labels["file"], *(f"{row.status}:{row.row()['shulman']}" for row in own))
        rows += own
    print("\nClocks that clinicians rated 0 or 1, set into simulated forms")
    proportion("Dropped as absent", [row.status == "absent" for row in rows], "none")
    proportion("Given a score", [row.measured for row in rows])


def crossed_out(data: Path) -> None:
    """Real drawings under simulated crosses, strokes and scribbles."""
    rng = np.random.default_rng(0)
    print("\nReal drawings that were then crossed out by the simulator")
    for test, pattern in (("clock", "clocks/*.png"), ("cube", "cubes/???.png"), ("trail", "trails/*g")):
        scorer, rows = scorer_for(test), []
        for path in sorted(data.glob(pattern)):
            grey = cv2.copyMakeBorder(cv2.imread(str(path), 0), *[_ROOM_PX] * 4, cv2.BORDER_REPLICATE)
            box = Box(0, 0, grey.shape[1], grey.shape[0]).grown(-1.2 * _ROOM_PX)
            strokes = drawings.crossed_out(rng, Sketch("scrawl", [box.corners])).crossing
            rows.append(scorer(Page(np.minimum(grey, paper.inked(list(strokes), *grey.shape[::-1], 3)))))
        proportion(f"{test}: scored with no doubt", [row.status == "ok" for row in rows], "none")


def _outcomes(page: pages.SimulatedPage, test: str, rows: Sequence[Result]) -> dict[str, bool]:
    own = [thing for thing in page.things if thing.kind == test]
    sure, scored = any(row.status == "ok" for row in rows), any(row.measured for row in rows)
    drawn = [thing for thing in own if thing.maker != "print"]
    if len(drawn) == 1 and drawn[0].crossed_out:
        return {"Crossed out and alone: scored with no doubt": sure}
    if drawn:
        return {"An attempt: dropped as absent": all(row.status == "absent" for row in rows)}
    if any(thing.kind == "scrawl" for thing in page.things):
        return {}  # It may be an attempt at this test or at another.
    name = "Only the printed model" if own else "Without the test"
    return {f"{name}: given a score": scored, f"{name}: scored with no doubt": sure}


def simulated(count: int) -> None:
    """From seeds that training does not use."""
    rng, digits = np.random.default_rng(2025), Digits()
    scorers, outcomes = {test: scorer_for(test) for test in _COLUMNS}, defaultdict(list)
    for page in (pages.any_page(rng, digits) for _ in range(count)):
        surveyed = survey(Page(page.grey))
        for test, scorer in scorers.items():
            for name, outcome in _outcomes(page, test, scorer.on_page(surveyed)).items():
                outcomes[name].append(outcome)
    print(f"\n{count} simulated pages and cropped pictures, for each of the four tests")
    for name in sorted(outcomes):
        proportion(name, outcomes[name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tests", nargs="*", default=list(_COLUMNS), choices=list(_COLUMNS))
    parser.add_argument("--simulated", type=int, default=400, help="how many pages to simulate")
    parser.add_argument("--list", action="store_true", help="name each disagreement and review")
    arguments = parser.parse_args()
    for test in arguments.tests:
        in_packets(test, arguments.data / "packets", arguments.list)
    impaired_clocks(arguments.data / "clocks-shulman", arguments.list)
    crossed_out(arguments.data)
    simulated(arguments.simulated)


if __name__ == "__main__":
    main()
