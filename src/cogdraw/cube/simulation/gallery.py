"""`python -m cogdraw.cube.simulation.gallery` redraws the bundled examples."""

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from cogdraw.core.geometry import Pixels, Points
from cogdraw.cube.declaration import CUBE
from cogdraw.cube.simulation import copies
from cogdraw.cube.simulation.drawing import Manner
from cogdraw.cube.simulation.plans import Kind
from cogdraw.simulation import paper

STEADY = Manner(bow=0.015)


def strokes_of(rng: Generator, kind: Kind, manner: Manner = STEADY) -> list[Points]:
    return copies.copy_of_kind(rng, kind, 0.4, manner).strokes


def beside_model(rng: Generator, copy: list[Points], away: complex = 0.5 + 2.2j) -> Pixels:
    """A sheet with a heading, the printed model and, `away` from it, the copy."""
    placed = [120 * stroke + 230 + 250j for stroke in copies.model(rng) + [stroke + away for stroke in copy]]
    sheet = paper.inked(placed, 700, 900, 3)
    return cv2.putText(sheet, "Name: Pat Example    Visit 3", (40, 60), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 0, 2)


def main() -> None:
    rng = np.random.default_rng(3)
    examples: dict[str, tuple[Pixels, paper.Medium]] = {
        "beside-the-model": (beside_model(rng, strokes_of(rng, "correct")), "scan"),
        "mirrored": (beside_model(rng, strokes_of(rng, "mirrored")), "scan"),
        "line-missing": (paper.cropped(strokes_of(rng, "line missing")), "pencil"),
        "sketchy": (paper.cropped(strokes_of(rng, "correct", Manner(tremor=0.005, sketchy=0.6))), "photo"),
    }
    CUBE.examples.mkdir(exist_ok=True)
    for name, (drawing, medium) in examples.items():
        Image.fromarray(paper.on_paper(rng, drawing, medium)).save(CUBE.examples / f"{name}.jpg", quality=75)


if __name__ == "__main__":
    main()
