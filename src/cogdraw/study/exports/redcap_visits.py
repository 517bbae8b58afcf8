"""A table by visit for a REDCap project that has no repeating instruments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from cogdraw.core.errors import UsageError
from cogdraw.core.result import Cell
from cogdraw.study import questions
from cogdraw.study.exports.by_visit import every_variable
from cogdraw.study.exports.dataset import Cells, Dataset, Variable
from cogdraw.study.exports.instrument import Field, Instrument
from cogdraw.study.exports.redcap import EVENT, Project
from cogdraw.study.exports.site_names import SiteField
from cogdraw.study.names import Owner
from cogdraw.study.sql import Study

_WAITING = {"unreviewed", "disputed", "error", "question"}


def _own_name(variable: Variable) -> str:
    """REDCap advises names of at most 26 characters."""
    return f"cd_{variable.name.replace('_source', '_src')}"


def _field(variable: Variable) -> Field:
    if variable.meanings:
        return Field.of_choices(variable.label, "dropdown", variable.labels)
    validations = {"text": "", "date": "date_ymd"}
    return Field(variable.label, validation=validations.get(variable.kind, variable.kind))


def _completeness(row: Cells) -> int:
    sources = {cell for name, cell in row.items() if name.endswith("_source")}
    if sources & _WAITING:
        return 0
    return 1 if "machine" in sources else 2


def _no_room(row: Cells, project: Project) -> UsageError:
    if project.events:
        cure = "Give each visit an event of its own"
    elif row["visit"] is None:
        cure = "Say on the page which visit each drawing is from, and give --events or --fields"
    else:
        cure = "Give --events if the project has an event for each visit, or name each visit's fields in --fields"
    return UsageError(
        f"participant {row['participant']} has several visits for the same REDCap fields. {cure}"
    )


def without_repeats(
    study: Study, visits: Dataset, project: Project, site: Sequence[SiteField], left_out: list[str]
) -> tuple[Dataset, list[Instrument]]:
    """Under the `site`'s fields if it has any, and otherwise with an instrument of cogdraw's own.

    As the rows are read, each visit that has no place in the project is added to `left_out`.
    """
    fields = site or [SiteField(_own_name(one), one) for one in visits.variables[1:]]
    fields = [field for field in fields if field.name not in project.keys]
    every_name = [_own_name(one) for one in every_variable()]
    own = Instrument("visit", {field.name: _field(field.variable) for field in fields}, every_name)
    unsure = {one.participant for one in questions.lookalikes(study)}
    status = [] if site else own.columns[-1:]

    def rows() -> Iterator[Cells]:
        for participant, theirs in groupby(visits.rows(), key=lambda row: str(row["participant"])):
            records: dict[Cell, dict[str, Cell]] = {}
            for row in theirs:
                visit = None if row["visit"] is None else str(row["visit"])
                place, held = project.place(participant, visit), [one for one in fields if one.holds(visit)]
                if place is None or not held or participant in unsure:
                    left_out.append(str(Owner(participant, visit)))
                    continue
                record = records.setdefault(place.get(EVENT), place)
                if any(field.name in record for field in held):
                    raise _no_room(row, project)
                record |= {field.name: field.variable.coded(row.get(field.variable.name)) for field in held}
                record |= dict.fromkeys(status, _completeness(row))
            yield from records.values()

    variables = [
        *(Variable(key, "Event" if key == EVENT else "Participant") for key in project.keys),
        *(replace(field.variable, name=field.name) for field in fields),
        *(Variable(name, "Form's status", "integer", (0, 1, 2)) for name in status),
    ]
    always, optional = ([field.name for field in fields], []) if site else (status, every_name)
    dataset = Dataset("a REDCap import by visit", variables, rows, always, ["record_id", EVENT, *optional])
    return dataset, [] if site else [own]
