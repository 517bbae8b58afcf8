"""`python -m validation.cube DATA` prints the cube scorer's accuracy."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

import cogdraw
from cogdraw.core.geometry import Pixels
from cogdraw.cube.result import CubeResult
from cogdraw.cube.simulation import copies
from cogdraw.simulation import paper, pen
from validation import invariance
from validation.figures import balanced_accuracy, labels_in, proportion, scored

#: The truth and the result.
Judged = Sequence[tuple[int, CubeResult]]
_MEDIA: dict[paper.Medium, float] = {"scan": 2, "pencil": 1, "photo": 1}
#: The paper between a copy and its model, where the model is about 300 across.
_APART_PX = {"beside": (10, 200), "touching": (-12, 4), "running over": (-90, -30)}


def _moca(title: str, judged: Judged, listing: bool) -> None:
    print(f"\n{title}")
    balanced_accuracy("MoCA cube, balanced accuracy", [(truth, r.moca_cube) for truth, r in judged], "95%")
    proportion("Sent to review", [r.status != "ok" for _, r in judged], "at most 15%")
    proportion(
        "ok and wrong", [r.status == "ok" and r.moca_cube != truth for truth, r in judged], "at most 2%"
    )
    for truth, result in judged if listing else ():
        if result.moca_cube != truth or result.status != "ok":
            print("   ", Path(result.file).name, truth, result.moca_cube, result.status, result.message)


def _in_packets(folder: Path) -> Judged:
    """A packet in which no cube was scored, or one on each of two pages, counts as wrong."""
    judged = []
    for row in labels_in(folder):
        if row["cube"] in ("0", "1"):
            pages = cogdraw.score_files("cube", [folder / row["file"]], jobs=1)
            scored_pages = [page for page in pages if page.measured]
            alone = len(scored_pages) == 1
            judged.append((int(row["cube"]), scored_pages[0] if alone else CubeResult(status="review")))
    return judged


def _inked_part(picture: Pixels) -> Pixels:
    left, top, width, height = cv2.boundingRect(np.uint8(picture < 128))
    return picture[top : top + height, left : left + width]


def _beside_a_model(rng: Generator, file: str, apart_px: tuple[int, int]) -> Pixels:
    """A real copy of any size, beside or below a printed model, on any paper and any way up."""
    with Image.open(file) as picture:
        copy = _inked_part(np.asarray(picture.convert("L")))
    side_px = int(rng.uniform(260, 460))
    copy = cv2.resize(copy, (side_px, side_px), interpolation=cv2.INTER_CUBIC)
    model = _inked_part(paper.cropped(copies.model(rng), int(rng.uniform(280, 420)), rng.uniform(2.5, 7)))
    page: Pixels = np.full((1400, 1400), 255, np.uint8)
    page[200 : 200 + model.shape[0], 200 : 200 + model.shape[1]] = model
    start, axis = np.full(2, 200 + rng.integers(-60, 90)), rng.integers(2)
    start[axis] = 200 + model.shape[axis] + rng.integers(*apart_px)
    under = page[start[0] :, start[1] :][:side_px, :side_px]
    np.minimum(under, copy, out=under)
    small = cv2.resize(page, (int(rng.uniform(560, 840)),) * 2, interpolation=cv2.INTER_AREA)
    return np.rot90(paper.on_paper(rng, small, pen.pick(rng, _MEDIA)), int(rng.integers(4)))


def _simulated(count: int) -> Judged:
    rng = np.random.default_rng(2024)
    drawn = [copies.any_copy(rng) for _ in range(count)]
    # With no model in the picture, nothing says that a mirror image is one.
    return [
        (int(copy.kind == "correct"), cogdraw.score("cube", paper.cropped(copy.strokes, 400)))
        for copy in drawn
        if copy.kind != "mirrored"
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--list", action="store_true", help="name each disagreement and review")
    parser.add_argument("--conditions", action="store_true", help="also rescore as faxes, photos and so on")
    arguments = parser.parse_args()
    data, listing = arguments.data, arguments.list

    rows = scored("cube", data / "cubes", jobs=1)
    judged = [(int(row["pass"]), result) for row, result in rows if row["pass"]]
    _moca("Real copies, some with a line erased or added", judged, listing)
    edits = [(row["edit"].endswith("added"), r) for row, r in rows if row["edit"]]
    named = [(r.lines_missing, r.lines_added) == ((0, 1) if added else (1, 0)) for added, r in edits]
    proportion("The edited line counted, and no other", named)
    proportion(
        "Sent to review, of those with no label", [r.status != "ok" for row, r in rows if not row["pass"]]
    )
    _moca("The same people's copies on scanned forms", _in_packets(data / "packets"), listing)
    for place, apart_px in _APART_PX.items():
        rng = np.random.default_rng(0)
        placed = [
            (truth, cogdraw.score("cube", _beside_a_model(rng, r.file, apart_px))) for truth, r in judged
        ]
        _moca(f"The real copies {place} a simulated model", placed, listing)
    _moca("Simulated copies", _simulated(300), listing)

    print("\nThe ACE-III guide's cubes")
    guide = [row for row in labels_in(data / "ace3-guide") if row["test"] == "cube"]
    results = cogdraw.score_files(
        "cube", [data / "ace3-guide" / row["file"] for row in guide], scales="ace3_cube", jobs=1
    )
    agreed = [
        (result.ace3_cube == int(row["ace3"]), result) for row, result in zip(guide, results, strict=True)
    ]
    proportion("ACE-III cube, exact", [agrees for agrees, _ in agreed])
    proportion("Sent to review", [result.status != "ok" for _, result in agreed])
    proportion("ok and wrong", [result.status == "ok" and not agrees for agrees, result in agreed])

    print("\nOther drawings")
    others = [data / "clocks" / row["file"] for row in labels_in(data / "clocks")]
    others += sorted((data / "other-drawings").glob("*trail*"))
    others += [data / "pentagons" / row["file"] for row in labels_in(data / "pentagons")[:60]]
    results = cogdraw.score_files("cube", others, jobs=1)
    proportion("Clocks, trails and pentagons not ok", [result.status != "ok" for result in results])
    if arguments.conditions:
        invariance.report("cube", [result for _, result in judged], ("moca_cube",), others[:65], listing)


if __name__ == "__main__":
    main()
