"""A tablet's link, which can hand in one visit's drawings and do nothing else."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cogdraw.core.errors import UsageError
from cogdraw.study.database import Study, changing, now
from cogdraw.study.owners import clean_name

_LIFETIME = timedelta(hours=12)


@dataclass(frozen=True)
class Invitation:
    #: Names this sitting's drawings in the study.
    key: str
    participant: str
    visit: str | None
    tests: tuple[str, ...]
    time: str


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def invite(study: Study, participant: str, visit: str | None, tests: Sequence[str], time: str) -> str:
    """Returns the token."""
    name, token = clean_name(participant, "participant"), secrets.token_urlsafe(24)
    if name is None or not tests:
        raise UsageError("a visit needs a participant and at least one test")
    expires = (datetime.now(UTC) + _LIFETIME).isoformat(timespec="seconds")
    with changing(study):
        study.execute("DELETE FROM invitation WHERE expires_at < ?", [now()])
        values = [
            _hash(token),
            name,
            clean_name(visit, "visit"),
            json.dumps(list(dict.fromkeys(tests))),
            time,
            expires,
        ]
        study.execute("INSERT INTO invitation VALUES (?, ?, ?, ?, ?, ?)", values)
    return token


def invitation(study: Study, token: str) -> Invitation | None:
    row = study.execute(
        "SELECT * FROM invitation WHERE token_hash = ? AND expires_at > ?", [_hash(token), now()]
    ).fetchone()
    if row is None:
        return None
    return Invitation(
        f"tablet-{row['token_hash'][:12]}",
        row["participant"],
        row["visit"],
        tuple(json.loads(row["tests"])),
        row["time"],
    )


def handed_in(study: Study, invited: Invitation, test: str) -> str | None:
    """The content's hash, if this test's drawing has come in."""
    row = study.execute(
        "SELECT content FROM drawing WHERE test = ? AND path = ?", [test, invited.key]
    ).fetchone()
    return None if row is None else str(row[0])
