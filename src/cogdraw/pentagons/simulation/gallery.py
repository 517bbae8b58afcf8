"""`python -m cogdraw.pentagons.simulation.gallery` redraws the bundled examples."""

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from cogdraw.core.geometry import Pixels, Points
from cogdraw.pentagons.declaration import PENTAGONS
from cogdraw.pentagons.simulation import shapes
from cogdraw.pentagons.simulation.drawing import Manner, draw_figure
from cogdraw.pentagons.simulation.shapes import Shape
from cogdraw.simulation import paper, pen

STEADY = Manner(bow=0.018, rounding=0.05, lifts=0.3, overshoot=0.1, gap=0.05)


def pair(
    rng: Generator, sides: tuple[int, int] = (5, 5), apart: float = 1.35, turn_deg: float = 0
) -> list[Shape]:
    """Two shapes of radius 1 whose centres are `apart`, tip to tip unless the right one is turned."""
    left, right = (shapes.irregular(rng, count, 0.15) for count in sides)
    return [left.moved(-apart / 2, pen.turn(90)), right.moved(apart / 2, pen.turn(turn_deg - 90))]


def strokes_of(rng: Generator, figures: list[Shape], manner: Manner = STEADY) -> list[Points]:
    return [stroke for shape in figures for stroke in draw_figure(rng, shape, manner).strokes]


def beside_model(
    rng: Generator, copy: list[Points], below: float = 2.7, upright_left: bool = False
) -> Pixels:
    """A sheet with a heading, the printed model and, `below` it, the copy."""
    model = strokes_of(rng, shapes.model(upright_left), Manner())
    placed = [110 * stroke + 350 + 250j for stroke in model + [stroke + 1j * below for stroke in copy]]
    sheet = paper.inked(placed, 700, 900, 2.2)
    return cv2.putText(sheet, "Name: Pat Example    Visit 3", (40, 60), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 0, 2)


def main() -> None:
    rng = np.random.default_rng(3)
    examples: dict[str, tuple[Pixels, paper.Medium]] = {
        "beside-the-model": (beside_model(rng, strokes_of(rng, pair(rng))), "scan"),
        "hexagon": (paper.cropped(strokes_of(rng, pair(rng, (5, 6)))), "ruled"),
        "apart": (paper.cropped(strokes_of(rng, pair(rng, apart=2.4))), "pencil"),
        "tremor": (paper.cropped(strokes_of(rng, pair(rng), Manner(bow=0.02, tremor=0.012))), "photo"),
    }
    folder = PENTAGONS.examples
    folder.mkdir(exist_ok=True)
    for name, (drawing, medium) in examples.items():
        Image.fromarray(paper.on_paper(rng, drawing, medium)).save(folder / f"{name}.jpg", quality=75)


if __name__ == "__main__":
    main()
