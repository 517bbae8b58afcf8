"""What was read in a trail. Points are in the page's pixels, and lengths in radii of a circle."""

from dataclasses import dataclass

from cogdraw.core.geometry import Points


@dataclass(frozen=True)
class Join:
    """The person's line from one circle to another."""

    #: The earlier in the order first.
    circles: tuple[int, int]
    points: Points


@dataclass(frozen=True)
class Reading:
    """One way to read the labels and the line."""

    #: In the order 1, A, 2 and so on.
    centres: Points
    radius_px: float
    joins: tuple[Join, ...]
    #: All of the pen's ink, and that which belongs to no join.
    ink: Points
    stray: Points
    stray_radii: float


@dataclass(frozen=True)
class Parts:
    #: The circles that were found.
    centres: Points
    labels: tuple[int, ...]
    radius_px: float
    #: The clockwise turn that brings the labels upright.
    turn_deg: float
    #: Whether most labels are legible.
    plain: bool
    #: The likeliest. None if some circles were not found.
    reading: Reading | None = None
    #: The likeliest that joins the circles rightly where `reading` does not, or the reverse, and its chance.
    rival: Reading | None = None
    rival_chance: float = 0.0
