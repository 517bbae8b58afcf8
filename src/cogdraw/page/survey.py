"""A page is surveyed once, however many tests then look for their drawings on it.

Each step is taken only when something asks for it, so a page without drawings is glanced at and never cleaned.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cogdraw.core.geometry import Box, Points
from cogdraw.core.page import Page
from cogdraw.page.cleaning.clean import clean
from cogdraw.page.cleaning.cleaned import Cleaned
from cogdraw.page.ink.lone import lone_figure
from cogdraw.page.ink.separate import Ink, separate
from cogdraw.page.regions.finding import Glance
from cogdraw.page.regions.holding import Holding, holdings
from cogdraw.page.regions.naming import agreement, drawings_at, look_at
from cogdraw.page.regions.region import Region
from cogdraw.page.regions.vocabulary import DRAWINGS, TESTS, Kind
from cogdraw.pen.drawn import Drawn

#: A picture no larger than this is cleaned about as quickly as it is glanced at, and is often one cropped drawing.
_SMALL_PX = 1000
#: How well a drawing's box must agree with that of all the ink, for the picture to hold little else, and nothing else.
_ALL_THE_INK, _NO_MORE_INK = 0.7, 0.9
#: One figure among scattered ones can pass for a test's drawing, but holds less than this share of a recording.
_MOST_INK = 0.4


def _within(points: Points, box: Box) -> NDArray[np.bool_]:
    across = (box.left < points.real) & (points.real < box.right)
    return np.asarray(across & (box.top < points.imag) & (points.imag < box.bottom))


def _share_recognised(points: Points, regions: tuple[Region, ...]) -> float:
    inside = [_within(points, region.box.grown(2)) for region in regions if region.probability(*TESTS) > 0.5]
    return float(np.any(inside, 0).mean())


def _as_recorded(region: Region, drawn: Drawn) -> Region:
    """A recording says what was printed on its sheet, so that need not be guessed."""

    def holds(lines: Points) -> bool:
        return bool(_within(drawn.to_page(lines), region.box.grown(2)).any())

    printed, by_hand = any(map(holds, drawn.printed)), holds(drawn.strokes.points)
    return replace(region, printed=float(printed and not by_hand), partly_printed=float(printed and by_hand))


@dataclass(frozen=True)
class Survey:
    #: The picture as it came, and the way to clean it.
    given: Page
    cleaning: Callable[[], Cleaned]
    #: The strokes behind the ink, if the page was drawn from a pen recording.
    drawn: Drawn | None = None
    #: The glance at `given`, if another survey has already taken it.
    glanced: Glance | None = None
    #: Whether the user named no test, as for a packet.
    for_any_test: bool = False

    @cached_property
    def cleaned(self) -> Cleaned:
        return self.cleaning()

    @property
    def page(self) -> Page:
        return self.cleaned.page

    @property
    def ink(self) -> Ink:
        return self.cleaned.ink

    @cached_property
    def _lone(self) -> Box | None:
        return lone_figure(self.ink.strength)

    @cached_property
    def _first_glance(self) -> Glance:
        return self.glanced or Glance(self.given.grey)

    @cached_property
    def _glance(self) -> Glance:
        """At the page as it was cleaned, unless the first glance saw no reason to clean it."""
        if not self._first_glance.places or self.cleaned.warp is None:
            return self._first_glance
        return Glance(self.page.grey)

    @cached_property
    def _cropped(self) -> Region | None:
        """The drawing that fills a small picture, which need not be searched for."""
        if max(self.given.grey.shape) > _SMALL_PX or (box := self._lone) is None:
            return None
        region = look_at(self.ink.strength, box).region
        if region.probability(*DRAWINGS) < 0.9 or (agrees := agreement(region.box, box)) < _ALL_THE_INK:
            return None
        # The ink's own box is exact, and the close look's is not.
        return replace(region, outline=box.corners) if agrees > _NO_MORE_INK else region

    @cached_property
    def drawings(self) -> tuple[Region, ...]:
        """Everything that looked as if it might be a drawing, with what a close look made of it."""
        if self._cropped is not None:
            found: tuple[Region, ...] = (self._cropped,)
        else:
            found = drawings_at(self.ink.strength, self._glance.places) if self._glance.places else ()
        if self.drawn is None:
            return found
        points = self.drawn.to_page(self.drawn.strokes.points)
        if len(points) and not self.drawn.printed and _share_recognised(points, found) < _MOST_INK:
            # All that a pen put on a bare sheet is one drawing, however far apart its pieces lie.
            box = Box.around(points).grown(2)
            found = (replace(look_at(self.ink.strength, box).region, outline=box.corners),)
        return tuple(_as_recorded(region, self.drawn) for region in found)

    @property
    def stickers(self) -> list[Box]:
        """Where a label with a name may be."""
        return [] if self._cropped or self.drawn else self._glance.stickers

    @cached_property
    def alone(self) -> bool:
        """Whether one drawing is all that the picture shows."""
        if len(self.drawings) != 1:
            return False
        if self.drawn is not None and not self.drawn.printed:
            lone: Box | None = Box.around(self.drawn.to_page(self.drawn.strokes.points))
        else:
            lone = self._lone
        return lone is not None and agreement(self.drawings[0].box, lone) > _ALL_THE_INK

    @property
    def may_have_lost_a_drawing(self) -> bool:
        """Whether the glance saw one where cleaning left nothing, or only the darkest bits of faint marks."""
        lost = [region for region in self.drawings if region.kind not in DRAWINGS]
        if not lost:
            return False
        faint = any(rival.doubt.code == "faint" for rival in self.cleaned.rivals)
        return faint or any(region.kind == "nothing" for region in lost)

    @property
    def blank(self) -> bool:
        if self.drawn is not None:
            return not len(self.drawn.strokes.points)
        return not self.drawings and self._glance.blank

    @cached_property
    def _holdings(self) -> dict[Kind, Holding]:
        if not self.drawings:
            return dict.fromkeys(TESTS, Holding(absent=1 - self._glance.strongest))
        return holdings(self.drawings, self.alone, self.for_any_test)

    def holding(self, kind: Kind) -> Holding:
        return self._holdings.get(kind, Holding())

    def otherwise(self, cleaned: Cleaned) -> "Survey":
        """The survey of this page when it is cleaned in a rival way."""
        glance = self._glance if cleaned.page is self.page and not self._cropped else None
        return Survey(
            cleaned.page, lambda: replace(cleaned, warp=None), glanced=glance, for_any_test=self.for_any_test
        )


def survey(sheet: Page | Drawn) -> Survey:
    if isinstance(sheet, Page):
        return Survey(sheet, lambda: clean(sheet))
    # A recording has no paper to be damaged.
    return Survey(sheet.page, lambda: Cleaned(sheet.page, separate(sheet.page)), sheet)
