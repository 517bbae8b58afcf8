"""From the results of a file's pages to its one row."""

import math
from collections.abc import Sequence
from dataclasses import replace

from cogdraw.batch.accounting import NOWHERE
from cogdraw.core.doubt import Doubt
from cogdraw.core.reporting import wholly_doubted
from cogdraw.core.result import Result, Status
from cogdraw.packet.items import ITEMS, MOCA_SHEET, Item
from cogdraw.packet.result import PacketResult
from cogdraw.trail.declaration import TRAIL

_NOT_ON_THE_SHEET = Doubt(
    "not-on-sheet",
    "it was not found, though the MoCA's other drawings were. It may have been refused, or be past recognising",
    size=1.0,
)


def _chosen(rows: Sequence[Result]) -> Result:
    """The drawing that stands for an item. What only might be the test does not count beside one that is."""
    rivals = [row for row in rows if row.recognised] or rows
    best = max(rivals, key=lambda row: (row.measured, row.confidence or 0))
    if len(rivals) == 1 or not best.recognised:
        return best
    numbers = list(dict.fromkeys(str(row.page) for row in rivals))
    where = f"page {numbers[0]}" if len(numbers) == 1 else f"pages {', '.join(numbers)}"
    return wholly_doubted(best, Doubt("rivals", "this test was drawn more than once, on {what}", where))


def _gap_in_the_sheet(drawings: dict[Item, Result], rows: Sequence[Result]) -> dict[Item, Result]:
    """Only the MoCA has the trail. Beside it and one more of its drawings, the third was asked for too."""
    found = {item for item in MOCA_SHEET if item in drawings and drawings[item].recognised}
    if Item(TRAIL) not in found or len(found) != len(MOCA_SHEET) - 1:
        return {}
    (lacking,) = set(MOCA_SHEET) - found
    looked_for = [row for row in rows if row.status == "absent" and Item.of(row) == lacking]
    if lacking in drawings or not looked_for:
        return {}
    on_the_sheet = min(looked_for, key=lambda row: abs(row.page - drawings[Item(TRAIL)].page))
    return {lacking: wholly_doubted(replace(on_the_sheet, message=""), _NOT_ON_THE_SHEET)}


def _message(drawings: dict[Item, Result], unread: Sequence[Result]) -> str:
    said = [f"Page {row.page} could not be read: {row.message}" for row in unread]
    for item, row in drawings.items():
        if row.message and not any(doubt.code == NOWHERE.code for doubt in row.doubts):
            said.append(f"{item.title}: {row.message}")
    if not said and not any(row.recognised for row in drawings.values()):
        return "Check: none of the tests was found. They may not have been given, or may be scrawls"
    return ". ".join(said)


def packet_row(rows: Sequence[Result], empty: PacketResult) -> PacketResult:
    """`rows` are those of every test on every page, and `empty` is the run's row with nothing in it."""
    first, unread = rows[0], [row for row in rows if row.status == "error"]
    row = replace(empty, file=first.file, page=first.page, participant=first.participant, visit=first.visit)
    if len(unread) == len(rows):
        return replace(row, status="error", message=first.message)
    by_item: dict[Item, list[Result]] = {}
    for one in rows:
        if one.status in ("ok", "review"):
            by_item.setdefault(Item.of(one), []).append(one)
    chosen = {item: _chosen(rivals) for item, rivals in by_item.items()}
    chosen |= _gap_in_the_sheet(chosen, rows)
    drawings = {item: chosen[item] for item in ITEMS if item in chosen}

    doubtful = {item.column(column) for item, drawing in drawings.items() for column in drawing.doubtful}
    found = {item: drawing for item, drawing in drawings.items() if drawing.recognised}
    confidence = math.prod(drawing.confidence or 0 for drawing in drawings.values())
    if unread or not found:
        # Whatever was not found may be on a page that could not be read, or be past recognising.
        lacking = (item for item in ITEMS if item not in found and item.condition is None)
        doubtful |= {item.column(scale.column) for item in lacking for scale in item.test.scales}
    reported = [scale for scale in row.scales if scale.column not in row.unreported]
    in_order = tuple(scale.column for scale in reported if doubtful.intersection(scale.columns))
    status: Status = "review" if in_order or unread else "ok"
    return replace(
        row,
        status=status,
        message=_message(drawings, unread),
        doubtful=in_order,
        confidence=0.0 if unread or not found else round(float(confidence), 3),
        every_score=tuple(
            replace(score, scale=item.scale(score.scale))
            for item, drawing in drawings.items()
            for score in drawing.every_score
        ),
        doubts=tuple(doubt for drawing in drawings.values() for doubt in drawing.doubts),
        tests_found=tuple(item.name for item in found),
        pages_found=tuple(drawing.page for drawing in found.values()),
        drawings={item.title: drawing for item, drawing in drawings.items()},
    )
