"""A sitting at a tablet, and its links, which can hand in its drawings and do nothing else."""

import hashlib
import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cogdraw.core.errors import UsageError
from cogdraw.study import owners
from cogdraw.study.names import Owner
from cogdraw.study.sql import Study, Values, changing, column, insert, now, value

_LIFETIME = timedelta(hours=12)
#: For so long after it has expired, a link still hands in what was drawn in time and could not be sent.
_GRACE = timedelta(days=90)


@dataclass(frozen=True)
class Sitting:
    #: Names its drawings in the study, and its drafts on a device.
    key: str
    owner: Owner
    #: Their keys, as `registry.tablet_tasks` has them.
    tasks: tuple[str, ...]
    #: How they are asked for, such as the time to draw.
    asked: dict[str, str]
    started_at: str
    #: Of the last of its links, or of the one by which it was found.
    expires_at: str

    @property
    def expired(self) -> bool:
        return self.expires_at <= now()


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _from_now(span: timedelta) -> str:
    return (datetime.now(UTC) + span).isoformat(timespec="seconds")


def _sittings(study: Study, condition: str, values: Values = ()) -> list[Sitting]:
    rows = study.execute(
        "SELECT s.key, w.name, v.name, s.tasks, s.asked, s.started_at, max(l.expires_at) FROM sitting s "
        "JOIN link l ON l.sitting = s.key JOIN visit v ON v.id = s.visit JOIN participant w ON w.id = v.participant "
        f"WHERE {condition} GROUP BY s.key ORDER BY s.started_at DESC",
        values,
    )
    return [
        Sitting(key, Owner(participant, visit), tuple(json.loads(tasks)), json.loads(asked), *times)
        for key, participant, visit, tasks, asked, *times in rows
    ]


def new_link(study: Study, key: str) -> str:
    """Returns the token."""
    token = secrets.token_urlsafe(24)
    with changing(study):
        if not value(study, "SELECT 1 FROM sitting WHERE key = ? AND NOT closed", [key]):
            raise UsageError("that visit is no longer open")
        insert(study, "link", token_hash=_hash(token), sitting=key, expires_at=_from_now(_LIFETIME))
    return token


def invite(study: Study, owner: Owner, tasks: Sequence[str], asked: Mapping[str, str]) -> str:
    """Returns the sitting's key. If the very same one has a link that still works, it is not started twice."""
    if owner.participant is None or not tasks:
        raise UsageError("a visit needs a participant and at least one test")
    wanted = [json.dumps(list(dict.fromkeys(tasks))), json.dumps(dict(asked))]
    with changing(study):
        visit = owners.enrolled(study, owner)
        for same in _sittings(
            study, "s.visit = ? AND NOT s.closed AND tasks = ? AND asked = ?", [visit, *wanted]
        ):
            if not same.expired and not handed_in(study, same):
                return same.key
        key = f"tablet-{secrets.token_hex(6)}"
        insert(study, "sitting", key=key, visit=visit, tasks=wanted[0], asked=wanted[1], started_at=now())
    return key


def owner_of(study: Study, key: str) -> Owner:
    """As the study spells it."""
    return _sittings(study, "s.key = ?", [key])[0].owner


def sitting_of(study: Study, token: str) -> Sitting | None:
    """It may have expired, and then its link can only hand in."""
    found = _sittings(study, "l.token_hash = ? AND l.expires_at > ?", [_hash(token), _from_now(-_GRACE)])
    return next(iter(found), None)


def handed_in(study: Study, sitting: Sitting) -> list[str]:
    """The task of each drawing that has come in. Two devices may each have sent one for the same task."""
    paths = column(
        study, "SELECT path FROM origin WHERE path > ?1 || ':' AND path < ?1 || ';'", [sitting.key]
    )
    return [path.split(":")[1] for path in paths]


def has(study: Study, path: str) -> bool:
    """Whether this very drawing has come in."""
    return bool(value(study, "SELECT 1 FROM origin WHERE path = ?", [path]))


def open_sittings(study: Study) -> list[Sitting]:
    """Those that still lack a drawing, the latest first."""
    found = _sittings(study, "NOT s.closed")
    return [one for one in found if set(one.tasks) - set(handed_in(study, one))]


def note_finished(study: Study, sitting: Sitting) -> None:
    """Within `changing`. Once it has every drawing, it is no longer open."""
    if set(sitting.tasks) <= set(handed_in(study, sitting)):
        study.execute("UPDATE sitting SET closed = 1 WHERE key = ?", [sitting.key])


def close(study: Study, key: str) -> None:
    """Its links start no more drawings, but still hand in any that a device holds."""
    with changing(study):
        study.execute("UPDATE sitting SET closed = 1 WHERE key = ?", [key])
        study.execute("UPDATE link SET expires_at = min(expires_at, ?) WHERE sitting = ?", [now(), key])
