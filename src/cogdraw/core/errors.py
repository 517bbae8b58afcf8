"""The errors that users can meet. Each message names the cause and the cure."""

import sys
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


def how_to_install(extra: str) -> str:
    """It names this Python, in which pip finds cogdraw installed, whether from a folder, a wheel or git."""
    return f'To add it, run: "{sys.executable}" -m pip install "cogdraw[{extra}]"'


@contextmanager
def needing_train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(
            f"this needs {error.name}, which is in the train extra. {how_to_install('train')}"
        ) from None
