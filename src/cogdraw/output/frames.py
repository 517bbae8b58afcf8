"""Rows as a pandas DataFrame, which is imported only when one is asked for."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from cogdraw.core.errors import UsageError
from cogdraw.core.result import Cell, Result

if TYPE_CHECKING:
    from pandas import DataFrame


def frame_of(rows: Iterable[Mapping[str, Cell]], columns: Sequence[str] = ()) -> "DataFrame":
    """It has `columns` even if it has no rows. Whole numbers stay whole beside a gap."""
    import pandas as pd

    rows = list(rows)
    found = {}
    for name in dict.fromkeys([*columns, *(name for row in rows for name in row)]):
        cells = [row.get(name) for row in rows]
        kinds = {type(cell) for cell in cells if cell is not None}
        found[name] = pd.Series(cells, dtype="Int64" if kinds == {int} else None if kinds else float)
    return pd.DataFrame(found)


def to_frame(results: Result | Iterable[Result], *, details: bool = False) -> "DataFrame":
    """Make a pandas DataFrame of results, with the columns that `cogdraw score --out` writes.

    `results` is what `score`, `score_files` or `explain` returned, or any list of results. A value that was not
    measured is missing, and is never 0. With `details=True` there is a row for each part that a test measures
    separately, such as each loop of handwriting, instead of a row for each drawing.
    """
    rows: list[dict[str, Cell]] = []
    given: object = results
    for result in given if isinstance(given, Iterable) else [given]:
        if not isinstance(result, Result):
            raise UsageError(f"expected the results of scoring, and found {type(result).__name__}")
        if details:
            rows += [part.row() for part in result.details]
        elif result.participant is None:
            rows.append(result.row())
        else:
            rows.append(result.row() | {"participant": result.participant, "visit": result.visit})
    return frame_of(rows)
