"""Users' text files, in whatever encoding they were saved."""


def count_lines(content: bytes) -> int:
    """Without decoding it, so that a file past a limit is refused at once."""
    return content.count(b"\n") or content.count(b"\r")


def decoded(content: bytes) -> str | None:
    """None if it is not text."""
    import chardet  # Here, so that scoring a picture does not wait for it to load.

    # All of it, since the one accented name may be in the last row.
    encoding = chardet.detect(content, max_bytes=len(content) + 1)["encoding"]
    return encoding and content.decode(encoding, "replace")
