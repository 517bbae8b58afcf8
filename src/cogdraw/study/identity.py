"""Whether a page is one that the study already has."""

from dataclasses import astuple, dataclass, replace
from pathlib import Path

from cogdraw.study.database import Study
from cogdraw.study.drawings import Drawing, drawings_where


@dataclass(frozen=True)
class Identity:
    test: str
    path: str
    page: int
    content: str


def find(study: Study, identity: Identity) -> Drawing | None:
    found = drawings_where(study, "test = ? AND path = ? AND page = ? AND content = ?", astuple(identity))
    return next(iter(found), None)


def before_moving(study: Study, identity: Identity) -> Identity:
    """Its identity under an earlier path, if the study has this page under one other path and that file is gone."""
    paths = study.execute(
        "SELECT DISTINCT path FROM drawing WHERE content = ? AND page = ? AND state != 'error' LIMIT 2",
        [identity.content, identity.page],
    ).fetchall()
    # Uploads and tablets' drawings have names and no paths.
    gone = len(paths) == 1 and Path(paths[0][0]).is_absolute() and not Path(paths[0][0]).exists()
    return replace(identity, path=paths[0][0]) if gone else identity


def follow_move(study: Study, identity: Identity, file: str) -> bool:
    """Within `changing`. Whether the file had moved, in which case its drawings in every test go with it."""
    earlier = before_moving(study, identity)
    if earlier != identity:
        study.execute(
            "UPDATE drawing SET path = ?, file = ? WHERE content = ? AND page = ? AND path = ?",
            [identity.path, file, identity.content, identity.page, earlier.path],
        )
    return earlier != identity
