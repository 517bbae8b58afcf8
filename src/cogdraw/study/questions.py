"""What a study cannot decide for itself. Until a person answers, the drawings count for no visit."""

from dataclasses import dataclass

from cogdraw.study import choices, drawings, origins, owners
from cogdraw.study.drawings import Drawing
from cogdraw.study.names import Owner
from cogdraw.study.sql import Study, column, value


@dataclass(frozen=True)
class Lookalike:
    """Is this participant the other one?"""

    participant: str
    resembles: str


@dataclass(frozen=True)
class Contest:
    """Whose is this page?"""

    page: int
    #: Each owner that was named, with the name of the file that named it.
    claims: dict[Owner, str]


#: Without a drawing, a page changes no score, whoever's it is.
_CONTESTED = "FROM page WHERE contested AND EXISTS (SELECT 1 FROM drawing WHERE page = page.id)"


def lookalikes(study: Study, limit: int = -1) -> list[Lookalike]:
    rows = study.execute(
        "SELECT w.name, other.name FROM participant w CROSS JOIN participant other ON other.id = w.resembles "
        "WHERE w.resembles IS NOT NULL LIMIT ?",
        [limit],
    )
    return [Lookalike(*row) for row in rows]


def contests(study: Study, limit: int) -> list[Contest]:
    found = []
    for page, file in study.execute(f"SELECT id, file {_CONTESTED} LIMIT ?", [limit]).fetchall():
        claims = {owners.owner_of(study, page): file}
        for origin in origins.of_page(study, page):
            if origin["said_participant"]:
                name = origin["path"] if origins.on_disk(origin["path"]) else origin["name"]
                claims.setdefault(origins.said_at(origin), name)
        found.append(Contest(page, claims))
    return found


def choices_to_make(study: Study, limit: int) -> list[list[Drawing]]:
    """Each is the drawings that one visit has of one item."""
    found: list[list[Drawing]] = []
    seen: set[int] = set()
    for number in column(study, "SELECT id FROM drawing WHERE rivalled"):
        if number not in seen and len(found) < limit:
            found.append(choices.rivals_of(study, drawings.existing(study, number)))
            seen.update(one.id for one in found[-1])
    return found


def counts(study: Study) -> dict[drawings.Question, int]:
    return {
        "participant": value(study, "SELECT count(*) FROM participant WHERE resembles IS NOT NULL"),
        "owner": value(study, f"SELECT count(*) {_CONTESTED}"),
        "choice": value(
            study,
            "SELECT count(*) FROM (SELECT DISTINCT +test, +condition, p.visit, iif(v.name IS NULL, p.bundle, '') "
            "FROM drawing d CROSS JOIN page p ON p.id = d.page LEFT JOIN visit v ON v.id = p.visit WHERE rivalled)",
        ),
    }


def summary(study: Study) -> list[str]:
    """A sentence for each kind that is open, with an example."""
    number, said = counts(study), []
    for one in lookalikes(study, 1):
        example = f"{one.participant} beside {one.resembles}"
        said.append(
            f"Identifiers that look like another participant's: {number['participant']:,}, such as {example}"
        )
    for contest in contests(study, 1):
        example = " and ".join(contest.claims.values())
        said.append(
            f"Identical pages under different participants or visits: {number['owner']:,}, such as {example}"
        )
    for rivals in choices_to_make(study, 1):
        example = " and ".join(f"{one.file} (page {one.page})" for one in rivals[:2])
        said.append(f"Visits with several drawings of one test: {number['choice']:,}, such as {example}")
    if said:
        said.append(
            "These count for no visit until you correct the files, or answer under Questions in `cogdraw serve`."
        )
    return said
