"""`python -m cogdraw.trail.simulation.gallery` redraws the bundled examples."""

import numpy as np
from PIL import Image

from cogdraw.simulation import paper
from cogdraw.trail.declaration import TRAIL
from cogdraw.trail.simulation.line import Kind, Manner
from cogdraw.trail.simulation.sheet import random_sheet

_EXAMPLES: dict[str, tuple[Kind, Manner, paper.Medium]] = {
    "in-order": ("right", Manner(), "scan"),
    "lifted-at-each-circle": ("right", Manner(short=1, lifts=1, tremor=0.03), "photo"),
    "out-of-order": ("swapped", Manner(short=0.5), "pencil"),
    "corrected": ("corrected", Manner(), "scan"),
}


def main() -> None:
    TRAIL.examples.mkdir(exist_ok=True)
    for seed, (name, (kind, manner, medium)) in enumerate(_EXAMPLES.items()):
        rng = np.random.default_rng(seed)
        picture = paper.on_paper(rng, random_sheet(rng, kind, manner).picture(), medium)
        Image.fromarray(picture).save(TRAIL.examples / f"{name}.jpg", quality=75)


if __name__ == "__main__":
    main()
