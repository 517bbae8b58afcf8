"""`python -m cogdraw.clock.simulation.rated` redraws the bundled clocks that come with ratings.

The ratings are made up, by a rule: this rater gives Shulman 3 for missing hands or a wrong time, and 4 for spokes.
Unlike cogdraw, the rater also gives 4 when the hour hand is nearly as long as the minute hand. The made-up MoCA total
falls with the rating.
"""

from dataclasses import replace

import numpy as np
from PIL import Image

from cogdraw.clock.declaration import CLOCK
from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.plan import Plan, PlannedHand
from cogdraw.simulation import paper
from cogdraw.simulation.digits import Digits

#: Each kind of clock, its rating, and how many there are.
_KINDS = (
    (Plan(hands=(PlannedHand(333, 0.42), PlannedHand(60, 0.8))), 5, 14),
    (Plan(hands=(PlannedHand(333, 0.76), PlannedHand(60, 0.8))), 4, 8),
    (Plan(spokes=8), 4, 4),
    (Plan(hands=(PlannedHand(332, 0.5), PlannedHand(298, 0.78))), 3, 6),
    (Plan(hands=()), 3, 4),
)


def main() -> None:
    folder, rng, digits = CLOCK.folder / "examples_rated", np.random.default_rng(0), Digits()
    folder.mkdir(exist_ok=True)
    clocks = [(plan, rating) for plan, rating, count in _KINDS for _ in range(count)]
    rows = ["file,participant,shulman,moca_total"]
    for number, index in enumerate(rng.permutation(len(clocks)), 1):
        plan, rating = clocks[index]
        strokes = draw_clock(rng, replace(plan, mess=rng.uniform(0.05, 0.3)), digits).strokes
        grey = Image.fromarray(paper.cropped(strokes, 400, 2.2))
        grey.quantize(4).save(folder / f"{number:02}.png", optimize=True)
        total = min(30, round(rng.normal(7 + 4 * rating, 2)))
        rows.append(f"{number:02}.png,P{number:02},{rating},{total}")
    (folder / "ratings.csv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
