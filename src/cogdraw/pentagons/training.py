"""`python -m cogdraw.pentagons.training` rebuilds the shipped pentagon detector."""

from functools import partial

from cogdraw.page.detector.command import rebuild
from cogdraw.pentagons.reading.vocabulary import PENTAGONS
from cogdraw.pentagons.simulation.examples import pentagons_example
from cogdraw.simulation.digits import Digits

if __name__ == "__main__":
    rebuild(PENTAGONS, partial(pentagons_example, digits=Digits()), steps=15_000)
