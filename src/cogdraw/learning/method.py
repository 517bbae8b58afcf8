"""What a trainable method provides, and how one is named and set on the command line."""

import hashlib
import math
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields, replace
from importlib import import_module
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, Protocol, get_args, get_origin, get_type_hints

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Floats
from cogdraw.core.result import Explanation, Result
from cogdraw.core.scorer import Scorer
from cogdraw.inputs.load import Sheet
from cogdraw.learning.dataset import Dataset, Label
from cogdraw.learning.pictures.views import View
from cogdraw.learning.samples import Progress, Samples
from cogdraw.output.atomic import writing_to
from cogdraw.output.scratch import scratch_folder
from cogdraw.registry import METHODS

SCRATCH = ".unfinished"


@dataclass(frozen=True)
class Workspace:
    """What a method may use while it trains."""

    scorer: Scorer
    #: The rubric column that the labels are nearest to.
    scale: str
    seed: int
    #: For checkpoints, which let an interrupted run go on.
    scratch: Path
    progress: Progress
    #: Work that the methods of one split can share, such as a fine-tuned backbone.
    shared: dict[str, Any] = field(default_factory=dict)


def key_of(*everything_that_matters: object) -> str:
    """Names a piece of work, so that it is resumed or shared only if nothing about it has changed."""
    return hashlib.sha256(repr(everything_that_matters).encode()).hexdigest()[:20]


@contextmanager
def scratch_in(folder: Path | None) -> Iterator[Path]:
    """A place for checkpoints, which outlives a run only if that is interrupted."""
    if folder is None:
        with scratch_folder() as temporary:
            yield temporary
        return
    scratch = folder / SCRATCH
    with writing_to(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        scratch.mkdir(mode=0o700, exist_ok=True)
    try:
        yield scratch
    except BaseException:
        if not any(scratch.iterdir()):
            scratch.rmdir()
        raise
    shutil.rmtree(scratch)


class Fitted(Protocol):
    def predict(self, samples: Samples) -> Floats:
        """For each sample, the probability of each class."""

    def export(self) -> tuple[str, bytes, dict[str, Any]]:
        """The suffix and content of the weights file, and what else `load` needs, for the manifest."""


class Model(Protocol):
    """A saved model, ready to score without PyTorch."""

    def probabilities(self, sheet: Sheet, result: Result) -> Floats: ...

    def explain(self, sheet: Sheet, result: Result, target: int) -> Explanation: ...

    def doubts(self, result: Result) -> list[str]:
        """Why it may not be fit for this page."""
        return []

    def referred_to(self, samples: Samples | None) -> "Model":
        """Ready to explain itself, against these other people's data if it needs any."""
        return self


@dataclass(frozen=True)
class Supplement:
    """What a method adds to an evaluation. Its module's `summarise` makes it from each fold's `notes_on`."""

    table: dict[str, dict[str, float]]
    values: dict[str, Any]
    png: bytes


@dataclass(frozen=True)
class Method:
    """A method's module has `settings_for`, `fit` and `load`, and may have more.

    That is `PRESETS`, `check`, `read_folder`, `summarise`, its usual `SPLITS`, and `QUICK` if it fits in a
    moment and needs no validation set.
    """

    name: str
    #: The name with the settings that the user changed.
    title: str
    settings: Any

    @property
    def module(self) -> ModuleType:
        return import_module(METHODS[self.name].module)

    @property
    def view(self) -> View | None:
        return getattr(self.settings, "picture", None)

    @property
    def shown_settings(self) -> dict[str, Any]:
        """For a model card or a report, which should not give away the layout of someone's disk."""
        shown = {name.rstrip("_"): value for name, value in asdict(self.settings).items()}
        return shown | ({"weights": Path(shown["weights"]).name} if "weights" in shown else {})

    @property
    def read_folder(self) -> Callable[[Path], Dataset | None] | None:
        """Its own way of finding labels in a folder, if it has one."""
        return getattr(self.module, "read_folder", None)

    def fit(self, train: Samples, validation: Samples, work: Workspace) -> Fitted:
        fitted: Fitted = self.module.fit(self.settings, train, validation, work)
        return fitted


def _typed(name: str, text: str, kind: Any) -> object:
    if get_origin(kind) is Literal:
        if text not in get_args(kind):
            raise UsageError(f"{name} is one of {', '.join(get_args(kind))}, not {text!r}")
        return text
    if kind is bool:
        return (
            _typed(name, text.lower().replace("true", "yes").replace("false", "no"), Literal["yes", "no"])
            == "yes"
        )
    try:
        value = kind(text)
    except ValueError:
        raise UsageError(f"{name} takes a {'whole ' * (kind is int)}number, not {text!r}") from None
    if kind is not str and not 0 <= value < math.inf:
        raise UsageError(f"{name} must be 0 or more, not {text}")
    return value


def _pairs(texts: Sequence[str]) -> dict[str, str]:
    if bad := [text for text in texts if "=" not in text]:
        raise UsageError(f"a setting is written name=value, and {bad[0]!r} is not")
    return {
        name.strip().replace("-", "_"): value.strip() for name, _, value in (t.partition("=") for t in texts)
    }


def _method(name: str, test: str, changes: Mapping[str, str], shown: Sequence[str]) -> Method:
    defaults = import_module(METHODS[name].module).settings_for(name, test, changes.get("preset"))
    kinds = get_type_hints(type(defaults))
    # `lambda` is the paper's name, and Python's keyword.
    known = {f.name.rstrip("_"): f.name for f in fields(defaults)}
    typed = {
        known[key]: _typed(key, text, kinds[known[key]]) for key, text in changes.items() if key != "preset"
    }
    title = ",".join(f"{key}={changes[key]}" for key in shown)
    return Method(name, f"{name}:{title}" if title else name, replace(defaults, **typed))


def _setting_names(name: str, test: str) -> list[str]:
    module = import_module(METHODS[name].module)
    names = [f.name.rstrip("_") for f in fields(module.settings_for(name, test, None))]
    return names + ["preset"] * hasattr(module, "PRESETS")


def parse_methods(test: str, specs: Sequence[str], settings: Sequence[str]) -> list[Method]:
    """Each spec is `name` or `name:key=value,key=value`.

    `settings` (`key=value`) go to every method that has them, and `key=one,two` makes a method of each.
    """
    common, used = _pairs(settings), set()
    methods: dict[str, Method] = {}
    for spec in specs:
        name, _, own_text = spec.partition(":")
        offered = [known for known, entry in METHODS.items() if test in entry.tests]
        if name not in offered:
            raise UsageError(
                f"the {test} test has no method called {name!r}. Choose from: {', '.join(offered)}"
            )
        own, known = _pairs(own_text.split(",") if own_text else []), _setting_names(name, test)
        if unknown := own.keys() - set(known):
            raise UsageError(f"{name} has no setting {min(unknown)}. It has: {', '.join(known) or 'none'}")
        used |= common.keys() & set(known)
        swept = {key: text.split(",") for key, text in common.items() if key in known and key not in own}
        shown = [*own, *(key for key, values in swept.items() if len(values) > 1)]
        for values in product(*swept.values()):
            method = _method(name, test, dict(zip(swept, values, strict=True)) | own, shown)
            if hasattr(method.module, "check"):
                method.module.check(method.settings, test)
            methods[method.title] = method
    if unused := common.keys() - used:
        raise UsageError(f"none of the methods named has a setting {min(unused)}")
    return list(methods.values())


def best_class(probabilities: Floats, classes: Sequence[Label]) -> tuple[Label, float]:
    return classes[int(probabilities.argmax())], float(probabilities.max())
