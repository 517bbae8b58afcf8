"""The settings of the `detector` method."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Settings:
    start: Literal["shipped", "scratch"] = "shipped"
    #: Each is 50 batches. From scratch, give it 100 or more.
    epochs: int = 8
    patience: int = 4
    learning_rate: float = 1e-4
