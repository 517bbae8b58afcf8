"""Tell the pen formats apart by their content, and read them."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from cogdraw.core.errors import InputError
from cogdraw.core.recording import MAX_POINTS, MAX_RECORDING_BYTES, Recording, check_length
from cogdraw.core.text import count_lines, decoded
from cogdraw.pen.formats import delimited, inkml, pointer

#: These are always recordings; the others may as well be labels or notes.
SUFFIXES = frozenset({".svc", ".inkml", ".txyp"})
POSSIBLE_SUFFIXES = frozenset({".txt", ".csv", ".tsv", ".json"})
KINDS = ("InkML", "pointer JSON", "points")


@lru_cache(1)  # A file is asked for its number of pages, and then at once for its page.
def kind_of(head: bytes) -> str | None:
    # Whole lines only, so that no character is cut in two. A line of UTF-16 ends on an even byte.
    end = head.rfind(b"\n") + 1 + head.startswith(b"\xff\xfe")
    text = (decoded(head[:end] if end > 256 else head) or "").lstrip()
    if re.match(r"<.*<(\w+:)?ink[\s>]|<(\w+:)?ink[\s>]", text, re.DOTALL):
        return "InkML"
    if text.startswith(("{", "[")):
        return (
            "pointer JSON"
            if re.search(r'"(x|y|clientX|pageX|offsetX|timeStamp|pressure)"\s*:', text)
            else None
        )
    return "points" if delimited.resembles(text) else None


def read_recording(path: Path, kind: str) -> Recording:
    if path.stat().st_size > MAX_RECORDING_BYTES:
        raise InputError(f"the recording is larger than {MAX_RECORDING_BYTES // 10**6} MB. Split it")
    return replace(parse_recording(path.read_bytes(), kind), path=path)


def _least_points(content: bytes, kind: str) -> int:
    """From the separators alone, since parsing takes many times the file's size in memory."""
    if kind == "points":  # Blank lines may lie between them.
        return count_lines(content) // 2
    if kind == "InkML":
        return content.count(b",")
    # An event has braces, or else about eight values in lists, each with its comma.
    events = content.count(b"{")
    return max(events // 2, content.count(b",") // 12 - 4 * events)


def parse_recording(content: bytes, kind: str) -> Recording:
    if len(content) > MAX_POINTS:
        check_length(_least_points(content, kind))
    return replace(_parsed(content, kind), kind=kind, content=content)


def _parsed(content: bytes, kind: str) -> Recording:
    if kind == "InkML":
        return inkml.read(content)
    text = decoded(content)
    if text is None:
        raise InputError("the recording is damaged: part of it is not text. Copy or export it again")
    return pointer.read(text) if kind == "pointer JSON" else delimited.read(text)
