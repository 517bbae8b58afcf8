"""Where pages come from, and whether one is a page that the study already has."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cogdraw.core.result import EncodedSheet
from cogdraw.study import names, sheets
from cogdraw.study.likeness import same_picture
from cogdraw.study.names import Owner
from cogdraw.study.sql import Study, column, value

#: Gives a file's digest. It should remember them, since it is asked again for each page.
Digests = Callable[[str], str]
#: How many earlier pages a new one is compared with, pixel by pixel.
_MOST_COMPARED = 6


@dataclass(frozen=True)
class Arrival:
    """One page on its way into the study, through any door."""

    #: A file's absolute path, or what stands for one: `upload:...`, or a sitting's key and task.
    path: str
    #: As the user called it.
    file: str
    number: int
    #: The digest of the file.
    content: str
    said: Owner
    #: What it shares with the pages that came with it, if that is not its file.
    bundle: str | None = None
    #: Of its drawings, if the door knows better than the machine.
    condition: str | None = None

    @property
    def digest(self) -> str:
        return names.fingerprint(self.content, self.number)


def on_disk(path: str) -> bool:
    return Path(path).is_absolute()


def known_page(study: Study, arrival: Arrival, sheet: EncodedSheet | None = None) -> int | None:
    """The page that has the very same content, under whatever name."""
    here = "SELECT page FROM origin WHERE path = ? AND number = ? AND content = ?"
    same_file = value(study, here, [arrival.path, arrival.number, arrival.content])
    if same_file is not None and sheets.kind_of(study, same_file) is not None:
        return int(same_file)
    # A file that could not be read is known only by its path, since all empty files have one content.
    query = "SELECT page FROM digest WHERE digest IN (?1, ?2) ORDER BY digest != ?1"
    page: int | None = value(study, query, [arrival.digest, sheet and sheet.pixels]) or same_file
    return page


def saved_again(study: Study, arrival: Arrival, sheet: EncodedSheet, visit: int | None) -> int | None:
    """The page that this is another saving of, among those of its file's name and of its visit."""
    if not sheets.is_picture(sheet):
        return None
    pages = column(
        study,
        "SELECT page FROM (SELECT page, content, 0 AS rank FROM origin WHERE path = :path AND number = :number "
        "UNION ALL SELECT page, content, 1 FROM origin WHERE :drawn AND name = :name AND said_participant IS :who "
        "AND (:who IS NOT NULL OR NOT :on_disk) "
        "UNION ALL SELECT p.id, p.content, 2 FROM page p JOIN visit v ON v.id = p.visit "
        "WHERE :drawn AND v.id = :visit AND v.name IS NOT NULL AND EXISTS (SELECT 1 FROM drawing WHERE page = p.id)) "
        "JOIN sheet USING (page) WHERE content != :content AND kind LIKE 'image/%' "
        "GROUP BY page ORDER BY min(rank), page DESC LIMIT :most",
        {
            "path": arrival.path,
            "number": arrival.number,
            "content": arrival.content,
            "name": names.of_file(arrival.file),
            "who": arrival.said.participant,
            "on_disk": on_disk(arrival.path),
            "drawn": sheet.pixels is not None,
            "visit": visit,
            "most": _MOST_COMPARED,
        },
    )
    if not pages:
        return None
    grey = sheets.grey_of(sheet)
    return next(
        (page for page in pages if same_picture(grey, sheets.grey_of(sheets.stored(study, page)))), None
    )


def of_page(study: Study, page: int) -> list[sqlite3.Row]:
    return study.execute("SELECT * FROM origin WHERE page = ?", [page]).fetchall()


def said_at(origin: sqlite3.Row) -> Owner:
    return Owner(origin["said_participant"], origin["said_visit"])


def still_there(origin: sqlite3.Row, digest_of: Digests) -> bool:
    """An upload cannot be looked for again, so what was said of it stands."""
    return not on_disk(origin["path"]) or digest_of(origin["path"]) == origin["content"]


def note(study: Study, page: int, arrival: Arrival, said: Owner) -> None:
    """Within `changing`. This is what that place holds now."""
    study.execute(
        "UPDATE origin SET present = 0 WHERE path = ? AND number = ? AND page != ?",
        [arrival.path, arrival.number, page],
    )
    study.execute(
        "INSERT OR REPLACE INTO origin VALUES (?, ?, ?, ?, ?, 1, ?, ?)",
        [
            arrival.path,
            arrival.number,
            page,
            names.of_file(arrival.file),
            arrival.content,
            said.participant,
            said.visit,
        ],
    )


def earlier_scans(study: Study, page: int, arrival: Arrival, digest_of: Digests) -> list[int]:
    """The pages of its visit that its file used to hold.

    Within a visit that has a name, a file of the same name is the same file, through either door or from
    another folder, unless both are still there.
    """
    if arrival.bundle is not None:  # What a second tablet hands in is a rival, and no rescan.
        return []
    rows = study.execute(
        "SELECT o.* FROM page p JOIN visit v ON v.id = p.visit JOIN page other ON other.visit = v.id "
        "JOIN origin o ON o.page = other.id WHERE p.id = ?1 AND v.name IS NOT NULL AND +o.name = ?2 "
        "UNION SELECT o.* FROM origin o JOIN page other ON other.id = o.page "
        "WHERE o.path = ?3 AND +other.visit = (SELECT visit FROM page WHERE id = ?1)",
        [page, names.of_file(arrival.file), arrival.path],
    ).fetchall()
    in_this_file = {row["page"] for row in rows if row["content"] == arrival.content}
    return [
        row["page"]
        for row in rows
        if row["page"] not in in_this_file
        and not (on_disk(arrival.path) and on_disk(row["path"]) and still_there(row, digest_of))
    ]
