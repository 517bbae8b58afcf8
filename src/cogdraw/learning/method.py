"""A trainable method, as a declared value, and what it is given while it trains."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from cogdraw.core.geometry import Floats
from cogdraw.core.prediction import Explanation
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scorer
from cogdraw.core.sheet import Sheet
from cogdraw.core.test import Test
from cogdraw.learning.dataset import Dataset, Label
from cogdraw.learning.reading import Viewpoint
from cogdraw.learning.samples import Progress, Samples
from cogdraw.learning.splits import USUAL
from cogdraw.output.atomic import writing_to
from cogdraw.output.scratch import scratch_folder

SCRATCH = ".unfinished"
_Settings = TypeVar("_Settings")
_Fitted = TypeVar("_Fitted", bound="Fitted")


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
    """What a method adds to an evaluation."""

    table: dict[str, dict[str, float]]
    values: dict[str, Any]
    png: bytes


@dataclass(frozen=True)
class Supplementer(Generic[_Fitted]):
    #: What to keep of one split, from its fitted model, its training part and its test part.
    notes_on: Callable[[_Fitted, Samples, Samples], dict[str, Floats]]
    summarise: Callable[[Sequence[dict[str, Floats]], Samples], Supplement]


@dataclass(frozen=True, eq=False)
class Method(Generic[_Settings, _Fitted]):
    """Its settings are a frozen dataclass, each field of which users may set by name."""

    defaults: Callable[[Test], _Settings]
    #: From the training part and the validation part.
    fit: Callable[[_Settings, Samples, Samples, Workspace], _Fitted]
    #: From what `Fitted.export` gave.
    load: Callable[[bytes, dict[str, Any], Scorer], Model]
    #: Whether it learns from the reader's measures, which ties its models to that reader.
    uses_measures: bool
    #: Whether it fits in a moment and needs no validation part.
    quick: bool = False
    usual_splits: str = USUAL
    presets: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    #: Refuses, before any drawing is read, what could not be trained.
    check: Callable[[_Settings, Test], None] | None = None
    #: What it needs of each page beyond its result.
    view: Callable[[_Settings], Viewpoint] | None = None
    #: Its own way of finding labels in a folder.
    read_folder: Callable[[Path], Dataset | None] | None = None
    supplementer: Supplementer[_Fitted] | None = None


def best_class(probabilities: Floats, classes: Sequence[Label]) -> tuple[Label, float]:
    return classes[int(probabilities.argmax())], float(probabilities.max())
