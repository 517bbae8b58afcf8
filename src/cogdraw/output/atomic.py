"""Files that appear whole or not at all, and that only their owner can read."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cogdraw.core.errors import OutputError
from cogdraw.output.scratch import scratch_folder


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Name the path and the cure when the system refuses a write."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise OutputError(
            f"{path} cannot be written ({cause}). Check that there is room, that you may write there, "
            "and that no other program has it open"
        ) from error


@contextmanager
def _private_file(path: Path) -> Iterator[IO[bytes]]:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A new file that takes the place of `path` only if the block ends without an exception."""
    target = path.resolve()
    with writing_to(path):
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with scratch_folder(target.parent) as scratch:
            with _private_file(scratch / "new") as file:
                yield file
            (scratch / "new").replace(target)


def replace_together(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Write files into a folder by name. None replaces an old one until all are written."""
    with writing_to(folder), scratch_folder(folder) as scratch:
        for name, content in files:
            with _private_file(scratch / name) as file:
                file.write(content)
        for path in sorted(scratch.iterdir()):
            path.replace(folder / path.name)
