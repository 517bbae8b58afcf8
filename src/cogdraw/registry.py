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
    module: str
    tests: tuple[str, ...]
    #: Whether its models learn from the reader's measures, and so are tied to that reader.
    uses_measures: bool = False


#: What `train` and `evaluate` offer; a test's first is its default. `learning.method.Method` says what each module provides.
METHODS = {
    "ordinal": MethodEntry("cogdraw.learning.ordinal", ("clock", "pentagons"), True),
    "api-net": MethodEntry("cogdraw.learning.pictures.method", ("clock", "pentagons")),
    "transfer": MethodEntry("cogdraw.learning.pictures.method", ("clock", "pentagons")),
    "kinematics": MethodEntry("cogdraw.handwriting.learning.linear", ("handwriting",), True),
    "age-adjusted": MethodEntry("cogdraw.handwriting.learning.linear", ("handwriting",), True),
    "kernels": MethodEntry("cogdraw.handwriting.learning.linear", ("handwriting",), True),
    "blend": MethodEntry("cogdraw.handwriting.learning.linear", ("handwriting",), True),
    "cnn": MethodEntry("cogdraw.handwriting.learning.cnn", ("handwriting",), True),
    "detector": MethodEntry("cogdraw.pentagons.learning.site_detector", ("pentagons",)),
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
