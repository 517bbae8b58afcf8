"""A whole simulated trail, with the truth about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Pixels, Points
from cogdraw.simulation import paper, pen
from cogdraw.trail.simulation.form import Form, printed, random_form
from cogdraw.trail.simulation.line import KINDS, Kind, Manner, draw_route, routes, struck_out


@dataclass(frozen=True)
class Sheet:
    form: Form
    kind: Kind
    routes: list[list[int]]
    #: The person's line, in the form's unit square.
    strokes: list[Points]

    def printed(self, side_px: int) -> Pixels:
        """The form alone, black on white."""
        return printed(self.form, side_px)

    def drawn(self, side_px: int, pen_px: float) -> Pixels:
        """The person's line alone, black on white."""
        return paper.inked([side_px * stroke for stroke in self.strokes], side_px, side_px, pen_px)

    def picture(self, side_px: int = 600, pen_px: float = 3.0) -> Pixels:
        return np.asarray(np.minimum(self.printed(side_px), self.drawn(side_px, pen_px)))


def random_sheet(
    rng: Generator,
    kind: Kind | None = None,
    manner: Manner | None = None,
    form: Form | None = None,
    fonts: Sequence[Path] = (),
) -> Sheet:
    """Whatever is not given is drawn by lot. About half of the lines are right."""
    form = form or random_form(rng, fonts)
    kind = kind or pen.pick(rng, KINDS)
    manner = manner or Manner.random(rng, rng.random())
    taken = routes(rng, form, kind)
    strokes = [stroke for route in taken for stroke in draw_route(rng, form, route, manner)]
    if kind == "corrected" and rng.random() < 0.5:
        strokes += struck_out(rng, form, *taken[-1])
    return Sheet(form, kind, taken, strokes)
