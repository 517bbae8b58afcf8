"""Where on the picture a row's faults and doubts are."""

from dataclasses import replace
from typing import TypeVar

from cogdraw.core.picture import Label, Picture
from cogdraw.core.remark import Remark
from cogdraw.core.result import Result

_Result = TypeVar("_Result", bound=Result)
_Remark = TypeVar("_Remark", bound=Remark)


def placed(row: _Result, origin: complex, unit: complex) -> _Result:
    """For a test that works in coordinates of its own: the row with every place in the page's pixels."""

    def moved(remarks: tuple[_Remark, ...]) -> tuple[_Remark, ...]:
        return tuple(
            r if r.place is None else replace(r, place=complex(origin + unit * r.place)) for r in remarks
        )

    scores = tuple(
        replace(score, faults=moved(score.faults)) if score.faults else score for score in row.every_score
    )
    return replace(row, every_score=scores, every_doubt=moved(row.every_doubt), findings=moved(row.findings))


def with_doubts_marked(row: _Result) -> _Result:
    """A question mark where each reason for review lies."""
    marks = [Label(doubt.place, "?", "doubt") for doubt in row.doubts if doubt.place is not None]
    if not marks or not isinstance(row.picture, Picture):
        return row
    return replace(row, picture=row.picture.marked(marks))
