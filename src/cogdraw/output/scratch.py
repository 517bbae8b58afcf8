"""Private folders for work in progress, which a later run clears if this one is killed.

A folder is in use for as long as its lock is held, and the system lets go of the lock however the process ends.
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX, _SUFFIX, _LOCK, _WORK = ".cogdraw-", ".partial", "lock", "work"
#: For what has no lock to say whether it is in use: a folder that was only just made, or version 0.1.0's plain files.
_UNLOCKED_LIFE_S = 24 * 3600


def _open_lock(folder: Path) -> int:
    return os.open(folder / _LOCK, os.O_RDWR | os.O_CREAT, 0o600)


def _take(lock: int) -> None:
    """Raises `BlockingIOError` or `PermissionError` if someone holds it."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(lock, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(folder: Path, lock: int) -> None:
    """The lock is held until the folder is gone, except where an open file cannot be deleted (Windows, NFS)."""
    shutil.rmtree(folder, ignore_errors=True)
    os.close(lock)
    shutil.rmtree(folder, ignore_errors=True)


def _clear(path: Path) -> None:
    facts = path.lstat()
    if path.is_symlink() or (sys.platform != "win32" and facts.st_uid != os.geteuid()):
        return
    # A run makes its work folder only once it holds the lock.
    if not (path / _WORK).is_dir() and time.time() - facts.st_mtime < _UNLOCKED_LIFE_S:
        return
    if not path.is_dir():
        path.unlink()
        return
    lock = _open_lock(path)
    try:
        _take(lock)
    except OSError:
        os.close(lock)
    else:
        _remove(path, lock)


def clear_abandoned(parent: Path | None = None) -> None:
    """Remove what this user's killed runs left in `parent`, or in the system's temporary folder."""
    with suppress(OSError):
        for path in (parent or Path(tempfile.gettempdir())).glob(f"{_PREFIX}*{_SUFFIX}"):
            with suppress(OSError):
                _clear(path)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """An empty folder below `parent`, or below the system's temporary folder, for the length of the block."""
    clear_abandoned(parent)
    folder = Path(tempfile.mkdtemp(_SUFFIX, _PREFIX, parent))
    lock = _open_lock(folder)
    try:
        # On a disk that has no locks, no other run can take this one and clear the folder either.
        with suppress(OSError):
            _take(lock)
        (folder / _WORK).mkdir()
        yield folder / _WORK
    finally:
        _remove(folder, lock)
