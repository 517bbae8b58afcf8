"""A study as a table: the usual columns, with the final scores and where they came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cogdraw.core.errors import UsageError
from cogdraw.core.result import MODEL_COLUMNS, Cell
from cogdraw.output.earlier import TableKind
from cogdraw.output.tables import open_table
from cogdraw.registry import declared
from cogdraw.study.drawings import QUESTIONS, Drawing, every_drawing, tests_in
from cogdraw.study.final import final_scales, standing
from cogdraw.study.sql import Study

_OWN = ("drawing", "test", "participant", "visit", "final_score", "final_source")


@dataclass(frozen=True)
class _Row:
    cells: dict[str, Cell]

    def row(self, columns: Sequence[str] = ()) -> dict[str, Cell]:
        return {name: self.cells.get(name) for name in columns}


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


def export_table(study: Study, study_path: Path, out: Path, test: str | None, overwrite: bool = False) -> int:
    """Returns the number of rows. A study of several tests gives the columns of them all."""
    tests = chosen_tests(study, test)
    usual = [name for one in tests for name in declared(one).result_type.columns()]
    final = [
        f"final_{scale.column}{part}"
        for one in tests
        for scale in final_scales(declared(one))
        for part in ("", "_source")
    ]
    columns = list(
        dict.fromkeys(
            [
                *usual[:2],
                *_OWN,
                *usual,
                *MODEL_COLUMNS,
                *final,
                "raters",
                "rated_at",
                "notes",
                "scored_at",
                "replaced_by",
                "question",
            ]
        )
    )
    optional = [name for one in tests for name in declared(one).result_type.columns()]
    kind = TableKind(f"an export of {' and '.join(tests)} drawings", columns, _OWN, optional)
    count = 0
    with open_table(out, kind, [study_path], overwrite) as add:
        for count, drawing in enumerate(every_drawing(study, test), 1):  # noqa: B007
            add(_Row(cells_of(drawing)))
    return count
