"""The examiner's ink: highlighter, and any coloured pen that has made marks but no drawing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels, Points
from cogdraw.page.ink.separate import MARK_LEVEL

_SAMPLE_PX = 500
#: Of the light that an ink takes from the channel that it darkens most, the share that it leaves to another.
_COLOURED = 0.36
#: Inks are the same within this many of OpenCV's 180 hues.
_SAME_HUE = 22
#: As shares of the page: a highlighter's least width, a drawing's least size, and the gaps within a drawing.
_HIGHLIGHTER, _SMALLEST_DRAWING, _GAPS = 0.007, 0.07, 0.1
#: The length of a drawing's lines, as a multiple of its size. A tick has 1.5, and a cross up to 2.8.
_INTRICATE = 3.0
#: The least length of a drawing's lines, as a share of that of all other ink around it.
_OWN_SHARE = 0.4


#: The least length of another ink within a drawing, as a share of its own, for the two to have made it together.
_SHARED = 0.12

#: `marks` are a pen's ticks and notes. `shared` is a pen that has made a drawing together with another ink.
Use = Literal["highlighter", "marks", "shared"]


@dataclass(frozen=True)
class SecondInk:
    use: Use
    marks: Points
    #: Gives the ink without it.
    lifted: Callable[[Pixels], Pixels]


def _square(side_px: float) -> Pixels:
    return np.ones((int(side_px) | 1,) * 2, np.uint8)


def _length(mask: Pixels) -> float:
    edges = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_TC89_L1)[0]
    return sum(cv2.arcLength(edge, True) for edge in edges) / 2


def _use_of(own: Pixels, others: Pixels) -> Use | None:
    """None if this ink has made a drawing by itself."""
    side, drawn = max(own.shape), False
    for edge in cv2.findContours(
        cv2.dilate(own, _square(_GAPS * side)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )[0]:
        cluster = cv2.fillPoly(np.zeros_like(own), [edge], 255) & own
        x, y, width, height = cv2.boundingRect(cluster)
        size, length = max(width, height), _length(cluster)
        around = others[
            max(0, y - size // 2) : y + height + size // 2, max(0, x - size // 2) : x + width + size // 2
        ]
        intricate = size > _SMALLEST_DRAWING * side and length > _INTRICATE * size
        if intricate and length > _OWN_SHARE * _length(around):
            hull = cv2.fillConvexPoly(np.zeros_like(own), cv2.convexHull(cv2.findNonZero(cluster)), 255)
            if _length(others & cv2.dilate(hull, _square(0.3 * size))) > _SHARED * length:
                return "shared"
            drawn = True
    return None if drawn else "marks"


class _Colours:
    """The colour of the marks on a reduced page, as if its paper were white."""

    def __init__(self, colour: Pixels, ink: Pixels, gain: float) -> None:
        self._colour, self._gain = colour, gain
        small, self._ink = colour, ink
        while max(small.shape) >= 1.5 * _SAMPLE_PX and min(self._ink.shape) > 3:
            small, self._ink = (
                cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
                for picture in (small, self._ink)
            )
        self.step = ink.shape[0] / small.shape[0]
        coarse = cv2.resize(small, (64, 64), interpolation=cv2.INTER_NEAREST)
        self._paper = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, _square(7))
        # JPEG spreads a line's colour wider than its darkness, so both are spread.
        whitened = cv2.divide(cv2.blur(small, (3, 3)), cv2.resize(self._paper, small.shape[1::-1]), scale=255)
        self._hue = cv2.cvtColor(whitened, cv2.COLOR_RGB2HSV)[..., 0]
        self._taken = cv2.split(cv2.bitwise_not(whitened))
        red, green, blue = self._taken
        self._most, self._least = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
        self._purity = cv2.divide(cv2.subtract(self._most, self._least), self._most, scale=255)
        self._coloured = (self._purity > 255 * _COLOURED) & (cv2.subtract(self._most, self._least) > 18)

    def _of_hue(self, mask: Pixels) -> Iterator[Pixels]:
        """The mask in parts, one for each of the commonest hues."""
        for _ in range(3):
            if np.count_nonzero(mask) < 12:
                return
            counts = np.bincount(self._hue[mask], minlength=180)
            commonest = np.convolve(np.tile(counts, 3), np.bartlett(_SAME_HUE), "same")[180:360].argmax()
            alike = np.abs((np.arange(256) - commonest + 90) % 180 - 90) <= _SAME_HUE
            part = mask & cv2.LUT(self._hue, alike.astype(np.uint8)).view(bool)
            mask = mask & ~part
            yield part.astype(np.uint8) * 255

    def highlighters(self) -> list[Pixels]:
        light = self._coloured & (self._most > 50) & (self._least < 30) & (self._ink < 100 * self._gain)
        width = _square(max(3, _HIGHLIGHTER * max(light.shape)))
        broad = cv2.morphologyEx(light.view(np.uint8), cv2.MORPH_OPEN, width)
        # The strokes under it cut it into pieces.
        coloured = cv2.dilate(self._coloured.view(np.uint8) * 255, _square(len(width)))
        return [
            cv2.min(cv2.dilate(part, _square(3 * len(width))), coloured)
            for part in self._of_hue(broad.view(bool))
        ]

    def pens(self, highlighted: list[Pixels]) -> Iterator[tuple[Use, Pixels]]:
        marked = self._ink > 2 * MARK_LEVEL
        for part in highlighted:
            marked &= cv2.dilate(part, _square(3)) == 0
        for own in self._of_hue(marked & self._coloured):
            beside = cv2.dilate(own, _square(5)) > 0
            others = (marked & ~beside).astype(np.uint8)
            # A lens or a file's compression leaves coloured fringes, which cling to black strokes.
            fringe = cv2.countNonZero(own) < max(12, 0.55 * np.count_nonzero(marked & beside))
            if fringe or not others.any() or (use := _use_of(own, others)) is None:
                continue
            # A dull ink is coloured in some places and not in others.
            colours = [
                np.array([cv2.mean(taken, mask)[0] for taken in self._taken]) for mask in (own, others)
            ]
            if np.ptp(colours[0] / colours[0].max() - colours[1] / max(colours[1].max(), 1)) > 0.3:
                yield use, own

    def lift(self, ink: Pixels, own: Pixels) -> None:
        """Take one ink out, in place. What lies under it shows in the channel that it darkens least."""
        channel = int(np.argmin([cv2.mean(taken, own)[0] for taken in self._taken]))
        size = ink.shape[::-1]
        zone = cv2.resize(cv2.dilate(own, _square(3)), size, interpolation=cv2.INTER_NEAREST)
        x, y, width, height = cv2.boundingRect(zone)
        box = np.s_[max(0, y - 8) : y + height + 8, max(0, x - 8) : x + width + 8]
        paper = cv2.resize(self._paper[..., channel], size)[box]
        under = cv2.bitwise_not(cv2.divide(self._colour[box][..., channel], paper, scale=255))
        pure = cv2.resize(own, size, interpolation=cv2.INTER_NEAREST)[box] > 0
        core = pure & (ink[box] >= np.quantile(ink[box][pure], 0.3))
        other = (under > 1.2 * np.quantile(under[core], 0.6) + 35).astype(np.uint8)
        standing, lying = (
            cv2.morphologyEx(other, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((2, 1), (1, 2))
        )
        other = cv2.max(standing, lying)
        left = cv2.min(ink[box], cv2.convertScaleAbs(under, alpha=self._gain)) * cv2.dilate(other, _square(3))
        ink[box] = np.where(zone[box], left, ink[box])


def second_inks(colour: Pixels, ink: Pixels, gain: float) -> Iterator[SecondInk]:
    """`gain` is how many times the ink has been strengthened."""
    colours = _Colours(colour, ink, gain)
    highlighted = colours.highlighters()
    pens = list(colours.pens(highlighted))

    def found(use: Use, masks: list[Pixels], also: list[Pixels]) -> SecondInk:
        def lifted(whole: Pixels) -> Pixels:
            rest = whole.copy()
            for own in (*also, *masks):
                colours.lift(rest, own)
            return rest

        rows, columns = np.nonzero(np.max(masks, axis=0))
        return SecondInk(use, colours.step * (columns + 1j * rows)[:: 1 + len(rows) // 400], lifted)

    if marks := [own for use, own in pens if use == "marks"]:
        yield found("marks", marks, highlighted)
    elif highlighted:
        yield found("highlighter", highlighted, [])
    yield from (found(use, [own], []) for use, own in pens if use == "shared")
