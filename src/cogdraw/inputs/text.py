"""Users' text files, in whatever encoding they were saved."""


def decoded(content: bytes) -> str | None:
    """None if it is not text."""
    import charset_normalizer  # Here, so that scoring a picture does not wait for it to load.

    match = charset_normalizer.from_bytes(content).best()
    return None if match is None else str(match)
