"""The tests that cogdraw knows. A new test is one package and one line here."""

import os
from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from pkgutil import resolve_name
from typing import Any

from cogdraw.core.errors import UsageError
from cogdraw.core.reporting import Reporting
from cogdraw.core.scale import Scale
from cogdraw.core.scorer import Scorer, Scoring
from cogdraw.core.test import Task, Test
from cogdraw.core.tolerances import read_tolerances
from cogdraw.pen.strokes import PenOptions

#: Each test's scorer, which is imported only when the test is asked for.
TESTS = {
    "clock": "cogdraw.clock.scorer:ClockScorer",
    "pentagons": "cogdraw.pentagons.scorer:PentagonsScorer",
    "cube": "cogdraw.cube.scorer:CubeScorer",
    "trail": "cogdraw.trail.scorer:TrailScorer",
    "handwriting": "cogdraw.handwriting.scorer:HandwritingScorer",
}
#: Stands in the place of a test, for all the picture tests at once.
PACKET = "packet"
_TOTALS = ("cogdraw.packet.result:VISUOSPATIAL",)


def _known(test: str, others: Iterable[str] = (), where: str = "") -> str:
    if test not in (names := (*TESTS, *others)):
        raise UsageError(f"{where}there is no test called {test!r}. Choose from: {', '.join(names)}")
    return test


_resolved = cache(resolve_name)


def _scorer_type(test: str) -> type[Scorer]:
    found: type[Scorer] = _resolved(TESTS[_known(test)])
    return found


def declared(test: str) -> Test:
    return _scorer_type(test).test


def totals() -> tuple[Scale, ...]:
    """The scales that add up a visit's points from several tests."""
    return tuple(map(_resolved, _TOTALS))


def tablet_tasks() -> dict[str, tuple[Test, Task]]:
    """All that a visit can ask for, by key."""
    return {key: (test, task) for test in map(declared, TESTS) for key, task in test.tasks.items()}


def tests_named_in(tolerances: str | os.PathLike[str] | None) -> set[str]:
    """For a run of several tests, whose file of tolerances need not name them all."""
    named = {} if tolerances is None else read_tolerances(tolerances, next(iter(TESTS)))
    return {_known(test, where=f"{tolerances}: ") for test in named}


def scorer_for(
    test: str, *, scales: str | Iterable[str] | None = None, review_below: float | None = None, **options: Any
) -> Scorer:
    """Options that are None are left at their defaults."""
    kind = _scorer_type(test)
    own = {name: value for name, value in options.items() if value is not None}
    pen = {field.name: own.pop(field.name) for field in fields(PenOptions) if field.name in own}
    if unknown := own.keys() - set(kind.test.options):
        raise UsageError(f"the {test} test has no option {', '.join(sorted(unknown)).replace('_', '-')}")
    return kind.configured(Reporting.of(kind.test.scales, scales, review_below), pen=PenOptions(**pen), **own)


def scoring_named(test: str, **options: Any) -> Scoring:
    """A test's scorer, or the packet's."""
    if _known(test, [PACKET]) != PACKET:
        return scorer_for(test, **options)
    packet = _resolved("cogdraw.packet.scorer")
    scoring: Scoring = packet.configured(packet.options_by_test(**options))
    return scoring
