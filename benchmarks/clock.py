"""`python -m benchmarks.clock DATA` prints the clock scorer's speed. Needs the `train` extra for the peer."""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np
import timm
import torch
from PIL import Image

import cogdraw
from benchmarks.timing import file_to_row, pictures_in, seconds, use_one_core
from validation.conditions import photographed


def _row(file: Path) -> object:
    return cogdraw.score("clock", file).row()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    use_one_core()
    torch.set_num_threads(1)
    network, view = timm.create_model("resnet152").eval(), torch.rand(1, 3, 256, 256)
    with torch.inference_mode():
        peer = seconds(lambda: network(view))
    print(f"{'ResNet-152 at 256 x 256, one forward pass':<46}{1000 * peer:7.1f} ms")
    for name in ("clocks", "clocks-on-paper"):
        each = [seconds(partial(_row, file), repeats=3) for file in pictures_in(data / name)]
        for which, ours, target in (
            ("the median", median(each), "  target 30x"),
            ("the mean", mean(each), ""),
        ):
            print(f"{f'File to row, {name}, {which}':<46}{1000 * ours:7.1f} ms  {peer / ours:.1f}x{target}")

    clocks = pictures_in(data / "clocks")
    command = [sys.executable, "-m", "cogdraw", "score", "clock", str(clocks[0])]
    cold = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    print(f"{'First score from a cold start':<46}{cold:7.2f} s   target 0.5 s")

    others = [Image.open(path).convert("L") for path in pictures_in(data / "other-drawings")]
    with tempfile.TemporaryDirectory() as folder:
        photos = [Path(folder, f"{seed}.jpg") for seed in range(8)]
        for seed, (drawing, photo) in enumerate(zip(clocks[::6], photos, strict=False)):
            photographed(Image.open(drawing).convert("L"), photo, np.random.default_rng(seed), others)
        decode = seconds(lambda: [Image.open(photo).load() for photo in photos]) / len(photos)
        ours = file_to_row("clock", photos)
    print(f"{'12-megapixel JPEG of a page on a desk':<46}{1000 * ours:7.1f} ms  ", end="")
    print(f"{ours / decode:.2f}x a full decode ({1000 * decode:.0f} ms)  target at most 2x")


if __name__ == "__main__":
    main()
