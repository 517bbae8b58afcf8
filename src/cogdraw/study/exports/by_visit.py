"""A study with a row for each participant and visit: the final scores, and where each came from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cogdraw.core.result import Cell
from cogdraw.core.scale import Scale, Score
from cogdraw.core.test import Measure
from cogdraw.registry import TESTS, declared, totals
from cogdraw.study import chronology, people, settings
from cogdraw.study.drawings import Drawing, items_in
from cogdraw.study.exports.dataset import Cells, Dataset, Variable
from cogdraw.study.exports.table import chosen_tests, measure
from cogdraw.study.final import final_scales
from cogdraw.study.history import Lack, Occasion, history_of
from cogdraw.study.items import Item
from cogdraw.study.sql import Study

KEYS = (
    Variable("participant", "Participant"),
    Variable("visit", "Visit"),
    Variable("visit_date", "Date of the visit", "date"),
    Variable("visit_number", "Visit's place among the participant's visits", "integer"),
)


class _Columns:
    """Those of one item."""

    def __init__(self, item: Item, scales: Sequence[Scale], with_measures: bool) -> None:
        self.item, self._test, self._scales = item, declared(item.test), scales
        # A test that has no score is its measures.
        wanted = with_measures or not self._test.judged
        self._measures = [one for one in self._test.measures if one.redcap and wanted]

    def _name(self, of: Scale | Measure | str) -> str:
        """Tests share the names of measures, so those begin with the test's."""
        if isinstance(of, Scale) and not of.vouched_by:
            own = of.column
        else:
            own = f"{self.item.test}_{of if isinstance(of, str) else of.redcap_name or of.column}"
        return self._test.item_column(own, self.item.condition)

    def variables(self) -> Iterator[Variable]:
        for scale in self._scales:
            label = f"{self.item.title}: {scale.title}"
            yield Variable.of_score(self._name(scale), label, scale)
            yield Variable.of_source(f"{self._name(scale)}_source", label)
        for one in self._measures:
            label = f"{self.item.title}: {one.title}"
            yield replace(measure(self._test, one.column), name=self._name(one), label=label)
        yield Variable(self._name("drawing"), f"{self.item.title}: drawing's number in the study", "integer")

    def cells(self, occasion: Occasion) -> dict[str, Cell]:
        found = occasion.counting(self.item)
        cells: dict[str, Cell] = {}
        for scale in self._scales:
            final: Score | Lack = (
                (found.finals.get(scale.column) or "missing") if isinstance(found, Drawing) else found
            )
            cells |= _score_cells(self._name(scale), final)
        if isinstance(found, Drawing):
            cells[self._name("drawing")] = found.id
            if self._measures and found.upheld:
                cells |= {self._name(one): found.fields.get(one.column) for one in self._measures}
        return cells


def _score_cells(name: str, final: Score | Lack) -> dict[str, Cell]:
    if isinstance(final, Score):
        return {name: final.points, f"{name}_source": final.source}
    return {f"{name}_source": final}


def _of_totals(scales: Sequence[Scale]) -> Iterator[Variable]:
    for scale in scales:
        yield Variable.of_score(scale.column, scale.title, scale)
        yield Variable.of_source(f"{scale.column}_source", scale.title)


def every_variable() -> list[Variable]:
    """All that any study's table by visit can have."""
    items = [Item.of(test, one) for test in TESTS for one in declared(test).conditions or [""]]
    each = (_Columns(item, final_scales(declared(item.test)), True).variables() for item in items)
    return [*KEYS, *_of_totals(totals()), *(variable for some in each for variable in some)]


def by_visit(study: Study, test: str | None = None, with_measures: bool = False) -> Dataset:
    """Drawings whose visit is not known get a row for each file, with no visit. Those of nobody get none."""
    tests, order = chosen_tests(study, test), chronology.order_in(study)
    reported = {name for one in tests for name in settings.of_test(study, one)["scales"].split(",")}
    of_items = [
        _Columns(item, [s for s in final_scales(declared(item.test)) if s.column in reported], with_measures)
        for item in items_in(study)
        if item.test in tests
    ]
    sums = [scale for scale in totals() if reported.issuperset(part.column for part in scale.parts)]

    def rows() -> Iterator[Cells]:
        for theirs in people.everyones_drawings(study):
            history = history_of(theirs, order)
            for number, occasion in enumerate(history.occasions, 1):
                place = number if history.sure and occasion.visit is not None else None
                day = None if occasion.date is None else str(occasion.date)
                keys = (occasion.participant, occasion.visit, day, place)
                cells: dict[str, Cell] = {key.name: cell for key, cell in zip(KEYS, keys, strict=True)}
                for scale, final in occasion.totals().items() if sums else ():
                    cells |= _score_cells(scale.column, final)
                for one in of_items:
                    cells |= one.cells(occasion)
                yield cells

    variables = [*KEYS, *_of_totals(sums), *(variable for one in of_items for variable in one.variables())]
    optional = [variable.name for variable in every_variable()]
    return Dataset("an export by visit", variables, rows, [key.name for key in KEYS], optional)
