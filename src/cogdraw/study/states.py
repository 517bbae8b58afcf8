"""Keep up to date what follows from scores, ratings and owners: each drawing's state, and whether it has a rival."""

from collections import defaultdict
from collections.abc import Iterable

from cogdraw.study.drawings import Drawing, numbered, on_page
from cogdraw.study.final import State, state_of
from cogdraw.study.sql import Study, listed, value


def _state(drawing: Drawing) -> State:
    if drawing.replaced_by is not None:
        return "replaced"
    if drawing.fields["status"] == "absent" and not drawing.standing_ratings:
        return "absent"
    return state_of(drawing.finals)


def _confidence(drawing: Drawing) -> float:
    """Version 0.1.0 gave a row none, so there each doubt halves it."""
    stated: float | None = drawing.fields.get("confidence")
    return 0.5 ** len(drawing.doubts) if stated is None else stated


def occasion_of(study: Study, page: int) -> list[int]:
    """The pages of its visit. If that has no name, only those that came with it are taken to be of one day."""
    visit, bundle = study.execute("SELECT visit, bundle FROM page WHERE id = ?", [page]).fetchone()
    if visit is None:
        return [page]
    if value(study, "SELECT name FROM visit WHERE id = ?", [visit]) is None:
        rows = study.execute("SELECT id FROM page WHERE visit = ? AND bundle = ?", [visit, bundle])
    else:
        rows = study.execute("SELECT id FROM page WHERE visit = ?", [visit])
    return [row[0] for row in rows]


def mark_rivals(study: Study, pages: Iterable[int]) -> None:
    """Among the pages of one occasion. Several drawings of one item wait until a person has chosen."""
    among, items = listed(pages), defaultdict(list)
    for row in study.execute(
        f"SELECT id, test, condition, chosen FROM drawing WHERE page IN {among} AND drawn AND replaced_by IS NULL"
    ):
        items[row["test"], row["condition"]].append(row)
    open_items = [rows for rows in items.values() if len(rows) > 1 and not all(row["chosen"] for row in rows)]
    rivals = listed(row["id"] for rows in open_items for row in rows)
    study.execute(
        f"UPDATE drawing SET rivalled = NOT rivalled WHERE page IN {among} AND rivalled != (id IN {rivals})"
    )


def _raters_of_all_its_scales(drawing: Drawing) -> list[str]:
    rated: dict[str, set[str]] = defaultdict(set)
    for rating in drawing.standing_ratings:
        rated[rating.rater.casefold()].update(rating.scores)
    return [rater for rater, scales in rated.items() if scales >= drawing.suggested.keys()]


def _refresh(study: Study, drawings: list[Drawing]) -> None:
    study.executemany(
        "UPDATE drawing SET state = ?, confidence = ?, drawn = ? WHERE id = ?",
        [(_state(one), _confidence(one), one.drawn, one.id) for one in drawings],
    )
    study.execute(f"DELETE FROM rated_whole WHERE drawing IN {listed(one.id for one in drawings)}")
    study.executemany(
        "INSERT INTO rated_whole VALUES (?, ?)",
        [(one.id, rater) for one in drawings for rater in _raters_of_all_its_scales(one)],
    )
    for page in {one.page_id for one in drawings}:
        mark_rivals(study, occasion_of(study, page))


def refresh(study: Study, numbers: Iterable[int]) -> None:
    """Within `changing`, after any change to these drawings."""
    _refresh(study, numbered(study, list(numbers)))


def refresh_page(study: Study, page: int) -> None:
    _refresh(study, on_page(study, page))
