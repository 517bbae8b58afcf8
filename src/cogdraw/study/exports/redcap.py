"""A study for REDCap's Data Import Tool, with each drawing as an instance of its test's repeating instrument."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from cogdraw.core.errors import UsageError
from cogdraw.core.result import Cell
from cogdraw.core.scale import Scale
from cogdraw.core.test import Test
from cogdraw.registry import declared
from cogdraw.study.chronology import same_visit
from cogdraw.study.drawings import Drawing, every_drawing
from cogdraw.study.exports.dataset import Cells, Dataset, Variable
from cogdraw.study.exports.instrument import Field, Instrument
from cogdraw.study.exports.table import chosen_tests
from cogdraw.study.final import final_scales
from cogdraw.study.sql import Study

FIELD_NAME = re.compile(r"[a-z][a-z0-9_]*")
EVENT = "redcap_event_name"
_REPEAT = ("redcap_repeat_instrument", "redcap_repeat_instance")
#: For each state: its code, its label, and the form's status (0 incomplete, 1 unverified, 2 complete).
_STATES = {
    "ok": (1, "Scored by the machine", 1),
    "rated": (2, "Rated by a person", 2),
    "review": (3, "Waiting for review: any score here is out of date", 0),
    "disputed": (4, "Raters disagree: any score that they dispute is out of date", 0),
    "error": (5, "Unreadable", 0),
    "absent": (6, "Nothing to score: any score here is out of date", 2),
    "replaced": (7, "Replaced by another drawing: any score here is out of date", 0),
}


@dataclass(frozen=True)
class Project:
    """How a site's REDCap project is laid out."""

    record_field: str = "record_id"
    #: Whether it has an event for each visit, and the unique name of each event that is not called as its visit is.
    events: bool = False
    event_names: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not FIELD_NAME.fullmatch(self.record_field):
            raise UsageError(
                f"--record-field is the name of the project's first field, like record_id, not {self.record_field!r}"
            )

    @property
    def keys(self) -> list[str]:
        return [self.record_field, EVENT] if self.events else [self.record_field]

    def place(self, participant: str | None, visit: str | None) -> dict[str, Cell] | None:
        """The cells that say where a row belongs. None if that is not known."""
        if participant is None or (self.events and visit is None):
            return None
        named = (event for name, event in self.event_names.items() if visit and same_visit(name, visit))
        return dict(zip(self.keys, (participant, next(named, visit)), strict=False))


def event_names(pairs: Iterable[str]) -> dict[str, str]:
    """From texts like `1=baseline_arm_1`."""
    found = {}
    for pair in pairs:
        visit, _, event = map(str.strip, pair.rpartition("="))
        if not visit or not re.fullmatch(r"[a-z0-9_]+", event):
            raise UsageError(
                f"an event is given by its visit and its unique name, like 1=baseline_arm_1, not {pair!r}"
            )
        found[visit] = event
    return found


def _name(test: Test, field: str | Scale) -> str:
    return f"{test.redcap_prefix}_{field if isinstance(field, str) else field.redcap_name or field.column}"


def _instrument(test: Test) -> Instrument:
    fields: dict[str | Scale, Field] = {
        "visit": Field("Visit"),
        "drawing": Field("Drawing", validation="integer"),
        "status": Field.of_choices("Status", "radio", {code: label for code, label, _ in _STATES.values()}),
    }
    if test.conditions:
        fields["condition"] = Field("Condition")
    for scale in final_scales(test):
        fields[scale] = (
            Field.of_choices(scale.title, "dropdown", {points: points for points in scale.allowed})
            if scale.rated
            else Field(scale.title, validation="integer")
        )
    fields |= {
        m.redcap_name or m.column: Field(m.title, validation="number") for m in test.measures if m.redcap
    }
    fields["version"] = Field("Version")
    return Instrument(test.name, {_name(test, key): field for key, field in fields.items()})


def _cells(drawing: Drawing) -> dict[str, Cell]:
    found, columns, test = drawing.finals, drawing.columns, declared(drawing.test)
    sources = {final.source for final in found.values()}
    unscorable = drawing.state == "rated" and all(final.points is None for final in found.values())
    waits = drawing.question is not None and drawing.state in ("ok", "rated")
    code, _, complete = _STATES["absent" if unscorable else "review" if waits else drawing.state]
    if complete == 2 and not sources <= {"human", "settled"}:  # A person has seen only some of the scales.
        complete = 0 if "unreviewed" in sources else 1
    values: dict[str | Scale, Cell] = {
        "visit": drawing.visit,
        "drawing": drawing.id,
        "status": code,
        "condition": columns.get("condition"),
        "version": f"{columns['version']} {columns['model']}",
    }
    if not drawing.replaced_by and drawing.question is None:
        values |= {final.scale: final.points for final in found.values()}
        if drawing.upheld:
            values |= {m.redcap_name or m.column: columns.get(m.column) for m in test.measures if m.redcap}
    # The status is never blank: REDCap keeps the old value under a blank, so only the status can say that it is stale.
    return {_name(test, key): value for key, value in values.items()} | {
        f"cogdraw_{test.name}_complete": complete
    }


def repeating(
    study: Study, test: str | None, project: Project, left_out: list[str]
) -> tuple[Dataset, list[Instrument]]:
    """As the rows are read, each drawing that has no place in the project is added to `left_out`."""
    tests = chosen_tests(study, test)
    instruments = [_instrument(declared(one)) for one in tests]

    def rows() -> Iterator[Cells]:
        for drawing in every_drawing(study, test):
            place = project.place(drawing.participant, drawing.visit)
            if place is not None and drawing.question != "participant":
                repeat = zip(_REPEAT, (f"cogdraw_{drawing.test}", drawing.instance), strict=True)
                yield place | dict(repeat) | _cells(drawing)
            else:
                left_out.append(drawing.file)

    labels = {name: field.label for one in instruments for name, field in one.fields.items()}
    columns = [*project.keys, *_REPEAT, *(name for one in instruments for name in one.columns)]
    variables = [Variable(one, labels.get(one, one)) for one in columns]
    name = f"a REDCap import of {' and '.join(tests)} drawings"
    return Dataset(name, variables, rows, _REPEAT, ("record_id", EVENT)), instruments
