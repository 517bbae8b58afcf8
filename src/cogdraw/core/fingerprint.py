"""A name for the code that reads a test, which changes whenever any number or rule in it does."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_SHARED_STAGES = ("core", "drawing", "page", "pen")
#: These have no part in a score.
_LEFT_OUT = {"simulation", "learning", "training", "training.py"}


def _counts(path: Path) -> bool:
    """A test names its own weights beside this, and those that read the page are everyone's."""
    return path.suffix == ".py" or (path.suffix == ".onnx" and _PACKAGE / "page" in path.parents)


@cache
def fingerprint_of(folder: Path) -> str:
    """Of the sources in a test's folder, and of the stages that it shares with the others."""
    digest = hashlib.sha256()
    for root in (folder, *(_PACKAGE / stage for stage in _SHARED_STAGES)):
        for parts in sorted(path.relative_to(root).parts for path in root.rglob("*") if _counts(path)):
            if _LEFT_OUT.isdisjoint(parts):
                # Git on Windows may have changed the ends of the lines.
                digest.update(root.joinpath(*parts).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:6]


def fingerprint_of_weights(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]
