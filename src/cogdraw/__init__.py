"""Score the drawing tests of dementia screening, offline, with the evidence drawn on the picture."""

from cogdraw.api import score, score_files
from cogdraw.errors import CogdrawError, InputError, OutputError, UsageError
from cogdraw.result import Result, Score
from cogdraw.version import __version__

__all__ = [
    "CogdrawError",
    "InputError",
    "OutputError",
    "Result",
    "Score",
    "UsageError",
    "__version__",
    "score",
    "score_files",
]
