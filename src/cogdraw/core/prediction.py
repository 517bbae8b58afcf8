"""What a model that a site trained says of a drawing."""

from collections.abc import Sequence
from dataclasses import dataclass

from cogdraw.core.picture import Heat, Illustration


@dataclass(frozen=True)
class Explanation:
    #: Each measure's push towards a higher class, in log odds; or where a picture model looked.
    contributions: tuple[tuple[str, float], ...] = ()
    heat: Heat | None = None
    #: A figure of the model's own making, and the values behind it.
    figure: Illustration | None = None
    values: Sequence[object] = ()


@dataclass(frozen=True)
class Prediction:
    """What one trained model says of a page."""

    model: str
    label: int | str
    probability: float
    #: For each of the model's classes, in order.
    probabilities: tuple[float, ...]
    explanation: Explanation | None = None
