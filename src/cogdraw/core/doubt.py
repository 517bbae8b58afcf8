"""Why a score may be wrong."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from cogdraw.core.remark import Remark


@dataclass(frozen=True)
class Doubt(Remark):
    """A reason why a score may be wrong. `str()` gives it as a sentence."""

    #: The probability that it makes those scales wrong. The default is one half, which no site would pass unseen.
    size: float = 0.5

    def bears_on(self, columns: Collection[str]) -> bool:
        return not self.scales or any(column in columns for column in self.scales)


def confidence_in(columns: Collection[str], doubts: Iterable[Doubt]) -> float:
    """The probability that all of these columns are right, if the doubts are independent."""
    return math.prod(1 - doubt.size for doubt in doubts if doubt.bears_on(columns))
