"""`score packet`: every picture test from one survey of each page, and one row for each file."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from cogdraw import registry
from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.page import Page
from cogdraw.core.reporting import Reporting
from cogdraw.core.result import Result
from cogdraw.core.scorer import Layout, Say
from cogdraw.core.sheet import Sheet
from cogdraw.drawing.scorer import DrawingScorer
from cogdraw.packet.declaration import PACKET
from cogdraw.packet.items import ITEMS, TESTS
from cogdraw.packet.result import PacketResult
from cogdraw.packet.row import packet_row
from cogdraw.page.survey import survey

#: The summary names this many of the files that lack a test.
_MOST_NAMED = 20


def _by_visit(results: Iterable[Result]) -> Iterator[list[Result]]:
    for _, of_file in groupby(results, key=lambda row: row.file):
        visits: dict[tuple[str | None, str | None], list[Result]] = {}
        for row in of_file:
            visits.setdefault((row.participant, row.visit), []).append(row)
        # A table may give a file's drawings to visits, and leave out its pages of questions.
        if len(visits) > 1 and all(row.status == "absent" for row in visits.get((None, None), ())):
            visits.pop((None, None), None)
        yield from visits.values()


@dataclass(frozen=True)
class PacketScorer:
    """Its `results` are those of each test on one page, which `gathered` then makes into rows."""

    test = PACKET

    scorers: tuple[DrawingScorer[Any, Any, Any], ...]

    @property
    def _unreported(self) -> tuple[str, ...]:
        asked = {scorer.test: scorer.reporting.scales for scorer in self.scorers}
        reported = {item.column(scale.column) for item in ITEMS for scale in asked.get(item.test, ())}
        return tuple(
            scale.column
            for scale in PACKET.scales
            if not reported.issuperset(part.column for part in scale.parts or [scale])
        )

    @property
    def model(self) -> str:
        each = " ".join(scorer.model for scorer in self.scorers)
        return f"packet-{hashlib.sha256(each.encode()).hexdigest()[:8]}"

    @property
    def layout(self) -> Layout:
        unreported, layouts = self._unreported, tuple(scorer.layout for scorer in self.scorers)
        settings: dict[str, object] = {
            f"{layout.test} {name}": value
            for layout in layouts
            for name, value in ({"model": layout.model} | layout.settings).items()
        }
        headline = tuple(column for column in PACKET.headline if column not in unreported)
        asked = tuple(scale.column for scorer in self.scorers for scale in scorer.reporting.scales)
        columns = PacketResult.columns(unreported)
        legend = dict(PACKET.legend)
        return Layout(
            PACKET.name,
            self.model,
            columns,
            headline or asked,
            legend,
            settings,
            takes_recordings=False,
            parts=layouts,
        )

    def results(self, sheet: Sheet) -> tuple[Result, ...]:
        if not isinstance(sheet, Page):
            raise InputError("this is a pen recording, and a packet is of paper. Score it with its own test")
        page = replace(survey(sheet), for_any_test=True)
        return tuple(row for scorer in self.scorers for row in scorer.on_page(page))

    def failed(self, cause: str) -> Result:
        return self.scorers[0].failed(cause)

    def watched(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        for scorer in self.scorers:
            results = scorer.watched(results, say)
        return iter(results)

    def gathered(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        """A row for each file, or for each visit in it where a table gives its pages to several."""
        empty = PacketResult(test=PACKET.name, model=self.model, unreported=self._unreported)
        count, having = 0, Counter[str]()
        lacking: dict[str, list[str]] = {item.name: [] for item in ITEMS}
        for rows in _by_visit(results):
            row = packet_row(rows, empty)
            yield row
            if row.tests_found is not None:
                count += 1
                having.update(row.tests_found)
                for name, files in lacking.items():
                    if name not in row.tests_found and len(files) < _MOST_NAMED:
                        files.append(row.file)
        for item in ITEMS:
            if count / 2 < having[item.name] < count:
                without, files = count - having[item.name], lacking[item.name]
                more = f", and {without - len(files):,} more" if without > len(files) else ""
                say(f"{item.title}: most files have it, but not these: {', '.join(files)}{more}")


def options_by_test(
    *,
    scales: str | Iterable[str] | None = None,
    tolerances: str | os.PathLike[str] | None = None,
    review_below: float | None = None,
    **options: Any,
) -> dict[str, dict[str, Any]]:
    """A test is looked for only if one of its scales is asked for. Each option goes to the tests that take it."""
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - set(PACKET.options):
        raise UsageError(f"a packet has no option {', '.join(sorted(unknown)).replace('_', '-')}")
    asked = {scale.column for scale in Reporting.of(PACKET.scales, scales).scales}
    with_tolerances, each = registry.tests_named_in(tolerances), {}
    for test in TESTS:
        items = [item for item in ITEMS if item.test is test]
        own = [s.column for s in test.scales if any(item.column(s.column) in asked for item in items)]
        if own:
            each[test.name] = {
                "scales": None if scales is None else own,
                "review_below": review_below,
                "tolerances": tolerances if test.name in with_tolerances else None,
                **{name: value for name, value in given.items() if name in test.options},
            }
    return each


def configured(each: Mapping[str, Mapping[str, Any]]) -> PacketScorer:
    """From the options of each test that is to be looked for."""
    scorers = (registry.scorer_for(test, **options) for test, options in each.items())
    pictured = tuple(scorer for scorer in scorers if isinstance(scorer, DrawingScorer))
    if not pictured:
        raise UsageError(
            "none of the tests that a packet can hold is wanted, so there is nothing to look for"
        )
    return PacketScorer(pictured)
