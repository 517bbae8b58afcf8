"""What a file holds, whatever it is called."""

import hashlib
import io
from pathlib import Path

from cogdraw.core.errors import UsageError


def is_database(path: Path) -> bool:
    """Whether it is SQLite, as a study is."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError as error:
        raise UsageError(f"{path} cannot be opened ({error.strerror})") from None


def version_of(path: Path) -> tuple[object, ...]:
    """Changes whenever the file does, and costs no reading."""
    facts = path.stat()
    return path, facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


def digest_of(file: str) -> str:
    """Empty for a file that cannot be read, which gets its error elsewhere."""
    path = Path(file)
    try:
        with path.open("rb") if path.is_file() else io.BytesIO() as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError:
        return ""
