"""The methods that a test offers, and how one is named and set on the command line."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from itertools import product
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, get_args, get_origin, get_type_hints

from cogdraw.core.errors import UsageError
from cogdraw.core.test import Test
from cogdraw.learning.method import Fitted, Method, Workspace
from cogdraw.learning.numeric.labels import RIDGE
from cogdraw.learning.reading import Viewpoint
from cogdraw.learning.samples import Samples
from cogdraw.registry import declared

_FOR_ANY_PICTURE = {
    "ordinal": "cogdraw.learning.ordinal:ORDINAL",
    "api-net": "cogdraw.learning.pictures.method:API_NET",
    "transfer": "cogdraw.learning.pictures.method:TRANSFER",
}


def _offered(test: Test) -> dict[str, str]:
    """Where each method is, so that only the one asked for is imported."""
    return {**_FOR_ANY_PICTURE, **test.methods} if test.takes_pictures else dict(test.methods)


def default_method(test: Test) -> str:
    if not _offered(test):
        raise UsageError(f"the {test.name} test has no method to train")
    return next(iter(_offered(test)))


def method_named(test: str, name: str) -> Method[Any, Any]:
    offered = _offered(declared(test))
    if name not in offered:
        raise UsageError(
            f"the {test} test has no method called {name!r}. Choose from: {', '.join(offered)}, {RIDGE}"
        )
    method: Method[Any, Any] = resolve_name(offered[name])
    return method


@dataclass(frozen=True)
class Chosen:
    """A method with its settings."""

    name: str
    #: The name with the settings that the user changed.
    title: str
    method: Method[Any, Any]
    settings: Any

    @property
    def view(self) -> Viewpoint | None:
        return None if self.method.view is None else self.method.view(self.settings)

    @property
    def shown_settings(self) -> dict[str, Any]:
        """For a model card or a report, which should not give away the layout of someone's disk."""
        shown = {name.rstrip("_"): value for name, value in asdict(self.settings).items()}
        return shown | ({"weights": Path(shown["weights"]).name} if "weights" in shown else {})

    def fit(self, train: Samples, validation: Samples, work: Workspace) -> Fitted:
        fitted: Fitted = self.method.fit(self.settings, train, validation, work)
        return fitted


def _typed(name: str, text: str, kind: Any) -> object:
    if get_origin(kind) is Literal:
        if text not in get_args(kind):
            raise UsageError(f"{name} is one of {', '.join(get_args(kind))}, not {text!r}")
        return text
    if kind is bool:
        word = text.lower().replace("true", "yes").replace("false", "no")
        return _typed(name, word, Literal["yes", "no"]) == "yes"
    try:
        value = kind(text)
    except ValueError:
        expected = "a whole number" if kind is int else "a number"
        raise UsageError(f"{name} takes {expected}, not {text!r}") from None
    if kind is not str and not 0 <= value < math.inf:
        raise UsageError(f"{name} must be 0 or more, not {text}")
    return value


def _pairs(texts: Sequence[str]) -> dict[str, str]:
    if bad := [text for text in texts if "=" not in text]:
        raise UsageError(f"a setting is written name=value, and {bad[0]!r} is not")
    return {
        name.strip().replace("-", "_"): value.strip() for name, _, value in (t.partition("=") for t in texts)
    }


def _fields(settings: Any) -> dict[str, str]:
    """By the name that users write: `lambda` is the paper's name, and Python's keyword."""
    return {field.name.rstrip("_"): field.name for field in fields(settings)}


def _settings(method: Method[Any, Any], defaults: Any, changes: Mapping[str, str]) -> Any:
    known, kinds, preset = _fields(defaults), get_type_hints(type(defaults)), changes.get("preset")
    if preset is not None and preset not in method.presets:
        raise UsageError(f"there is no preset called {preset!r}. Choose from: {', '.join(method.presets)}")
    values = {
        known[key]: value for key, value in method.presets.get(preset or "", {}).items() if key in known
    }
    values |= {
        known[key]: _typed(key, text, kinds[known[key]]) for key, text in changes.items() if key in known
    }
    return replace(defaults, **values)


def parse_methods(test: str, specs: Sequence[str], settings: Sequence[str]) -> list[Chosen]:
    """Each spec is `name` or `name:key=value,key=value`.

    `settings` (`key=value`) go to every method that has them, and `key=one,two` makes a method of each.
    """
    common, used = _pairs(settings), set()
    chosen: dict[str, Chosen] = {}
    for spec in specs:
        name, _, own_text = spec.partition(":")
        method, own = method_named(test, name), _pairs(own_text.split(",") if own_text else [])
        defaults = method.defaults(declared(test))
        known = [*_fields(defaults), "preset"] if method.presets else list(_fields(defaults))
        if unknown := own.keys() - set(known):
            raise UsageError(f"{name} has no setting {min(unknown)}. It has: {', '.join(known) or 'none'}")
        used |= common.keys() & set(known)
        swept = {key: text.split(",") for key, text in common.items() if key in known and key not in own}
        shown = [*own, *(key for key, values in swept.items() if len(values) > 1)]
        for values in product(*swept.values()):
            changes = dict(zip(swept, values, strict=True)) | own
            title = f"{name}:{','.join(f'{key}={changes[key]}' for key in shown)}" if shown else name
            chosen[title] = Chosen(name, title, method, _settings(method, defaults, changes))
            if method.check is not None:
                method.check(chosen[title].settings, declared(test))
    if unused := common.keys() - used:
        raise UsageError(f"none of the methods named has a setting {min(unused)}")
    return list(chosen.values())
