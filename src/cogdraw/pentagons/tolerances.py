"""Every number that the pentagon rule depends on. The published rule gives none, so these are cogdraw's own."""

from dataclasses import dataclass

from cogdraw.core.tolerances import SiteTolerances


@dataclass(frozen=True)
class Tolerances(SiteTolerances):
    #: A break in a line up to this share of a side is forgiven.
    gap_pct: float = 22
    #: The copy passes from this probability up.
    pass_probability: float = 0.5
    #: No hand keeps this close to straight sides, so such a figure is printed or ruled.
    printed_waver_pct: float = 0.2
