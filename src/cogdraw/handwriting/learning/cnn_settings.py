"""The settings of the `cnn` method."""

from dataclasses import dataclass

from cogdraw.core.errors import UsageError


@dataclass(frozen=True)
class Settings:
    normalise: bool = True
    epochs: int = 200
    patience: int = 10
    learning_rate: float = 0.001
    batch: int = 32
    #: An epoch takes at most this many, so that a page of words does not outweigh four rows of llll.
    loops_per_recording: int = 32

    def __post_init__(self) -> None:
        if not (self.epochs and self.batch and self.loops_per_recording):
            raise UsageError("epochs, batch and loops_per_recording must be at least 1")
