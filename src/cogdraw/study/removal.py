"""Take drawings and participants out of a study for good. Their data is overwritten, and only hashes stay."""

from collections.abc import Iterable

from cogdraw.core.errors import UsageError
from cogdraw.core.result import EncodedSheet
from cogdraw.study import drawings, names, origins, owners, states
from cogdraw.study.names import fingerprint
from cogdraw.study.origins import Arrival
from cogdraw.study.sql import Study, changing, column, listed, value


def _any_removed(study: Study, fingerprints: Iterable[str | None]) -> bool:
    return any(value(study, "SELECT 1 FROM removal WHERE fingerprint = ?", [one]) for one in fingerprints)


def _of_place(path: str, number: int | None, said: str | None) -> str:
    """A scanner may use a file's name again, so a place is barred only for as long as nobody else is said to own it."""
    return fingerprint("place", path, number, said and names.folded(said))


def _bar(study: Study, fingerprints: Iterable[str | None], withdrawal: str | None = None) -> None:
    rows = [(one, withdrawal) for one in fingerprints if one]
    study.executemany("INSERT OR IGNORE INTO removal VALUES (?, ?)", rows)


def of_withdrawn(study: Study, arrival: Arrival, sheet: EncodedSheet | None = None) -> bool:
    """Whether a page that the study does not have is a withdrawn participant's, by its name, content or place."""
    said = arrival.said.participant
    places = [_of_place(arrival.path, number, said) for number in (None, arrival.number)]
    return owners.is_withdrawn(study, said) or _any_removed(
        study, [arrival.digest, sheet.pixels if sheet else None, *places]
    )


def keep_out(study: Study, arrival: Arrival) -> None:
    """Within `changing`. A withdrawn participant's new file stays out even of a run that does not say whose it is."""
    said = arrival.said.participant
    if said and owners.is_withdrawn(study, said) and origins.on_disk(arrival.path):
        _bar(study, [_of_place(arrival.path, arrival.number, None)], owners.withdrawal_of(said))


def was_removed(study: Study, arrival: Arrival, test: str, found_as: str) -> bool:
    """Whether a person removed this one drawing. The last two fingerprints are as version 0.1.0 made them."""
    page = arrival.content, arrival.number
    return _any_removed(
        study,
        [
            fingerprint(arrival.digest, test, found_as),
            fingerprint(test, arrival.path, arrival.number, arrival.content),
            fingerprint(*page, test, arrival.said.participant),
        ],
    )


def removed_from(study: Study, page: int, test: str, found_as: str) -> bool:
    """Whether a person removed this drawing from a page that the study still has."""
    if value(
        study, "SELECT 1 FROM drawing WHERE page = ? AND test = ? AND found_as = ?", [page, test, found_as]
    ):
        return False
    digests = column(study, "SELECT digest FROM digest WHERE page = ?", [page])
    return _any_removed(study, [fingerprint(digest, test, found_as) for digest in digests])


def delete_page(study: Study, page: int) -> None:
    """Within `changing`. What its drawings had replaced counts again."""
    visit, others = (
        value(study, "SELECT visit FROM page WHERE id = ?", [page]),
        states.occasion_of(study, page),
    )
    freed = column(
        study, "SELECT id FROM drawing WHERE replaced_by IN (SELECT id FROM drawing WHERE page = ?)", [page]
    )
    study.execute("DELETE FROM page WHERE id = ?", [page])
    states.refresh(study, freed)
    states.mark_rivals(study, others)
    owners.prune(study, visit)


def remove_drawing(study: Study, number: int) -> None:
    """Its page goes too, unless another drawing is on it; and so does its file, if that has no drawing left."""
    with changing(study):
        drawing = drawings.existing(study, number)
        page, found_as = drawing.page_id, value(study, "SELECT found_as FROM drawing WHERE id = ?", [number])
        digests = column(study, "SELECT digest FROM digest WHERE page = ?", [page])
        _bar(study, [fingerprint(digest, drawing.test, found_as) for digest in digests])
        freed = column(study, "SELECT id FROM drawing WHERE replaced_by = ?", [number])
        study.execute("DELETE FROM drawing WHERE id = ?", [number])
        states.refresh(study, freed)
        states.mark_rivals(study, states.occasion_of(study, page))
        bare = (
            "SELECT id FROM page WHERE bundle = ? AND NOT EXISTS (SELECT 1 FROM drawing WHERE page = page.id)"
        )
        pages = column(study, bare, [drawing.bundle])
        whole_file = len(pages) == value(
            study, "SELECT count(*) FROM page WHERE bundle = ?", [drawing.bundle]
        )
        for one in pages:
            if whole_file or one == page:
                delete_page(study, one)


def withdraw_pages(study: Study, pages: list[int], participant: str) -> None:
    """Within `changing`."""
    withdrawal, among = owners.withdrawal_of(participant), listed(pages)
    # A page with nothing drawn on it may be just like someone else's, such as a printed cover.
    drawn = f"SELECT digest FROM digest JOIN drawing USING (page) WHERE page IN {among}"
    _bar(study, column(study, drawn), withdrawal)
    for origin in study.execute(f"SELECT * FROM origin WHERE page IN {among}").fetchall():
        path = origin["path"]
        shared = value(study, f"SELECT 1 FROM origin WHERE path = ? AND page NOT IN {among}", [path])
        if origins.on_disk(path):
            saids = {origin["said_participant"], None}
            _bar(
                study,
                [_of_place(path, origin["number"] if shared else None, said) for said in saids],
                withdrawal,
            )
    study.execute(f"DELETE FROM page WHERE id IN {among}")


def remove_participant(study: Study, name: str) -> int:
    """Their pages and links, and nobody's pages in files that are theirs alone, such as a cover.

    Returns how many drawings that was.
    """
    with changing(study):
        known = owners.known_name(study, name)
        if known is None:
            hint = f". It has {other!r}" if (other := owners.lookalike(study, name)) else ""
            raise UsageError(f"the study has no participant {name!r}{hint}")
        participant = value(study, "SELECT id FROM participant WHERE name = ?", [known])
        theirs = "SELECT p.id, p.bundle FROM page p JOIN visit v ON v.id = p.visit WHERE v.participant = ?1"
        pages = column(
            study,
            f"WITH theirs AS ({theirs}) SELECT id FROM theirs UNION SELECT id FROM page p WHERE +visit IS NULL "
            "AND bundle IN (SELECT bundle FROM theirs) AND NOT EXISTS (SELECT 1 FROM page o JOIN visit v ON v.id = o.visit "
            "WHERE o.bundle = p.bundle AND v.participant != ?1)",
            [participant],
        )
        count = value(study, f"SELECT count(*) FROM drawing WHERE page IN {listed(pages)}")
        withdraw_pages(study, pages, known)
        _bar(study, [owners.withdrawal_of(known)], owners.withdrawal_of(known))
        study.execute("DELETE FROM participant WHERE id = ?", [participant])
    return int(count)


def readmit(study: Study, name: str) -> None:
    """Let a withdrawn participant's files be added again. What was removed is not brought back."""
    with changing(study):
        if not study.execute(
            "DELETE FROM removal WHERE withdrawal = ?", [owners.withdrawal_of(name)]
        ).rowcount:
            raise UsageError(f"no participant {name!r} was withdrawn from the study")
