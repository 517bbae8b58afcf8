"""The errors that users can meet. Each message names the cause and the cure."""


class CogdrawError(Exception):
    """Base of every error that cogdraw raises on purpose."""


class InputError(CogdrawError):
    """A file or a page cannot be read. In a batch it costs one `error` row."""


class UsageError(CogdrawError):
    """The request itself is wrong, so nothing was scored."""


class OutputError(CogdrawError):
    """A table or a report cannot be written. What stood at its path is untouched."""
