"""Score the drawing tests of dementia screening, offline, with the evidence drawn on the picture."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from cogdraw.api import explain, score, score_files
from cogdraw.core.errors import CogdrawError, InputError, OutputError, UsageError
from cogdraw.core.prediction import Prediction
from cogdraw.core.result import Result
from cogdraw.core.scale import Score
from cogdraw.output.frames import to_frame
from cogdraw.version import __version__

#: These load SciPy and Matplotlib, which would triple the time to a first score.
_ON_FIRST_USE = {
    "analyse_cohort": "cogdraw.cohort.analysis:analyse",
    "evaluate": "cogdraw.learning.evaluation.evaluate:evaluate",
    "train": "cogdraw.learning.evaluation.train:train",
}

if TYPE_CHECKING:
    from cogdraw.cohort.analysis import analyse as analyse_cohort
    from cogdraw.learning.evaluation.evaluate import evaluate
    from cogdraw.learning.evaluation.train import train
else:

    def __getattr__(name: str) -> object:
        if name in _ON_FIRST_USE:
            return resolve_name(_ON_FIRST_USE[name])
        raise AttributeError(f"module 'cogdraw' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *_ON_FIRST_USE})


__all__ = [
    "CogdrawError",
    "InputError",
    "OutputError",
    "Prediction",
    "Result",
    "Score",
    "UsageError",
    "__version__",
    "analyse_cohort",
    "evaluate",
    "explain",
    "score",
    "score_files",
    "to_frame",
    "train",
]
