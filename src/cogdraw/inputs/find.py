"""The input files at and below the paths that a user gave."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cogdraw.core.errors import InputError, UsageError
from cogdraw.inputs import load
from cogdraw.pen.formats import load as pen


@dataclass(frozen=True)
class Found:
    files: tuple[str, ...]
    #: How many files in the folders were not inputs.
    passed_over: int


def _is_input(path: Path, below: Path, pictures: bool, recordings: bool) -> bool:
    # macOS leaves a twin of each file, with the same suffix, in archives and on foreign disks.
    if path.name.startswith("._") or "__MACOSX" in path.relative_to(below).parts:
        return False
    suffix = path.suffix.lower()
    if suffix in pen.SUFFIXES:
        return recordings
    if pictures and suffix in load.SUFFIXES:
        return True
    try:
        return recordings if load.kind_of(path) in pen.KINDS else pictures
    except InputError:
        # Among recordings, an empty text file is a recording that failed.
        return not pictures and suffix in pen.POSSIBLE_SUFFIXES and path.is_file() and not path.stat().st_size


def inputs_below(folder: Path, pictures: bool = True, recordings: bool = True) -> Found:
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
        inputs = [
            str(path)
            for name in sorted(names)
            if _is_input(path := Path(parent, name), folder, pictures, recordings)
        ]
        files.extend(inputs)
        passed_over += len(names) - len(inputs)
    return Found(tuple(files), passed_over)


def find_inputs(
    paths: Iterable[str | os.PathLike[str]], pictures: bool = True, recordings: bool = True
) -> Found:
    """Each file once, in the order given and by name within a folder, where only the kinds asked for count."""
    given = [os.fspath(path) for path in paths]
    # With nothing to read, a table of errors would only replace the last good one.
    if not any(map(os.path.lexists, given)):
        raise UsageError(f"no such file or folder: {', '.join(given)}")
    found = [
        inputs_below(Path(path), pictures, recordings) if path and Path(path).is_dir() else Found((path,), 0)
        for path in given
    ]
    files: dict[str, str] = {}
    for file in (file for part in found for file in part.files):
        files.setdefault(os.path.normpath(file), file)
    if not files:
        kinds = {"pictures": pictures, "PDFs": pictures, "pen recordings": recordings}
        wanted = " or ".join(kind for kind, taken in kinds.items() if taken)
        raise UsageError(f"no {wanted} were found in {', '.join(given)}")
    return Found(tuple(files.values()), sum(part.passed_over for part in found))
