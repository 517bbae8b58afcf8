"""Files that appear whole or not at all, and that only their owner can read."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cogdraw.core.errors import OutputError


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
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A new file that takes the place of `path` only if the block ends without an exception."""
    target = path.resolve()
    with writing_to(path):
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, partial = tempfile.mkstemp(".partial", ".cogdraw-", target.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                yield file
                file.flush()
                os.fsync(handle)
            Path(partial).replace(target)
        finally:
            Path(partial).unlink(missing_ok=True)
