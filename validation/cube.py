"""`python -m validation.cube DATA` prints the cube scorer's accuracy."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import cogdraw
from cogdraw.cube.result import CubeResult
from cogdraw.cube.simulation import copies
from cogdraw.simulation import paper
from validation import invariance
from validation.figures import balanced_accuracy, labels_in, proportion, scored

#: The truth and the result.
Judged = Sequence[tuple[int, CubeResult]]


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
    """A packet's cube is on the page where one was scored, beside its model if there are several."""
    judged = []
    for row in labels_in(folder):
        if row["cube"] in ("0", "1"):
            pages = cogdraw.score_files("cube", [folder / row["file"]], jobs=1)
            judged.append((int(row["cube"]), max(pages, key=lambda r: (r.model_found or 0, r.measured))))
    return judged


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
