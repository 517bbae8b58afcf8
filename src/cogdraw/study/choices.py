"""Which of a visit's drawings counts for an item: that of the later scan, or the one that a person chose."""

from collections.abc import Sequence

from cogdraw.core.errors import UsageError
from cogdraw.study import drawings, states
from cogdraw.study.drawings import Drawing
from cogdraw.study.items import Item
from cogdraw.study.sql import Study, changing, column, listed


def replace(study: Study, old: Sequence[int], new: int) -> None:
    """Within `changing`. What these had replaced is now replaced by the new one too."""
    among = listed(old)
    study.execute(
        f"UPDATE drawing SET replaced_by = ?, chosen = 0 WHERE id IN {among} OR replaced_by IN {among}", [new]
    )
    study.execute("UPDATE drawing SET replaced_by = NULL WHERE id = ?", [new])
    states.refresh(study, [*old, new])


def _rated_otherwise(old: Drawing, new: Drawing) -> list[str]:
    rated = {
        name: s.points
        for name, s in old.finals.items()
        if s.source in ("human", "settled") and s.points is not None
    }
    return [name for name, score in new.suggested.items() if rated.get(name, score.points) != score.points]


def replace_scans(study: Study, number: int, earlier_pages: Sequence[int]) -> bool:
    """Within `changing`. The drawing replaces those of its item on these pages. Returns whether there were any.

    Where a person had scored one of them otherwise, it waits for a person too: no machine overrules a rating.
    """
    new = drawings.existing(study, number)
    found = drawings.drawings_where(study, f"d.page IN {listed(earlier_pages)} AND +d.replaced_by IS NULL")
    old = [one for one in found if one.item == new.item]
    if not old or new.fields["status"] == "error":
        return False
    held = {
        name
        for one in old
        for name in (*_rated_otherwise(one, new), *(() if one.standing_ratings else one.held))
    }
    study.execute("UPDATE drawing SET held = ? WHERE id = ?", [" ".join(sorted(held)), number])
    replace(study, [one.id for one in old], number)
    return True


def rivals_of(study: Study, drawing: Drawing) -> list[Drawing]:
    """The drawings that count for its item at its visit, itself among them if it does."""
    pages = listed(states.occasion_of(study, drawing.page_id))
    found = drawings.drawings_where(
        study, f"d.page IN {pages} AND +d.replaced_by IS NULL AND d.drawn ORDER BY +d.id"
    )
    return [one for one in found if one.item == drawing.item]


def choose(study: Study, number: int, keep_all: bool = False) -> None:
    """This one counts for its item, and the others stay on record as replaced. Or they all count, as repeated trials."""
    with changing(study):
        chosen = drawings.existing(study, number)
        if chosen.state == "error":
            raise UsageError("this file could not be read, so it cannot be the one that counts")
        rivals = [one.id for one in rivals_of(study, chosen) if one.id != number]
        if not keep_all:
            replace(study, [*rivals, *filter(None, [chosen.replaced_by])], number)
        study.execute(
            f"UPDATE drawing SET chosen = 1 WHERE id IN {listed([number, *rivals])} AND replaced_by IS NULL"
        )
        states.refresh(study, [number])


def set_condition(study: Study, number: int, condition: str | None) -> None:
    """Say that a drawing is of another of its test's conditions, such as the copy."""
    with changing(study):
        drawing = drawings.existing(study, number)
        item = Item.of(drawing.test, condition)
        if item == drawing.item:
            return
        parted = [number, *column(study, "SELECT id FROM drawing WHERE replaced_by = ?", [number])]
        study.execute(f"UPDATE drawing SET replaced_by = NULL, chosen = 0 WHERE id IN {listed(parted)}")
        study.execute("UPDATE drawing SET condition = ? WHERE id = ?", [item.condition, number])
        states.refresh(study, parted)
