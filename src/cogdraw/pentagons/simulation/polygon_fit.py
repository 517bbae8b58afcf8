"""`python -m cogdraw.pentagons.simulation.polygon_fit` prints the weights for `reading/polygon_fit.py`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box, Floats
from cogdraw.page.detector.runtime import shipped
from cogdraw.pentagons.reading import polygon_fit
from cogdraw.pentagons.reading.reader import read_figures
from cogdraw.pentagons.reading.vocabulary import PENTAGONS, SIDES
from cogdraw.pentagons.scorer import SHIPPED
from cogdraw.pentagons.simulation import gallery, shapes
from cogdraw.pentagons.simulation.drawing import Manner
from cogdraw.simulation import paper

_DRAWINGS = 1500


def _unsure_figures(rng: Generator) -> Iterator[tuple[Floats, bool]]:
    """Of one rough drawing: the evidence on each figure of which the detector is unsure, and the truth."""
    sides, mess = rng.choice([4, 5, 5, 6], 2).tolist(), rng.uniform(0.2, 1.1)
    left, right = (shapes.irregular(rng, count, mess) for count in sides)
    pair = shapes.pair(rng, left, right, "tips" if rng.random() < 0.5 else "deep", 0.5)
    bow, rounding, tremor = rng.uniform((0.01, 0.02, 0), (0.06, 0.25, 0.012))
    manner = Manner(bow=bow, rounding=rounding, lifts=0.4, overshoot=0.2, gap=0.05, tremor=tremor)
    ink = 255 - paper.cropped(gallery.strokes_of(rng, pair, manner), 300, 2)
    rows, columns = np.nonzero(ink)
    frame = Frame.around(Box.around(columns + 1j * rows), PENTAGONS.side_px)
    detection = shipped(PENTAGONS, SHIPPED).detect(ink, frame)
    figures = sorted(read_figures(detection, ink), key=lambda figure: figure.centre.real)
    if len(figures) != 2:
        return
    centres = detection.peaks("figure", 0.15)[0]
    for count, figure in zip(sides, figures, strict=True):
        seen = detection.traits(centres)["sides"][np.abs(centres - figure.centre).argmin(), SIDES.index(5)]
        if polygon_fit.UNSURE[0] < seen < polygon_fit.UNSURE[1]:
            yield polygon_fit.evidence(seen, figure.outline), count == 5


def main() -> None:
    import statsmodels.api as sm

    rng = np.random.default_rng(0)
    evidence, truths = zip(*(seen for _ in range(_DRAWINGS) for seen in _unsure_figures(rng)), strict=True)
    model = sm.Logit(np.array(truths, float), sm.add_constant(np.array(evidence), prepend=False)).fit(disp=0)
    print(f"From {len(truths)} figures: {model.params[:-1].round(2)}, {model.params[-1]:.2f}")


if __name__ == "__main__":
    main()
