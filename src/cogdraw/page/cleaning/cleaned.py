"""A cleaned page, and the other ways in which it might have been cleaned."""

from collections.abc import Callable
from dataclasses import dataclass

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Floats, Points
from cogdraw.core.page import Page
from cogdraw.page.ink.separate import Ink


@dataclass(frozen=True)
class Rival:
    """The page with some marks put back or taken out or, if there are no `marks`, seen from another angle."""

    #: Its size is the probability that the rival is right, if it scores higher.
    doubt: Doubt
    #: That probability if it scores lower. A stray mark or a tilt often spoils a drawing and seldom mends one.
    if_lower: float
    cleaned: Callable[[], "Cleaned"]
    #: Some points of each of those marks.
    marks: Points | None = None
    #: Whether a drawing that only this rival holds is the person's beyond doubt.
    stands_alone: bool = False


@dataclass(frozen=True)
class Cleaned:
    #: Of a photo, the sheet alone and seen from straight above.
    page: Page
    ink: Ink
    rivals: tuple[Rival, ...] = ()
    #: The outline of each patch that glare has whitened.
    glare: tuple[Points, ...] = ()
    #: The homography from the picture as it was given to `page`, if they differ.
    warp: Floats | None = None
