"""`python -m cogdraw.clock.simulation.gallery` redraws the bundled examples."""

from dataclasses import replace

import numpy as np
from PIL import Image

from cogdraw.clock.declaration import CLOCK
from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.plan import Plan, PlannedHand, dial
from cogdraw.simulation import clutter, paper
from cogdraw.simulation.digits import Digits

_NORMAL = Plan(mess=0.3)
_EXAMPLES: dict[str, tuple[Plan, paper.Medium]] = {
    "normal": (_NORMAL, "scan"),
    "eight-missing": (replace(_NORMAL, numerals=dial([1, 2, 3, 4, 5, 6, 6, 7, 9, 10, 11, 12])), "photo"),
    "ten-to-eleven": (replace(_NORMAL, hands=(PlannedHand(332, 0.5), PlannedHand(298, 0.78))), "ruled"),
    "roman": (replace(_NORMAL, roman=True, mess=0.15), "pencil"),
    "whole-page": (replace(_NORMAL, hands=()), "photo"),
}


def main() -> None:
    folder = CLOCK.examples
    folder.mkdir(exist_ok=True)
    for seed, (name, (plan, medium)) in enumerate(_EXAMPLES.items()):
        rng = np.random.default_rng(seed)
        drawing = paper.cropped(draw_clock(rng, plan, Digits()).strokes)
        if name == "whole-page":
            form = paper.on_form(rng, drawing, [paper.cropped(clutter.wire_box(rng))])
            picture = paper.on_desk(rng, paper.on_paper(rng, form, medium), 1200, 1600)
        else:
            picture = paper.on_paper(rng, drawing, medium)
        Image.fromarray(picture).save(folder / f"{name}.jpg", quality=75)


if __name__ == "__main__":
    main()
