"""`python -m cogdraw.packet.training` rebuilds the two networks that read a page."""

import argparse
import sys
from functools import partial
from pathlib import Path

from cogdraw.core.errors import CogdrawError, needing_train_extra
from cogdraw.packet.simulation.examples import page_examples
from cogdraw.simulation.digits import Digits


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the page reader on simulated pages.")
    parser.add_argument("data", type=Path, help="the folder with pendigits-orig.tra and pendigits-orig.tes")
    parser.add_argument("--out", type=Path, required=True, help="the folder for finder.onnx and namer.onnx")
    parser.add_argument("--steps", type=int, default=12_300)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="end sooner, by the clock")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        with needing_train_extra():
            import torch

            from cogdraw.page.detector.optimise import Length
            from cogdraw.page.regions import networks, training
        simulate = partial(page_examples, digits=Digits(arguments.data))
    except CogdrawError as error:
        parser.error(str(error))
    arguments.out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(arguments.seed)
    finder, namer = networks.Finder(), networks.Namer()
    length = Length(arguments.steps, arguments.seconds)
    training.train(finder, namer, simulate, length, arguments.seed, lambda line: print(line, file=sys.stderr))
    for name, weights in zip(("finder", "namer"), training.exported(finder, namer, simulate), strict=True):
        (arguments.out / f"{name}.onnx").write_bytes(weights)


if __name__ == "__main__":
    main()
