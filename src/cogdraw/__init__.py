"""Score the drawing tests of dementia screening, offline, with the evidence drawn on the picture."""

from importlib import import_module
from typing import TYPE_CHECKING

from cogdraw.api import explain, score, score_files
from cogdraw.core.errors import CogdrawError, InputError, OutputError, UsageError
from cogdraw.core.result import Result
from cogdraw.core.scale import Score
from cogdraw.version import __version__

if TYPE_CHECKING:
    from cogdraw.learning.evaluation.evaluate import evaluate
    from cogdraw.learning.evaluation.train import train
else:

    def __getattr__(name: str) -> object:
        # These load SciPy and Matplotlib, which would triple the time to a first score.
        if name in ("evaluate", "train"):
            return getattr(import_module(f"cogdraw.learning.evaluation.{name}"), name)
        raise AttributeError(f"module 'cogdraw' has no attribute {name!r}")


__all__ = [
    "CogdrawError",
    "InputError",
    "OutputError",
    "Result",
    "Score",
    "UsageError",
    "__version__",
    "evaluate",
    "explain",
    "score",
    "score_files",
    "train",
]
