"""Read drawings from a study, each with its latest score, its ratings and its final scores."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from cogdraw.core.doubt import Doubt
from cogdraw.core.result import Cell, cell
from cogdraw.core.scale import Score, Source
from cogdraw.registry import declared
from cogdraw.study import reasons
from cogdraw.study.database import Study
from cogdraw.study.final import Rating, State, finals

Scope = Literal["review", "disputed", "all"]
#: Read at a time, so that a long export never keeps a writer waiting.
_CHUNK = 500


@dataclass(frozen=True)
class Drawing:
    id: int
    test: str
    file: str
    page: int
    content: str
    participant: str | None
    visit: str | None
    instance: int | None
    added_at: str
    #: The drawing from a later scan of the same file, for the same visit.
    replaced_by: int | None
    state: State
    #: The latest machine score: its result's fields, its reasons, and the options that it was made with.
    fields: dict[str, Any]
    scores: tuple[Score, ...]
    doubts: tuple[Doubt, ...]
    settings: str
    scored_at: str
    ratings: tuple[Rating, ...]

    @property
    def columns(self) -> dict[str, Cell]:
        return {name: cell(value) for name, value in self.fields.items()} | {
            "file": self.file,
            "page": self.page,
        }

    @property
    def suggested(self) -> dict[str, Score]:
        """The machine's score on each scale that it reported and that a person rates."""
        fields, found = self.fields, {}
        for scale in declared(self.test).rated:
            if (column := scale.vouched_by or scale.column) not in fields:
                continue
            points = fields[column]
            if scale.vouched_by:
                points = 1 if points else None
            # Version 0.1.0 doubted every scale or none.
            doubtful = (
                scale.column in fields["doubtful"] if "doubtful" in fields else fields["status"] == "review"
            )
            source: Source = "error" if fields["status"] == "error" else "machine"
            found[scale.column] = Score(scale, points, source=source, doubtful=doubtful)
        return found

    @property
    def finals(self) -> dict[str, Score]:
        return finals(declared(self.test), self.suggested, self.ratings)

    @property
    def upheld(self) -> bool:
        """Whether its measures are data: the machine was sure, or a person agreed with what it saw."""
        found, suggested = self.finals, self.suggested
        settled = all(found[column].source in ("machine", "human", "settled") for column in suggested)
        agreed = all(found[column].points == score.points for column, score in suggested.items())
        return settled and agreed and any(score.points is not None for score in suggested.values())


def drawings_where(study: Study, condition: str, values: Sequence[object] = ()) -> list[Drawing]:
    """`condition` is SQL of cogdraw's own over `drawing d`. Whatever a user gave goes in `values`."""
    rows = study.execute(
        "SELECT d.*, s.columns, s.reasons, s.settings, s.scored_at FROM drawing d "
        f"JOIN score s ON s.id = (SELECT max(id) FROM score WHERE drawing = d.id) WHERE {condition}",
        values,
    ).fetchall()
    ratings, tests = defaultdict(list), {row["id"]: declared(row["test"]) for row in rows}
    for r in study.execute(
        "SELECT * FROM rating LEFT JOIN withdrawal ON rating = id WHERE drawing IN (SELECT value FROM json_each(?)) ORDER BY id",
        [json.dumps([row["id"] for row in rows])],
    ):
        flags = bool(r["blind"]), bool(r["settles"])
        ratings[r["drawing"]].append(
            Rating(
                r["id"],
                r["rater"],
                r["rated_at"],
                {
                    name: Score(tests[r["drawing"]].scale(name), points, source="human")
                    for name, points in json.loads(r["scores"]).items()
                },
                r["note"],
                *flags,
                r["withdrawn_at"],
            )
        )
    plain = (
        "id",
        "test",
        "file",
        "page",
        "content",
        "participant",
        "visit",
        "instance",
        "added_at",
        "state",
        "settings",
        "scored_at",
    )
    found = []
    for row in rows:
        scores, doubts = reasons.decoded(row["reasons"], tests[row["id"]])
        found.append(
            Drawing(
                **{name: row[name] for name in plain},
                replaced_by=dict(row).get("replaced_by"),  # Schema 1 lacks it.
                fields={
                    name: tuple(v) if isinstance(v, list) else v
                    for name, v in json.loads(row["columns"]).items()
                },
                scores=scores,
                doubts=doubts,
                ratings=tuple(ratings[row["id"]]),
            )
        )
    return found


def drawing(study: Study, number: int) -> Drawing | None:
    return next(iter(drawings_where(study, "d.id = ?", [number])), None)


def every_drawing(study: Study, test: str | None = None) -> Iterator[Drawing]:
    """In the order in which they were added."""
    last = 0
    while some := drawings_where(
        study, "d.id > ? AND +d.test = coalesce(?, d.test) ORDER BY d.id LIMIT ?", [last, test, _CHUNK]
    ):
        yield from some
        last = some[-1].id


def tests_in(study: Study) -> list[str]:
    return [row[0] for row in study.execute("SELECT DISTINCT test FROM drawing ORDER BY test")]


def counts(study: Study) -> dict[str, int]:
    return dict(study.execute("SELECT state, count(*) FROM drawing GROUP BY state").fetchall())


def next_to_rate(study: Study, scope: Scope, rater: str, skipped: Sequence[int]) -> Drawing | None:
    """The most doubtful drawing in the scope. `all` is every one that this rater has not rated, as a second rater needs."""
    conditions = {
        "review": "state = 'review'",
        "disputed": "state = 'disputed'",
        "all": "state != 'error' AND NOT EXISTS (SELECT 1 FROM rating r WHERE drawing = d.id AND rater = :rater "
        "AND NOT EXISTS (SELECT 1 FROM withdrawal WHERE rating = r.id))",
    }
    row = study.execute(
        f"SELECT id FROM drawing d WHERE {conditions[scope]} AND id NOT IN (SELECT value FROM json_each(:skipped)) "
        "ORDER BY doubts DESC, id LIMIT 1",
        {"rater": rater, "skipped": json.dumps(skipped)},
    ).fetchone()
    return None if row is None else drawing(study, row["id"])


def participants(study: Study, containing: str, limit: int) -> list[tuple[str, int, int]]:
    """Each with their number of drawings, and how many of those wait for a person."""
    rows = study.execute(
        "SELECT participant, count(*), sum(state IN ('review', 'disputed')) FROM drawing "
        "WHERE instr(lower(participant), lower(?)) GROUP BY participant ORDER BY participant LIMIT ?",
        [containing, limit],
    )
    return [tuple(row) for row in rows]


def picture(
    study: Study, number: int, kind: Literal["plain", "evidence", "page"]
) -> tuple[bytes, str] | None:
    """With its media type. All were encoded by cogdraw, so none has metadata."""
    queries = {
        "plain": "SELECT plain, 'image/jpeg' FROM picture WHERE drawing = ?",
        "evidence": "SELECT evidence, 'image/jpeg' FROM picture WHERE drawing = ?",
        "page": "SELECT data, kind FROM sheet WHERE drawing = ? AND kind LIKE 'image/%'",
    }
    row = study.execute(queries[kind], [number]).fetchone()
    return None if row is None else (row[0], row[1])


def pictures_of(study: Study, number: int) -> list[str]:
    """Which kinds of picture the drawing has."""
    cropped, whole = study.execute(
        "SELECT EXISTS (SELECT 1 FROM picture WHERE drawing = ?1), EXISTS (SELECT 1 FROM sheet WHERE drawing = ?1 AND kind LIKE 'image/%')",
        [number],
    ).fetchone()
    return ["evidence", "plain"] * cropped + ["page"] * whole
