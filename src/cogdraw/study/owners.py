"""Whose a page is, and from which visit. A page has one owner, however many drawings it holds."""

from cogdraw.core.errors import UsageError
from cogdraw.study import names, states
from cogdraw.study.chronology import same_visit
from cogdraw.study.names import Owner
from cogdraw.study.sql import Study, changing, column, insert, listed, value


def known_name(study: Study, name: str) -> str | None:
    """The participant who is called that, or for whom a person said that it stands."""
    found: str | None = value(
        study,
        "SELECT name FROM participant WHERE name = ?1 OR id = (SELECT participant FROM alias WHERE name = ?1)",
        [name],
    )
    return found


def lookalike(study: Study, name: str) -> str | None:
    """For a name that the study does not have, a participant's that it may be a slip for."""
    if known_name(study, name) is not None:
        return None
    found: str | None = value(
        study, "SELECT name FROM participant WHERE folded = ? ORDER BY id", [names.folded(name)]
    )
    return found


def withdrawal_of(name: str) -> str:
    """What stays of a withdrawn participant's name."""
    return names.fingerprint("participant", names.folded(name))


def is_withdrawn(study: Study, name: str | None) -> bool:
    if name is None or known_name(study, name) is not None:
        return False
    return bool(value(study, "SELECT 1 FROM removal WHERE fingerprint = ?", [withdrawal_of(name)]))


def refuse_withdrawn(study: Study, name: str | None) -> None:
    if is_withdrawn(study, name):
        raise UsageError(
            f"participant {name} was withdrawn from the study. If that was a mistake, "
            "readmit them with: cogdraw remove STUDY --readmit and their identifier"
        )


def _number(study: Study, name: str | None) -> int | None:
    found: int | None = value(study, "SELECT id FROM participant WHERE name = ?", [name])
    return found


def visit_for(study: Study, owner: Owner) -> int | None:
    """The visit's number, if the study has it."""
    participant = _number(study, owner.participant and known_name(study, owner.participant))
    # The very same name comes first, since version 0.1.0 kept every spelling apart.
    visits = study.execute(
        "SELECT id, name FROM visit WHERE participant = ? ORDER BY name IS NOT ?", [participant, owner.visit]
    )
    for number, name in visits.fetchall():
        if name == owner.visit or (name and owner.visit and same_visit(name, owner.visit)):
            return int(number)
    return None


def enrolled(study: Study, owner: Owner) -> int | None:
    """Within `changing`. The visit's number. It and its participant are added if they are new."""
    if owner.participant is None:
        return None
    refuse_withdrawn(study, owner.participant)
    visit = visit_for(study, owner)
    if visit is None:
        participant = _number(study, known_name(study, owner.participant)) or insert(
            study,
            "participant",
            name=owner.participant,
            folded=names.folded(owner.participant),
            resembles=_number(study, lookalike(study, owner.participant)),
        )
        visit = insert(study, "visit", participant=participant, name=owner.visit)
    if owner.date is not None:
        study.execute("UPDATE visit SET date = ? WHERE id = ?", [owner.date, visit])
    return visit


def owner_of(study: Study, page: int) -> Owner:
    row = study.execute("SELECT participant_name, visit_name FROM owned_page WHERE id = ?", [page]).fetchone()
    if row is None:
        raise UsageError(f"the study has no page {page}")
    return Owner(*row)


def conflict(study: Study, one: Owner, other: Owner) -> bool:
    """Whether both cannot be true. What is not known conflicts with nothing."""
    people = {known_name(study, name) or name for name in (one.participant, other.participant) if name}
    return len(people) > 1 or bool(one.visit and other.visit and not same_visit(one.visit, other.visit))


def give_instances(study: Study, page: int) -> None:
    """Within `changing`. Each of its drawings that lacks one gets a REDCap instance that was never given before."""
    participant = owner_of(study, page).participant
    if participant is None:
        return
    lacking = study.execute(
        "SELECT id, test FROM drawing WHERE page = ? AND instance IS NULL ORDER BY id", [page]
    )
    for number, test in lacking.fetchall():
        key = [names.of_record(participant), test]
        last = value(study, "SELECT last FROM instance WHERE record = ? AND test = ?", key) or 0
        study.execute("INSERT OR REPLACE INTO instance VALUES (?, ?, ?)", [*key, last + 1])
        study.execute("UPDATE drawing SET instance = ? WHERE id = ?", [last + 1, number])


def prune(study: Study, visit: int | None) -> None:
    """Within `changing`. A visit with nothing left in it goes, and so does a participant with no visit."""
    participant = value(study, "SELECT participant FROM visit WHERE id = ?", [visit])
    study.execute(
        "DELETE FROM visit WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM page WHERE visit = ?1) "
        "AND NOT EXISTS (SELECT 1 FROM sitting WHERE visit = ?1)",
        [visit],
    )
    study.execute(
        "DELETE FROM participant WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM visit WHERE participant = ?1)",
        [participant],
    )


def _move(study: Study, pages: list[int], visit: int | None) -> None:
    """Pages of one visit. They keep their place among each other, but not among those that stay."""
    before, left = owner_of(study, pages[0]), value(study, "SELECT visit FROM page WHERE id = ?", [pages[0]])
    if left == visit:
        return
    moving, staying = listed(pages), set(states.occasion_of(study, pages[0])) - set(pages)
    ours = f"(SELECT id FROM drawing WHERE page IN {moving})"
    parted = column(
        study,
        f"SELECT id FROM drawing WHERE page IN {moving} AND replaced_by NOT IN {ours} "
        f"UNION SELECT id FROM drawing WHERE replaced_by IN {ours} AND page NOT IN {moving}",
    )
    study.execute(f"UPDATE drawing SET replaced_by = NULL WHERE id IN {listed(parted)}")
    study.execute(f"UPDATE drawing SET chosen = 0 WHERE page IN {moving}")
    study.execute(f"UPDATE page SET visit = ? WHERE id IN {moving}", [visit])
    if owner_of(study, pages[0]).participant != before.participant:
        study.execute(f"UPDATE drawing SET instance = NULL WHERE page IN {moving}")
    for page in pages:
        give_instances(study, page)
        states.refresh_page(study, page)
    states.refresh(study, parted)
    states.mark_rivals(study, staying)
    prune(study, left)


def assign(study: Study, page: int, owner: Owner) -> None:
    """Within `changing`."""
    _move(study, [page], enrolled(study, owner))
    study.execute(
        "UPDATE page SET unowned_visit = ? WHERE id = ?", [None if owner.participant else owner.visit, page]
    )


def assign_by_hand(study: Study, page: int, owner: Owner, whole_file: bool = False) -> None:
    """With `whole_file`, the pages that came with it and have the same owner go too."""
    with changing(study):
        owner_of(study, page)
        together = (
            "SELECT o.id FROM page p JOIN page o ON o.bundle = p.bundle AND o.visit IS p.visit WHERE p.id = ?"
        )
        pages = column(study, together, [page]) if whole_file else [page]
        _move(study, pages, enrolled(study, owner))
        study.execute(
            f"UPDATE page SET by_hand = 1, contested = 0, unowned_visit = ? WHERE id IN {listed(pages)}",
            [None if owner.participant else owner.visit],
        )


def answer_lookalike(study: Study, name: str, same: bool) -> None:
    """Say whether a participant is the one whose identifier theirs resembles. If so, the two become one."""
    with changing(study):
        row = study.execute(
            "SELECT w.id, other.id, other.name FROM participant w JOIN participant other ON other.id = w.resembles "
            "WHERE w.name = ?",
            [name],
        ).fetchone()
        if row is None:
            return
        participant, other, other_name = row
        if not same:
            if names.of_record(name) == names.of_record(other_name):
                raise UsageError(
                    f"REDCap and spreadsheets take {name} and {other_name} for one person. Give one another identifier"
                )
            study.execute("UPDATE participant SET resembles = NULL WHERE id = ?", [participant])
            return
        for visit, *when in study.execute(
            "SELECT id, name, date FROM visit WHERE participant = ?", [participant]
        ).fetchall():
            target = enrolled(study, Owner(other_name, *when))
            study.execute("UPDATE sitting SET visit = ? WHERE visit = ?", [target, visit])
            if pages := column(study, "SELECT id FROM page WHERE visit = ?", [visit]):
                _move(study, pages, target)
        study.execute("DELETE FROM participant WHERE id = ?", [participant])
        insert(study, "alias", name=name, participant=other)
