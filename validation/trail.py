"""`python -m validation.trail DATA` prints the trail scorer's accuracy."""

import argparse
import csv
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import cogdraw
from cogdraw.core.geometry import Pixels
from cogdraw.simulation import paper, pen
from cogdraw.trail.result import TrailResult
from cogdraw.trail.simulation.sheet import Sheet, random_sheet
from validation import invariance
from validation.figures import balanced_accuracy, proportion, scored

_MEDIA: dict[paper.Medium, float] = {"scan": 3, "pencil": 2, "photo": 2, "ruled": 0.5}


def _accuracy(name: str, rows: Sequence[tuple[str, TrailResult]], listing: bool) -> None:
    """A label is 1, 0, or empty where there is none."""
    labelled = [(int(label), result) for label, result in rows if label]
    balanced_accuracy(f"{name}, balanced accuracy", [(label, r.moca_trail) for label, r in labelled], "95%")
    proportion("  Sent to review", [result.status == "review" for _, result in labelled], "at most 15%")
    proportion(
        "  ok and wrong", [r.status == "ok" and r.moca_trail != label for label, r in labelled], "at most 2%"
    )
    for index, (label, result) in enumerate(rows if listing else ()):
        if label != str(result.moca_trail) or result.status != "ok":
            print(
                "   ",
                Path(result.file).name or index,
                label or "-",
                result.moca_trail,
                result.path_read,
                result.message,
            )


def _smaller(grey: Pixels, width: int, height: int) -> Pixels:
    return cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)


#: Other pictures of a real trail.
_PICTURED: dict[str, Callable[[Pixels], Pixels]] = {
    "Mirrored": np.fliplr,
    "At 300 pixels": lambda grey: _smaller(grey, 300, 300),
    "Stretched by a fifth": lambda grey: _smaller(grey, 520, 430),
    "Blurred": lambda grey: cv2.GaussianBlur(_smaller(grey, 450, 450), (0, 0), 1.5),
    "In bold print and pen": lambda grey: cv2.erode(grey, np.ones((3, 3), np.uint8)),
}


def _pictured(rows: Sequence[tuple[str, TrailResult]], listing: bool) -> None:
    greys = [np.asarray(Image.open(result.file).convert("L")) for _, result in rows]
    for name, change in _PICTURED.items():
        results = [cogdraw.score("trail", np.rot90(change(grey), turns)) for turns, grey in enumerate(greys)]
        _accuracy(name, [(label, result) for (label, _), result in zip(rows, results, strict=True)], listing)


def _packets(folder: Path, listing: bool) -> None:
    with (folder / "labels.csv").open(newline="", encoding="utf-8") as file:
        labels = {row["file"]: row["trail"] for row in csv.DictReader(file)}
    pages = cogdraw.score_files("trail", [folder / name for name in labels], jobs=1)
    found = [result for result in pages if result.circles_found]
    by_file = {Path(result.file).name: result for result in found}
    _accuracy(
        "Packets",
        [(label, by_file.get(name, TrailResult(status="review"))) for name, label in labels.items()],
        listing,
    )
    print(f"{'  Trails found':<46}{len(found):>6} in {len(labels)} packets")


def simulated(seed: int, fonts: Sequence[Path] = ()) -> tuple[Sheet, np.ndarray]:
    """A trail of any layout, size, pen and medium, any way up."""
    rng = np.random.default_rng([1, seed])
    sheet, side_px = random_sheet(rng, fonts=fonts), int(rng.uniform(380, 720))
    drawing = sheet.picture(side_px, side_px * sheet.form.radius * rng.uniform(0.07, 0.2))
    return sheet, np.rot90(paper.on_paper(rng, drawing, pen.pick(rng, _MEDIA)), int(rng.integers(4)))


def _simulations(count: int, fonts: Sequence[Path], listing: bool) -> None:
    made = (simulated(seed, fonts) for seed in range(count))
    rows = [(sheet.kind, cogdraw.score("trail", picture)) for sheet, picture in made]
    labels = {"right": "1", "corrected": "", "untouched": ""}
    _accuracy("Simulated", [(labels.get(kind, "0"), result) for kind, result in rows], listing)
    proportion(
        "  Corrected errors sent to review", [r.status == "review" for kind, r in rows if kind == "corrected"]
    )
    proportion(
        "  Untouched forms left unscored", [r.moca_trail is None for kind, r in rows if kind == "untouched"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--list", action="store_true", help="name each disagreement and review")
    parser.add_argument("--simulated", type=int, default=300, help="how many simulated trails to score")
    parser.add_argument("--fonts", type=Path, help="a folder of fonts in which to print them")
    parser.add_argument(
        "--conditions", action="store_true", help="also rescore the scans as faxes, photos and so on"
    )
    arguments = parser.parse_args()
    rows = scored("trail", arguments.data / "trails")
    _accuracy("Trails", [(labels["pass"], result) for labels, result in rows], arguments.list)
    _pictured([(labels["pass"], result) for labels, result in rows if labels["pass"]], arguments.list)
    _packets(arguments.data / "packets", arguments.list)
    others = [
        result
        for name in ("other-drawings", "clocks")
        for _, result in scored("trail", arguments.data / name)
    ]
    proportion(
        "Other drawings, and bare lines, left unscored", [result.moca_trail is None for result in others]
    )
    if arguments.simulated:
        fonts = sorted(arguments.fonts.rglob("*.[ot]tf")) if arguments.fonts else []
        _simulations(arguments.simulated, fonts, arguments.list)
    if arguments.conditions:
        scans = [result for _, result in rows if result.file.endswith(".png")]
        invariance.report(
            "trail", scans, ("moca_trail",), [Path(result.file) for result in others], arguments.list
        )


if __name__ == "__main__":
    main()
