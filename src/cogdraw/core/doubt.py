"""Why a score may be wrong."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from cogdraw.core.remark import Remark


@dataclass(frozen=True)
class Doubt(Remark):
    """`size` is the probability that it makes `scales` wrong. With no `scales` it bears on the whole row."""

    #: By default it is as likely as not, which no site would pass unseen.
    size: float = 0.5

    def bears_on(self, columns: Collection[str]) -> bool:
        return not self.scales or any(column in columns for column in self.scales)


def confidence_in(columns: Collection[str], doubts: Iterable[Doubt]) -> float:
    """The probability that all of these columns are right, if the doubts are independent."""
    return math.prod(1 - doubt.size for doubt in doubts if doubt.bears_on(columns))
