"""A study with a row for each drawing: the usual columns, with the final scores and where they came from."""

import re
from collections.abc import Iterator
from dataclasses import fields
from typing import get_args

from cogdraw.core.errors import UsageError
from cogdraw.core.result import Cell
from cogdraw.core.test import Test
from cogdraw.registry import declared
from cogdraw.study.drawings import QUESTIONS, Drawing, every_drawing, tests_in
from cogdraw.study.exports.dataset import Dataset, Kind, Variable
from cogdraw.study.final import final_scales, standing
from cogdraw.study.sql import Study

_OWN = ("drawing", "test", "participant", "visit", "final_score", "final_source")
_FIRST = (
    Variable("file", "File"),
    Variable("page", "Page of the file", "integer"),
    Variable("drawing", "Drawing's number in the study", "integer"),
    Variable("test", "Test"),
    Variable("participant", "Participant"),
    Variable("visit", "Visit"),
    Variable("final_score", "Final score on the test's main scale", "integer"),
    Variable.of_source("final_source", "Final score"),
    Variable(
        "status",
        "Machine's status",
        meanings={
            "ok": "Scored",
            "review": "A person should check it",
            "absent": "The page does not hold this test",
            "error": "The file could not be read",
        },
    ),
    Variable("message", "Machine's doubts and reasons"),
    Variable("doubtful", "Scales that the machine doubted"),
    Variable("confidence", "Probability that all the machine's scores are right", "number"),
    Variable("version", "Version of cogdraw"),
    Variable("model", "Method and weights that scored it"),
)
_OF_A_MODEL = (
    Variable("prediction", "Trained model's prediction"),
    Variable("probability", "Probability of that prediction", "number"),
)
_LAST = (
    Variable("raters", "Raters"),
    Variable("rated_at", "Time of the last rating"),
    Variable("notes", "Raters' notes"),
    Variable("scored_at", "Time of the machine's score"),
    Variable("replaced_by", "Drawing that counts in its place", "integer"),
    Variable("question", "Open question that keeps it from counting"),
)
_UNITS = {
    "_radii_per_s": "radii/s",
    "_mm_per_s": "mm/s",
    "_pct": "%",
    "_deg": "degrees",
    "_mm": "mm",
    "_s": "s",
}


def cells_of(drawing: Drawing) -> dict[str, Cell]:
    found = drawing.finals
    main = next(iter(found.values()))
    said = {rating.id: rating for scale in found for rating in standing(drawing.ratings, scale)}.values()
    cells = dict(
        zip(
            _OWN,
            (drawing.id, drawing.test, drawing.participant, drawing.visit, main.points, main.source),
            strict=True,
        )
    )
    for scale, final in found.items():
        cells |= {f"final_{scale}": final.points, f"final_{scale}_source": final.source}
    return (
        drawing.columns
        | cells
        | {
            "raters": "; ".join(dict.fromkeys(rating.rater for rating in said)) or None,
            "rated_at": max((rating.rated_at for rating in said), default=None),
            "notes": "; ".join(rating.note for rating in said if rating.note) or None,
            "scored_at": drawing.scored_at,
            "replaced_by": drawing.replaced_by,
            "question": drawing.question and QUESTIONS[drawing.question],
        }
    )


def chosen_tests(study: Study, test: str | None) -> list[str]:
    tests = tests_in(study)
    if not tests or (test is not None and test not in tests):
        raise UsageError(f"the study has no {test or ''} drawings yet".replace("  ", " "))
    return tests if test is None else [test]


def measure(test: Test, column: str) -> Variable:
    """One that has no title of its own is labelled from its name."""
    declared_type = next(one.type for one in fields(test.result_type) if one.name == column)
    types = set(get_args(declared_type) or [declared_type]) - {type(None)}
    kind: Kind = "integer" if types == {int} else "number" if types <= {int, float} else "text"
    ending = next((ending for ending in _UNITS if column.endswith(ending)), "")
    words = column.removesuffix(ending).replace("_", " ").capitalize()
    titles = {one.column: one.title for one in test.measures}
    return Variable(column, titles.get(column, f"{words}, {_UNITS[ending]}" if ending else words), kind)


def _machines(test: Test) -> Iterator[Variable]:
    for column in test.result_type.columns():
        if scale := test.judged.get(column):
            yield Variable.of_score(column, f"{scale.title}, by the machine", scale)
        else:
            yield measure(test, column)


def _finals(test: Test) -> Iterator[Variable]:
    for scale in final_scales(test):
        yield Variable.of_score(f"final_{scale.column}", f"{scale.title}, final", scale)
        yield Variable.of_source(f"final_{scale.column}_source", f"{scale.title}, final")


def _of_its_models(study: Study) -> Iterator[Variable]:
    """Which further columns a trained model has depends on its classes."""
    one_of_each = "SELECT max(id) FROM score GROUP BY method"
    names = f"SELECT DISTINCT key FROM score, json_each(columns) WHERE score.id IN ({one_of_each})"
    for (name,) in study.execute(names).fetchall():
        if not re.fullmatch(r"\w{1,32}", name, re.ASCII):  # SPSS and Stata would refuse the whole file.
            continue
        kind, _, which = name.partition("_")
        if kind == "probability" and which:
            yield Variable(name, f"Trained model's probability of {which}", "number")
        elif kind == "prediction" and which:
            yield Variable(name, f"Trained model's prediction: {which} end of its 90% interval", "number")


def by_drawing(study: Study, test: str | None = None) -> Dataset:
    """A study of several tests gives the columns of them all."""
    names = chosen_tests(study, test)
    machines = [variable for name in names for variable in _machines(declared(name))]
    finals = [variable for name in names for variable in _finals(declared(name))]
    variables: dict[str, Variable] = {}
    for variable in (*_FIRST, *machines, *_OF_A_MODEL, *_of_its_models(study), *finals, *_LAST):
        variables.setdefault(variable.name, variable)
    return Dataset(
        f"an export of {' and '.join(names)} drawings",
        list(variables.values()),
        lambda: map(cells_of, every_drawing(study, test)),
        _OWN,
    )
