"""The command that rebuilds a shipped detector. Needs the `train` extra."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from numpy.random import Generator

from cogdraw.core.errors import CogdrawError, needing_train_extra
from cogdraw.page.detector.example import Example
from cogdraw.page.detector.vocabulary import Vocabulary


def rebuild(
    vocabulary: Vocabulary,
    simulate: Callable[[Generator], Example],
    steps: int,
) -> None:
    """The defaults are the shipped run's."""
    parser = argparse.ArgumentParser(
        description="Train a detector on simulated drawings and write it as ONNX."
    )
    parser.add_argument("--out", type=Path, required=True, help="the ONNX file to write")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=1, help="processes that simulate")
    parser.add_argument("--threads", type=int, default=1, help="threads that train")
    arguments = parser.parse_args()
    try:
        with needing_train_extra():
            import torch

            from cogdraw.page.detector import quantise, training
    except CogdrawError as error:
        parser.error(str(error))
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(arguments.threads)
    network = training.train(
        vocabulary,
        simulate,
        arguments.steps,
        arguments.seed,
        arguments.workers,
        lambda s: print(s, file=sys.stderr),
    )
    arguments.out.write_bytes(quantise.quantised(training.export(network, vocabulary), simulate))
