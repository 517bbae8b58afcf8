"""`python -m cogdraw.pentagons.training` rebuilds the shipped pentagon detector."""

from functools import partial

from cogdraw.page.detector.command import rebuild
from cogdraw.pentagons.reading.vocabulary import PENTAGONS
from cogdraw.pentagons.simulation.examples import pentagons_example
from cogdraw.simulation.digits import Digits

if __name__ == "__main__":
    rebuild(PENTAGONS, lambda _: partial(pentagons_example, digits=Digits()), None, steps=15_000)
