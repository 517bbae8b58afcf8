"""The tests that cogdraw knows. A new test is one package and one line here."""

from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from cogdraw.core.errors import UsageError
from cogdraw.core.reporting import Reporting
from cogdraw.core.scorer import Scorer
from cogdraw.core.test import Test
from cogdraw.pen.strokes import PenOptions

#: Each test's scorer, which is imported only when the test is asked for.
TESTS = {
    "clock": "cogdraw.clock.scorer:ClockScorer",
    "pentagons": "cogdraw.pentagons.scorer:PentagonsScorer",
    "handwriting": "cogdraw.handwriting.scorer:HandwritingScorer",
}


class MethodEntry(NamedTuple):
    #: Where its `learning.method.Method` is.
    declaration: str
    tests: tuple[str, ...]


#: What `train` and `evaluate` offer; a test's first is its default.
METHODS = {
    "ordinal": MethodEntry("cogdraw.learning.ordinal:ORDINAL", ("clock", "pentagons")),
    "api-net": MethodEntry("cogdraw.learning.pictures.method:API_NET", ("clock", "pentagons")),
    "transfer": MethodEntry("cogdraw.learning.pictures.method:TRANSFER", ("clock", "pentagons")),
    "kinematics": MethodEntry("cogdraw.handwriting.learning.linear:KINEMATICS", ("handwriting",)),
    "age-adjusted": MethodEntry("cogdraw.handwriting.learning.linear:AGE_ADJUSTED", ("handwriting",)),
    "kernels": MethodEntry("cogdraw.handwriting.learning.linear:KERNELS", ("handwriting",)),
    "blend": MethodEntry("cogdraw.handwriting.learning.linear:BLEND", ("handwriting",)),
    "cnn": MethodEntry("cogdraw.handwriting.learning.cnn:CNN", ("handwriting",)),
    "detector": MethodEntry("cogdraw.pentagons.learning.site_detector:DETECTOR", ("pentagons",)),
}


def _known(test: str) -> str:
    if test not in TESTS:
        raise UsageError(f"there is no test called {test!r}. Choose from: {', '.join(TESTS)}")
    return test


_resolved = cache(resolve_name)


def _scorer_type(test: str) -> type[Scorer]:
    found: type[Scorer] = _resolved(TESTS[_known(test)])
    return found


def declared(test: str) -> Test:
    return _scorer_type(test).test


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


def default_method(test: str) -> str:
    return next(name for name, entry in METHODS.items() if _known(test) in entry.tests)
