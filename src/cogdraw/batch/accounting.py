"""No file may vanish from a batch because none of its pages was taken for the test."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from cogdraw.core.doubt import Doubt
from cogdraw.core.reporting import wholly_doubted
from cogdraw.core.result import Result

NOWHERE = Doubt(
    "not-in-file",
    "no page holds this test. It may not have been given, or may be a scrawl that only a person can recognise",
    size=1.0,
)


def accounted_for(results: Iterable[Result]) -> Iterator[Result]:
    """Of a file whose every row is `absent`, the one that is least surely so goes to review instead."""
    for _, rows in groupby(results, key=lambda row: row.file):
        held: list[Result] = []
        for row in rows:
            held.append(row)
            if row.status != "absent":
                yield from held
                yield from rows  # noqa: B031
                break
        else:
            likeliest = min(held, key=lambda row: row.confidence or 0)
            yield from (wholly_doubted(row, NOWHERE) if row is likeliest else row for row in held)
