"""Every number that the trail's rule depends on. The published rule gives none, so these are cogdraw's own."""

from dataclasses import dataclass

from cogdraw.core.tolerances import SiteTolerances


@dataclass(frozen=True)
class Tolerances(SiteTolerances):
    """Each is in radii of the form's circles, so that it holds at any size."""

    #: The line may stop or turn this far from a circle's edge.
    miss_radii: float = 1.3
    #: A break in a link may be this long.
    gap_radii: float = 1.6
    #: The line into a circle may cross the line out of it up to this far from its edge.
    loop_radii: float = 1.2
