"""Take drawings out of a study for good. Their data is overwritten in the file, and only a hash of each stays."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import astuple

from cogdraw.core.errors import UsageError
from cogdraw.study.database import Study, changing
from cogdraw.study.identity import Identity


def _fingerprints(identity: Identity, participant: str | None) -> list[str]:
    """Of its page, wherever that turns up; and of this drawing, in its file or moved with its participant."""
    page = identity.content, identity.page
    return [
        hashlib.sha256(json.dumps(facts).encode()).hexdigest()
        for facts in (page, astuple(identity), (*page, identity.test, participant))
    ]


def was_removed(study: Study, identity: Identity, participant: str | None) -> bool:
    found = study.execute(
        "SELECT 1 FROM removal WHERE fingerprint IN (?, ?, ?)", _fingerprints(identity, participant)
    )
    return found.fetchone() is not None


def _remove(study: Study, condition: str, values: Sequence[object], whole_page: bool) -> int:
    rows = study.execute(
        f"SELECT test, path, page, content, participant, state FROM drawing WHERE {condition}", values
    ).fetchall()
    study.execute(f"DELETE FROM drawing WHERE {condition}", values)
    for *identity, participant, state in rows:
        if state != "error":  # All empty files have one content.
            page, *drawing = _fingerprints(Identity(*identity), participant)
            study.executemany(
                "INSERT OR IGNORE INTO removal VALUES (?)", zip([page] if whole_page else drawing)
            )
    return len(rows)


def remove_drawing(study: Study, number: int) -> None:
    with changing(study):
        if not _remove(study, "id = ?", [number], whole_page=False):
            raise UsageError(f"the study has no drawing {number}")


def remove_participant(study: Study, participant: str) -> int:
    """Their drawings and links, and nobody's pages in files that are theirs alone, such as a cover. Returns how many."""
    files = "SELECT content, path FROM drawing WHERE participant"
    theirs_alone = f"{files} = ?1 EXCEPT {files} != ?1"
    with changing(study):
        links = study.execute("DELETE FROM invitation WHERE participant = ?", [participant]).rowcount
        count = _remove(
            study, f"participant = ?1 OR (content, path) IN ({theirs_alone})", [participant], whole_page=True
        )
    if not count and not links:
        raise UsageError(f"the study has no participant {participant!r}")
    return count
