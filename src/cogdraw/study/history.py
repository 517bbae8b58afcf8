"""A participant's visits in their order, and the drawing that counts for each item at each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from cogdraw.core.scale import Scale, Score, Source, total
from cogdraw.registry import totals
from cogdraw.study.chronology import in_order
from cogdraw.study.drawings import Drawing
from cogdraw.study.items import Item
from cogdraw.tables.cells import DateOrder

#: Why an item has no drawing that counts: the visit has none, it may be in a file that could not be read, or a
#: question about it is open.
Lack = Literal["missing", "error", "question"]
SOURCES: dict[Source | Lack, str] = {
    "machine": "Scored by the machine",
    "human": "Rated by a person",
    "settled": "Settled after raters disagreed",
    "unreviewed": "Waiting for review",
    "disputed": "Raters disagree",
    "error": "The file could not be read",
    "missing": "No drawing",
    "question": "Waiting for an answer to a question",
}


@dataclass(frozen=True)
class Occasion:
    """A visit. Drawings whose visit is not known make one for each file, since no date may be invented for them."""

    participant: str
    visit: str | None
    date: date | None
    drawings: tuple[Drawing, ...]

    def of(self, item: Item) -> list[Drawing]:
        """Drawings come before covers and blank pages, and of repeated trials the first comes first.

        A page that was dismissed is given only if the visit has nothing else for the item.
        """
        current = [
            one for one in self.drawings if one.item == item and one.state not in ("replaced", "absent")
        ]
        current.sort(key=lambda one: (not one.drawn, not one.drawn and one.state != "review", one.id))
        return [one for one in current if one.drawn or one.state != "rated" or one is current[0]]

    @property
    def _lack(self) -> Lack:
        return "error" if any(one.state == "error" for one in self.drawings) else "missing"

    def counting(self, item: Item) -> Drawing | Lack:
        first = next(iter(self.of(item)), None)
        if first is None:
            return self._lack
        return first if first.question is None else "question"

    def totals(self) -> dict[Scale, Score | Lack]:
        """On each scale that adds up points from several tests."""
        found = [
            self.counting(item) for item in {one.item for one in self.drawings if not one.item.condition}
        ]
        finals = {
            name: score for one in found if isinstance(one, Drawing) for name, score in one.finals.items()
        }
        lack: Lack = "question" if "question" in found else self._lack
        return {
            scale: total(scale, [finals[part.column] for part in scale.parts])
            if all(part.column in finals for part in scale.parts)
            else lack
            for scale in totals()
        }


@dataclass(frozen=True)
class History:
    occasions: list[Occasion]
    #: Whether the order of the visits that have names is beyond doubt.
    sure: bool


def history_of(drawings: Sequence[Drawing], order: DateOrder | None) -> History:
    """Of one participant's drawings. Those whose visit is not known come last, in the order of adding."""
    named: dict[str, list[Drawing]] = defaultdict(list)
    unnamed: dict[str, list[Drawing]] = defaultdict(list)
    for one in drawings:
        if one.visit is not None:
            named[one.visit].append(one)
        elif one.state != "replaced":
            unnamed[one.bundle].append(one)
    participant = (drawings[0].participant or "") if drawings else ""
    timeline = in_order([(name, some[0].visit_date) for name, some in named.items()], order)
    dated = [
        Occasion(participant, visit.name, visit.date, tuple(named[visit.name])) for visit in timeline.visits
    ]
    return History(
        [*dated, *(Occasion(participant, None, None, tuple(some)) for some in unnamed.values())],
        timeline.sure,
    )
