"""Read drawings from a study, each with its latest score, its ratings and its final scores."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from cogdraw.core.doubt import Doubt
from cogdraw.core.errors import UsageError
from cogdraw.core.result import Cell, cell
from cogdraw.core.scale import Score, Source
from cogdraw.core.test import Test
from cogdraw.registry import declared
from cogdraw.study import reasons
from cogdraw.study.final import Rating, State, finals
from cogdraw.study.items import Item
from cogdraw.study.sql import Study, Values, column, listed

#: What a person must answer before a drawing can count for its visit.
Question = Literal["participant", "owner", "choice"]
QUESTIONS: dict[Question, str] = {
    "participant": "its participant's identifier looks like another's",
    "owner": "the same page came in for two owners",
    "choice": "its visit has another drawing of this test",
}
#: Read at a time, so that a long export never keeps a writer waiting.
_CHUNK = 500


@dataclass(frozen=True)
class Drawing:
    id: int
    item: Item
    #: The study's number for its page. `page` is that page's place in its file.
    page_id: int
    file: str
    page: int
    content: str
    bundle: str
    participant: str | None
    visit: str | None
    visit_date: str | None
    instance: int | None
    added_at: str
    #: The drawing that counts in its place: that of a later scan, or the one that a person chose.
    replaced_by: int | None
    state: State
    question: Question | None
    #: Where a person said that it is: left, top, right and bottom, as shares of the page.
    box: tuple[float, ...] | None
    #: The scales on which a person had scored the scan that it replaces otherwise.
    held: tuple[str, ...]
    #: The latest machine score: its result's fields and its reasons.
    fields: dict[str, Any]
    scores: tuple[Score, ...]
    doubts: tuple[Doubt, ...]
    scored_at: str
    ratings: tuple[Rating, ...]

    @property
    def test(self) -> str:
        return self.item.test

    @property
    def columns(self) -> dict[str, Cell]:
        found = {name: cell(one) for name, one in self.fields.items()}
        found.update(file=self.file, page=self.page)
        if conditions := declared(self.test).conditions:
            found["condition"] = self.item.condition or conditions[0]
        return found

    @cached_property
    def suggested(self) -> dict[str, Score]:
        """The machine's score on each scale that it reported and that a person rates."""
        fields, found = self.fields, {}
        source: Source = "error" if fields["status"] == "error" else "machine"
        for scale in declared(self.test).rated:
            if (name := scale.vouched_by or scale.column) not in fields:
                continue
            points = fields[name]
            if scale.vouched_by:
                points = 1 if points else None
            doubtful = scale.column in (*fields["doubtful"], *self.held)
            found[scale.column] = Score(scale, points, source=source, doubtful=doubtful)
        return found

    @cached_property
    def finals(self) -> dict[str, Score]:
        return finals(declared(self.test), self.suggested, self.ratings)

    @property
    def final_points(self) -> dict[str, int | None]:
        return {name: score.points for name, score in self.finals.items()}

    @property
    def standing_ratings(self) -> list[Rating]:
        return [rating for rating in self.ratings if rating.withdrawn_at is None]

    @property
    def drawn(self) -> bool:
        """Whether there is a drawing here at all, and not a cover or a blank page. A person's word outweighs the machine's."""
        said = [score for score in self.finals.values() if score.source in ("human", "settled", "disputed")]
        if said:
            return any(score.points is not None or score.source == "disputed" for score in said)
        recognised = all(doubt.code != "unrecognised" for doubt in self.doubts)
        return recognised and any(score.points is not None for score in self.suggested.values())

    @property
    def upheld(self) -> bool:
        """Whether its measures are data: the machine was sure, or a person agreed with what it saw."""
        found, suggested = self.finals, self.suggested
        settled = all(found[name].source in ("machine", "human", "settled") for name in suggested)
        agreed = all(found[name].points == score.points for name, score in suggested.items())
        return settled and agreed and any(score.points is not None for score in suggested.values())


def _rating(row: sqlite3.Row, test: Test) -> Rating:
    given = json.loads(row["scores"]).items()
    return Rating(
        row["id"],
        row["rater"],
        row["rated_at"],
        {name: Score(test.scale(name), points, source="human") for name, points in given},
        row["note"],
        bool(row["blind"]),
        tuple(row["settles"].split()),
        row["withdrawn_at"],
    )


def _question(row: sqlite3.Row) -> Question | None:
    if row["resembles"]:
        return "participant"
    if row["contested"]:
        return "owner"
    return "choice" if row["rivalled"] else None


def _drawing(row: sqlite3.Row, ratings: Sequence[sqlite3.Row]) -> Drawing:
    test = declared(row["test"])
    scores, doubts = reasons.decoded(row["reasons"], test)
    return Drawing(
        id=row["id"],
        item=Item(row["test"], row["condition"]),
        page_id=row["page"],
        file=row["file"],
        page=row["number"],
        content=row["content"],
        bundle=row["bundle"],
        participant=row["participant"],
        visit=row["visit"],
        visit_date=row["date"],
        instance=row["instance"],
        added_at=row["added_at"],
        replaced_by=row["replaced_by"],
        state=row["state"],
        question=_question(row),
        box=row["box"] and tuple(json.loads(row["box"])),
        held=tuple(row["held"].split()),
        fields=reasons.decoded_fields(row["columns"]),
        scores=scores,
        doubts=doubts,
        scored_at=row["scored_at"],
        ratings=tuple(_rating(rating, test) for rating in ratings),
    )


def drawings_where(study: Study, condition: str, values: Values = ()) -> list[Drawing]:
    """`condition` is SQL of cogdraw's own, over drawing `d`, page `p`, visit `v` and participant `w`.

    Whatever a user gave goes in `values`.
    """
    rows = study.execute(
        "SELECT d.*, p.file, p.number, p.content, p.bundle, p.contested, coalesce(v.name, p.unowned_visit) AS visit, "
        "v.date, w.name AS participant, w.resembles, s.columns, s.reasons, s.scored_at "
        "FROM drawing d JOIN page p ON p.id = d.page "
        "JOIN score s ON s.id = (SELECT max(id) FROM score WHERE drawing = d.id) "
        f"LEFT JOIN visit v ON v.id = p.visit LEFT JOIN participant w ON w.id = v.participant WHERE {condition}",
        values,
    ).fetchall()
    ratings = defaultdict(list)
    for rating in study.execute(
        f"SELECT * FROM rating WHERE drawing IN {listed(r['id'] for r in rows)} ORDER BY id"
    ):
        ratings[rating["drawing"]].append(rating)
    return [_drawing(row, ratings[row["id"]]) for row in rows]


def numbered(study: Study, numbers: Sequence[int]) -> list[Drawing]:
    """Those that exist, in the order given."""
    found = {one.id: one for one in drawings_where(study, f"d.id IN {listed(numbers)}")}
    return [found[number] for number in numbers if number in found]


def drawing(study: Study, number: int) -> Drawing | None:
    return next(iter(numbered(study, [number])), None)


def existing(study: Study, number: int) -> Drawing:
    found = drawing(study, number)
    if found is None:
        raise UsageError(f"the study has no drawing {number}")
    return found


def on_page(study: Study, page: int) -> list[Drawing]:
    return drawings_where(study, "d.page = ? ORDER BY d.id", [page])


def of_participant(study: Study, name: str) -> list[Drawing]:
    visits = "SELECT visit.id FROM visit JOIN participant ON participant.id = participant WHERE participant.name = ?"
    return drawings_where(study, f"p.visit IN ({visits}) ORDER BY +d.id", [name])


def every_drawing(study: Study, test: str | None = None) -> Iterator[Drawing]:
    """In the order in which they were added."""
    last = 0
    while some := drawings_where(
        study, "d.id > ? AND +d.test = coalesce(?, d.test) ORDER BY d.id LIMIT ?", [last, test, _CHUNK]
    ):
        yield from some
        last = some[-1].id


def tests_in(study: Study) -> list[str]:
    return column(study, "SELECT DISTINCT test FROM drawing ORDER BY test")


def items_in(study: Study) -> list[Item]:
    """Those of which the study has a drawing, or a page that may be one. A page that was dismissed is neither."""
    rows = study.execute(
        "SELECT * FROM (SELECT DISTINCT test, condition FROM drawing) item WHERE EXISTS (SELECT 1 FROM drawing d "
        "WHERE d.test = item.test AND d.condition = item.condition AND (drawn OR +state IN ('review', 'error')))"
    )
    return sorted((Item(*row) for row in rows), key=lambda item: item.place)


def counts(study: Study) -> dict[str, int]:
    return dict(study.execute("SELECT state, count(*) FROM drawing GROUP BY state").fetchall())


def picture(study: Study, number: int, kind: Literal["plain", "evidence"]) -> bytes | None:
    """As JPEG."""
    row = study.execute("SELECT plain, evidence FROM picture WHERE drawing = ?", [number]).fetchone()
    return None if row is None else bytes(row[kind])


def pictures_of(study: Study, number: int) -> list[str]:
    """Which kinds of picture the drawing has."""
    cropped, whole = study.execute(
        "SELECT EXISTS (SELECT 1 FROM picture WHERE drawing = ?1), "
        "EXISTS (SELECT 1 FROM sheet JOIN drawing USING (page) WHERE id = ?1 AND kind LIKE 'image/%')",
        [number],
    ).fetchone()
    return [*(["evidence", "plain"] if cropped else []), *(["page"] if whole else [])]
