"""One thing for a page, before it is given a place and a size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cogdraw.core.geometry import Box, Pixels, Points
from cogdraw.page.regions.vocabulary import Kind, Maker


@dataclass(frozen=True)
class Stamp:
    """Print that is not a line, white on black."""

    picture: Pixels
    centre: complex
    height: float

    @property
    def corners(self) -> Points:
        half = complex(self.picture.shape[1] / self.picture.shape[0], 1) * self.height / 2
        return np.array([self.centre - half, self.centre + half])


@dataclass(frozen=True)
class Sketch:
    kind: Kind
    drawn: Sequence[Points] = ()
    printed: Sequence[Points] = ()
    stamps: Sequence[Stamp] = ()
    #: The strokes that cross it out.
    crossing: Sequence[Points] = ()

    @property
    def maker(self) -> Maker:
        if not self.drawn:
            return "print"
        return "both" if self.printed or self.stamps else "pen"

    @cached_property
    def box(self) -> Box:
        return Box.around(np.concatenate([*self.drawn, *self.printed, *(s.corners for s in self.stamps)]))

    def moved(self, factor: float, shift: complex) -> "Sketch":
        return replace(
            self,
            drawn=[stroke * factor + shift for stroke in self.drawn],
            printed=[stroke * factor + shift for stroke in self.printed],
            stamps=[Stamp(s.picture, s.centre * factor + shift, s.height * factor) for s in self.stamps],
            crossing=[stroke * factor + shift for stroke in self.crossing],
        )

    def fitted(self, place: Box) -> "Sketch":
        """As large as it can be in the middle of this place."""
        factor = min(place.width / max(self.box.width, 1e-6), place.height / max(self.box.height, 1e-6))
        return self.moved(factor, place.centre - self.box.centre * factor)
