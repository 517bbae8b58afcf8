"""A glance at the whole page, before it is cleaned: where drawings and name stickers may be."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from cogdraw.core.geometry import Box, Pixels
from cogdraw.page.regions import shipped, views
from cogdraw.page.regions.vocabulary import KINDS

#: A close look costs little and a missed attempt much, so the faintest sign of a drawing gets one.
_WORTH_A_LOOK = 0.06
#: Bounds the time spent on a crowded page.
_MOST_DRAWINGS = 16


class Glance:
    def __init__(self, grey: Pixels) -> None:
        small, scale = views.glance(grey)
        self._cell_px = scale * views.GLANCE_CELL_PX
        rows, columns = (-(-side // views.GLANCE_CELL_PX) for side in small.shape)
        self._maps = shipped.run("finder", views.as_input(small))[0][:, :rows, :columns]
        self._middles = shipped.chance(self._maps[0])

    @property
    def strongest(self) -> float:
        """The probability that the likeliest place holds a drawing."""
        return float(self._middles.max())

    @cached_property
    def _likeliest(self) -> NDArray[np.intp]:
        """The kind of each cell."""
        return np.asarray(self._maps[5:].argmax(0))

    @property
    def blank(self) -> bool:
        return bool((self._likeliest == KINDS.index("nothing")).all())

    @cached_property
    def places(self) -> list[tuple[Box, float]]:
        """Each box that may hold a drawing, with that probability, likeliest first."""
        rows, columns = np.nonzero(self._middles > _WORTH_A_LOOK)
        chances = self._middles[rows, columns].astype(float)
        reaches = np.exp(self._maps[1:5, rows, columns].clip(max=5)) * np.array([[-1], [-1], [1], [1]])
        edges = (np.stack((columns, rows, columns, rows)) + 0.5 + reaches) * self._cell_px
        areas = (edges[2:] - edges[:2]).prod(0)
        places: list[tuple[Box, float]] = []
        while chances.any() and len(places) < _MOST_DRAWINGS:
            best = chances.argmax()
            common = np.minimum(edges[2:], edges[2:, [best]]) - np.maximum(edges[:2], edges[:2, [best]])
            shared = common.clip(min=0).prod(0)
            # Every cell near a drawing's middle gives its box, and their mean is the surest.
            same = shared > 0.4 * (areas + areas[best] - shared)
            places.append((Box(*np.average(edges, 1, same * chances**2).tolist()), float(chances[best])))
            chances[same] = 0
        return places

    @cached_property
    def stickers(self) -> list[Box]:
        """Where a label with a name is, to within a fortieth of the page."""
        labelled = (self._likeliest == KINDS.index("sticker")).astype(np.uint8)
        edges = cv2.findContours(labelled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        return [Box(x, y, x + w, y + h).scaled(self._cell_px) for x, y, w, h in map(cv2.boundingRect, edges)]
