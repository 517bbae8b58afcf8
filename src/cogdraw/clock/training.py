"""`python -m cogdraw.clock.training` rebuilds the shipped clock detector."""

from functools import partial

from cogdraw.clock.reading.vocabulary import CLOCK
from cogdraw.clock.simulation.examples import clock_example
from cogdraw.page.detector.command import rebuild
from cogdraw.simulation.digits import Digits

if __name__ == "__main__":
    rebuild(
        CLOCK,
        lambda folder: partial(clock_example, digits=Digits(folder)),
        "the folder with pendigits-orig.tra and pendigits-orig.tes",
        steps=24_000,
    )
