"""One thing on a page, and what it may be."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from cogdraw.core.geometry import Box, Points
from cogdraw.page.regions.vocabulary import Kind


@dataclass(frozen=True, eq=False)
class Region:
    #: Points around it, in the pixels of the cleaned page.
    outline: Points = field(repr=False)
    #: The probability of each kind.
    kinds: Mapping[Kind, float]
    #: The probabilities that it is all print; that it is a person's pen in or over print; and that it is crossed out.
    printed: float = 0.0
    partly_printed: float = 0.0
    crossed_out: float = 0.0

    @cached_property
    def box(self) -> Box:
        return Box.around(self.outline)

    @property
    def kind(self) -> Kind:
        """The likeliest."""
        return max(self.kinds, key=lambda kind: self.kinds[kind])

    def probability(self, *kinds: Kind) -> float:
        """That it is any of these."""
        return min(1.0, sum(self.kinds[kind] for kind in kinds))

    def gap(self, other: "Region") -> float:
        """The bare paper between the two, in sides of the larger."""
        one, two = self.box, other.box
        across = max(one.left - two.right, two.left - one.right, 0)
        down = max(one.top - two.bottom, two.top - one.bottom, 0)
        return abs(complex(across, down)) / max(one.side, two.side)
