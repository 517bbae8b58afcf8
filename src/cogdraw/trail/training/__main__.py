"""`python -m cogdraw.trail.training` rebuilds one of the trail's two networks."""

import argparse
import re
from pathlib import Path

import numpy as np

from cogdraw.core.errors import CogdrawError, needing_train_extra
from cogdraw.trail.simulation.form import bundled_fonts

#: The shipped runs'.
_STEPS = {"labels": 5000, "line": 4000}
#: Faces in which no form is set, or which have symbols for letters.
_UNUSUAL = re.compile("Ita|Oblique|Thin|Hairline|Black|Heavy|Symbols|D050000L|EBGaramond12-Bold")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a network on simulated trails and write it as ONNX.")
    parser.add_argument("network", choices=_STEPS)
    parser.add_argument("--fonts", type=Path, help="a folder of fonts to use besides matplotlib's")
    parser.add_argument("--out", type=Path, required=True, help="the ONNX file to write")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        with needing_train_extra():
            import torch

            from cogdraw.trail.training import fitting
    except CogdrawError as error:
        parser.error(str(error))
    found = sorted(arguments.fonts.rglob("*.[ot]tf")) if arguments.fonts else []
    fonts = [*bundled_fonts(), *(font for font in found if not _UNUSUAL.search(font.name))]
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    fit = fitting.labels if arguments.network == "labels" else fitting.line
    steps = arguments.steps or _STEPS[arguments.network]
    arguments.out.write_bytes(fit(np.random.default_rng(arguments.seed), fonts, steps))


if __name__ == "__main__":
    main()
