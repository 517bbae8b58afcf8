"""Does the score stay the same when only the picture changes?"""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

import cogdraw
from validation.conditions import CONDITIONS


def report(
    test: str,
    originals: Sequence[cogdraw.Result],
    columns: Sequence[str],
    others: Sequence[Path],
    listing: bool,
) -> None:
    """`others` are the drawings of other tests, to share a page with."""
    neighbours = [Image.open(path).convert("L") for path in others]
    print(f"\nThe same {len(originals)} drawings under simulated conditions ({', '.join(columns)}):")
    print(f"{'':<46}{'same':>6}{'review':>8}{'changed, both ok':>18}")
    for name, save in CONDITIONS.items():
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{index:03}.png") for index in range(len(originals))]
            for seed, (original, path) in enumerate(zip(originals, paths, strict=True)):
                save(Image.open(original.file).convert("L"), path, np.random.default_rng(seed), neighbours)
            pairs = list(zip(originals, cogdraw.score_files(test, paths), strict=True))
        changed = [(a, b) for a, b in pairs if any(getattr(a, c) != getattr(b, c) for c in columns)]
        review = sum(after.status == "review" for _, after in pairs)
        silent = sum(before.status == after.status == "ok" for before, after in changed)
        print(f"{name:<46}{len(pairs) - len(changed):>6}{review:>8}{silent:>18}")
        for before, after in changed if listing else ():
            print(
                f"    {Path(before.file).name} {before.status}: {before.message} -> {after.status}: {after.message}"
            )
