"""The tests that cogdraw knows. A new test is one package and one line here."""

import inspect
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from cogdraw.core.errors import UsageError
from cogdraw.core.scorer import Scorer
from cogdraw.pen.strokes import PenOptions

#: Each module has `configure(**options) -> Scorer`, and is imported only when its test is asked for.
TESTS = {
    "clock": "cogdraw.clock.scorer",
    "pentagons": "cogdraw.pentagons.scorer",
    "handwriting": "cogdraw.handwriting.scorer",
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


def scorer_for(test: str, **options: Any) -> Scorer:
    """Options that are None are left at their defaults."""
    configure = import_module(TESTS[_known(test)]).configure
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - ({*inspect.signature(configure).parameters, *vars(PenOptions())} - {"pen"}):
        raise UsageError(f"the {test} test has no option {', '.join(sorted(unknown)).replace('_', '-')}")
    scorer: Scorer = configure(**given)
    return scorer


def default_method(test: str) -> str:
    return next(name for name, entry in METHODS.items() if _known(test) in entry.tests)


def examples_of(test: str) -> Path:
    """The folder of simulated drawings that ships with a test."""
    return Path(__file__).parent / _known(test) / "examples"
