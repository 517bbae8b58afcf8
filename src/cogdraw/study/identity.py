"""Whether a page is one that the study already has."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from cogdraw.study.database import Study
from cogdraw.study.drawings import Drawing, drawings_where

#: Gives a file's digest. It should remember them, since it is asked again for each page.
Digests = Callable[[str], str]


@dataclass(frozen=True)
class Identity:
    test: str
    path: str
    page: int
    content: str


def find(study: Study, identity: Identity) -> Drawing | None:
    found = drawings_where(study, "test = ? AND path = ? AND page = ? AND content = ?", astuple(identity))
    return next(iter(found), None)


def before_moving(study: Study, identity: Identity, digest_of: Digests) -> Identity:
    """Its identity under an earlier path, if the study has this page under one other path which no longer has it."""
    paths = study.execute(
        "SELECT DISTINCT path FROM drawing WHERE content = ? AND page = ? AND state != 'error' LIMIT 2",
        [identity.content, identity.page],
    ).fetchall()
    earlier = paths[0][0] if len(paths) == 1 else identity.path
    # Uploads and tablets' drawings have names and no paths.
    gone = earlier != identity.path and Path(earlier).is_absolute() and digest_of(earlier) != identity.content
    return replace(identity, path=earlier) if gone else identity


def follow_move(study: Study, identity: Identity, file: str, digest_of: Digests) -> str:
    """Within `changing`. Returns where the file was before. If it has moved, its drawings in every test go with it."""
    earlier = before_moving(study, identity, digest_of)
    if earlier != identity:
        study.execute(
            "UPDATE drawing SET path = ?, file = ? WHERE content = ? AND page = ? AND path = ?",
            [identity.path, file, identity.content, identity.page, earlier.path],
        )
    return earlier.path


def note_current(study: Study, number: int) -> None:
    """Within `changing`. This drawing is what its file now holds, so it replaces that file's others of the same visit."""
    study.execute(
        "UPDATE drawing SET replaced_by = nullif(d.id, drawing.id) FROM drawing d WHERE d.id = ? AND d.state != 'error' "
        "AND (drawing.test, drawing.path, drawing.page) = (d.test, d.path, d.page) "
        "AND +drawing.participant = d.participant AND drawing.visit IS d.visit",
        [number],
    )
