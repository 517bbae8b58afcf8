"""Identifiers: which are allowed, which look alike, and the hashes that stand for them."""

import hashlib
import json
import re
import unicodedata
from typing import NamedTuple

from cogdraw.core.errors import UsageError

MAX_NAME = 100


class Owner(NamedTuple):
    """Whose a page is. What is not known is None."""

    participant: str | None = None
    visit: str | None = None
    #: Of a visit that has a name of another kind.
    date: str | None = None

    def __str__(self) -> str:
        who = "no participant" if self.participant is None else f"participant {self.participant}"
        return who if self.visit is None else f"{who}, visit {self.visit}"


def clean_name(text: str | None, what: str) -> str | None:
    """Identifiers go into tables unchanged, so they must not be anything that a spreadsheet would run."""
    text = (text or "").replace("\N{NO-BREAK SPACE}", " ").strip()
    if len(text) > MAX_NAME or not text.isprintable() or text.startswith(("=", "+", "-", "@")):
        raise UsageError(
            f"the {what} {text[:30]!r} must be up to {MAX_NAME} plain characters, not starting with = + - or @"
        )
    return text or None


def clean_owner(participant: str | None, visit: str | None, date: str | None = None) -> Owner:
    return Owner(clean_name(participant, "participant"), clean_name(visit, "visit"), clean_name(date, "date"))


def folded(name: str) -> str:
    """Without case, punctuation or leading zeros. Numbers are padded, so that it also sorts as people do."""
    words = re.findall(r"\d+|[^\d\s._/-]+", unicodedata.normalize("NFKC", name).casefold())
    return "".join(f"#{int(word):020}" if word.isdecimal() else word for word in words)


def fingerprint(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def of_record(participant: str) -> str:
    """Stands for a participant's record in REDCap, which takes no notice of case."""
    return fingerprint("record", participant.casefold())


def of_file(file: str) -> str:
    """A file's name as it would be through any door: without its folders, its suffix or its case."""
    name = re.split(r"[/\\]", file)[-1]
    return re.sub(r"\.[a-z]\w{1,4}$", "", unicodedata.normalize("NFC", name).casefold())
