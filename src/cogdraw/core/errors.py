"""The errors that users can meet. Each message names the cause and the cure."""

from collections.abc import Iterator
from contextlib import contextmanager


class CogdrawError(Exception):
    """The base of every error that cogdraw raises on purpose."""


class InputError(CogdrawError):
    """A file or a page cannot be read. In a batch it becomes a row with the status `error`."""


class UsageError(CogdrawError):
    """The request itself is wrong, so nothing was scored."""


class OutputError(CogdrawError):
    """A table or a report cannot be written. What stood at its path is untouched."""


@contextmanager
def needing_train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(
            f"this needs {error.name}, which is in the train extra. In cogdraw's folder, run: pip install '.[train]'"
        ) from None
