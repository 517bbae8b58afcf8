"""The input files at and below the paths that a user gave."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cogdraw.errors import InputError, UsageError
from cogdraw.inputs import load


@dataclass(frozen=True)
class Found:
    files: tuple[str, ...]
    #: How many files in the folders were not inputs.
    passed_over: int


def _is_input(path: Path, below: Path) -> bool:
    # macOS leaves a twin of each file, with the same suffix, in archives and on foreign disks.
    if path.name.startswith("._") or "__MACOSX" in path.relative_to(below).parts:
        return False
    if path.suffix.lower() in load.SUFFIXES:
        return True
    try:
        load.kind_of(path)
    except InputError:
        return False
    return True


def inputs_below(folder: Path) -> Found:
    files: list[str] = []
    passed_over = 0
    visited = set()
    # A folder that cannot be listed goes in as an input, so that it gets an error row.
    for parent, children, names in os.walk(
        folder, onerror=lambda e: files.append(e.filename), followlinks=True
    ):
        place = os.path.realpath(parent)
        if place in visited:
            children.clear()
            continue
        visited.add(place)
        children.sort()
        inputs = [str(path) for name in sorted(names) if _is_input(path := Path(parent, name), folder)]
        files.extend(inputs)
        passed_over += len(names) - len(inputs)
    return Found(tuple(files), passed_over)


def find_inputs(paths: Iterable[str | os.PathLike[str]]) -> Found:
    """Each file once, in the order given and by name within a folder."""
    given = [os.fspath(path) for path in paths]
    # With nothing to read, a table of errors would only replace the last good one.
    if not any(map(os.path.lexists, given)):
        raise UsageError(f"no such file or folder: {', '.join(given)}")
    found = [inputs_below(Path(path)) if os.path.isdir(path) else Found((path,), 0) for path in given]  # noqa: PTH112
    files: dict[str, str] = {}
    for file in (file for part in found for file in part.files):
        files.setdefault(os.path.normpath(file), file)
    if not files:
        raise UsageError(f"no pictures or PDFs were found in {', '.join(given)}")
    return Found(tuple(files.values()), sum(part.passed_over for part in found))
