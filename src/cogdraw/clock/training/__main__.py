"""`python -m cogdraw.clock.training` rebuilds the clock's detector and its close reader."""

import argparse
import math
import sys
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from cogdraw.clock.reading.vocabulary import CLOCK, MARK_SIDE_PX
from cogdraw.clock.simulation.examples import clock_example, clock_scene, close_views
from cogdraw.clock.training.networks import Networks, carried_on_from, train
from cogdraw.core.errors import CogdrawError
from cogdraw.core.geometry import Floats
from cogdraw.page.detector import quantise, training
from cogdraw.page.detector.export import as_onnx
from cogdraw.page.detector.optimise import Length
from cogdraw.simulation.digits import Digits


def _marks(digits: Digits) -> Iterator[Floats]:
    rng = np.random.default_rng(0)
    while True:
        yield from (view for view, _ in close_views(rng, clock_scene(rng, digits)))


def write(networks: Networks, digits: Digits, folder: Path) -> None:
    """The two files that the package ships."""
    detector = training.export(networks.detector, CLOCK)
    (folder / "detector.onnx").write_bytes(
        quantise.quantised(detector, partial(clock_example, digits=digits))
    )
    views = torch.zeros(2, 1, MARK_SIDE_PX, MARK_SIDE_PX)
    reader = as_onnx(networks.close_reader, "view", views, {0: torch.export.Dim("marks")}, ["classes"])
    (folder / "close_reader.onnx").write_bytes(quantise.quantised_on(reader, islice(_marks(digits), 256)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "handwriting", type=Path, help="a folder that holds the model card's three collections"
    )
    parser.add_argument("--out", type=Path, required=True, help="the folder to write to")
    parser.add_argument("--start", type=Path, help="a folder with the two networks to carry on from")
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("--seconds", type=float, default=math.inf, help="end by this time, if that is sooner")
    parser.add_argument("--learning-rate", type=float, default=1.5e-3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=0, help="further processes that simulate")
    given = parser.parse_args()
    try:
        digits = Digits(given.handwriting)
    except CogdrawError as error:
        parser.error(str(error))
    given.out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(given.seed)
    networks = Networks() if given.start is None else carried_on_from(given.start, digits)
    length, report = Length(given.steps, given.seconds), partial(print, file=sys.stderr)
    train(networks, digits, length, given.seed, given.workers, report, given.learning_rate)
    write(networks, digits, given.out)


if __name__ == "__main__":
    main()
