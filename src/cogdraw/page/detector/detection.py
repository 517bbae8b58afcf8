"""What the detector saw in one figure, in the page's pixels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Floats, Points, heading
from cogdraw.page.detector.vocabulary import MAP_STRIDE, TRAIT_STRIDE, Vocabulary, channels

_NEIGHBOURS = np.ones((3, 3), np.uint8)
_STEPS = np.add.outer(1j * np.arange(-1, 2), np.arange(-1, 2)).ravel()
_MAX_PEAKS = 40


@dataclass(frozen=True)
class Look:
    """One pass of the network."""

    frame: Frame
    view: Floats
    maps: Floats
    trait_logits: Floats
    whole_logits: Floats


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def logit(probability: Any) -> Any:
    """Log odds, kept finite at 0 and 1."""
    return np.log(probability + 1e-4) - np.log(1.0001 - probability)


def expit(log_odds: float) -> float:
    return float(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))


def _between_cells(grid: Floats, cells: Points) -> Floats:
    """Bilinear samples of (channel, y, x), as (point, channel)."""
    last = grid.shape[1] - 1.001
    x, y = np.clip(cells.real, 0, last), np.clip(cells.imag, 0, last)
    column, row = x.astype(int), y.astype(int)
    x, y = x - column, y - row
    upper = grid[:, row, column] * (1 - x) + grid[:, row, column + 1] * x
    lower = grid[:, row + 1, column] * (1 - x) + grid[:, row + 1, column + 1] * x
    return np.asarray((upper * (1 - y) + lower * y).T)


@dataclass(frozen=True)
class Detection:
    """The mean of one or more looks at a figure. Maps lie over the first look's view."""

    vocabulary: Vocabulary
    looks: tuple[Look, ...]

    def __add__(self, other: "Detection") -> "Detection":
        return Detection(self.vocabulary, self.looks + other.looks)

    @property
    def frame(self) -> Frame:
        return self.looks[0].frame

    @property
    def view(self) -> Floats:
        return self.looks[0].view

    @cached_property
    def _maps(self) -> dict[str, Floats]:
        return {}

    def map(self, kind: str) -> Floats:
        if kind not in self._maps:
            self._maps[kind] = self._mean_map(self.vocabulary.maps.index(kind))
        return self._maps[kind]

    def _mean_map(self, index: int) -> Floats:
        first = self.looks[0].maps[index]
        layers = [first]
        for look in self.looks[1:]:
            corners = self.frame.to_page((np.array([0, 1, 1j]) + 0.5 + 0.5j) * MAP_STRIDE)
            origin, right, down = look.frame.to_view(corners) / MAP_STRIDE - 0.5 - 0.5j
            steps = np.array([right - origin, down - origin, origin])
            flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
            layers.append(
                cv2.warpAffine(look.maps[index], np.array([steps.real, steps.imag]), first.shape, flags=flags)
            )
        return first if len(layers) == 1 else np.asarray(np.mean(layers, 0).clip(0, 1))

    def peaks(self, kind: str, at_least: float) -> tuple[Points, Floats]:
        """Where a kind of point was seen and how surely, surest first."""
        if self.map(kind).max() < at_least:
            return np.zeros(0, complex), np.zeros(0)
        heat = cv2.copyMakeBorder(self.map(kind), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
        rows, columns = np.nonzero((heat >= at_least) & (heat >= cv2.dilate(heat, _NEIGHBOURS)))
        order = np.argsort(-heat[rows, columns], kind="stable")[:_MAX_PEAKS]
        rows, columns = rows[order], columns[order]
        around = heat[rows[:, None] + _STEPS.imag.astype(int), columns[:, None] + _STEPS.real.astype(int)]
        weights = around**2
        cells = columns + 1j * rows - 0.5 - 0.5j + (weights * _STEPS).sum(1) / weights.sum(1)
        # A flat-topped peak can rise twice, a cell apart.
        first = ~np.tril(np.abs(cells[:, None] - cells) < 1.5, -1).any(1)
        return self.frame.to_page(cells[first] * MAP_STRIDE), heat[rows, columns][first].astype(float)

    def traits(self, points: Points) -> dict[str, NDArray[Any]]:
        """At each point: the probabilities of a class trait, or steps on the page."""
        traits = self.vocabulary.point_traits
        sums: dict[str, Any] = dict.fromkeys((trait.name for trait in traits), 0)
        for look in self.looks:
            in_view = look.frame.to_view(points)
            logits = _between_cells(look.trait_logits, in_view / TRAIT_STRIDE - 0.5 - 0.5j)
            for trait, where in zip(traits, channels(traits).values(), strict=True):
                said = logits[:, where]
                if trait.kind == "class":
                    sums[trait.name] += softmax(said)
                elif trait.kind == "step":
                    step = (said[:, 0] + 1j * said[:, 1]) * trait.unit_px
                    sums[trait.name] += look.frame.to_page(in_view + step) - points
                elif look is self.looks[0]:  # Rays of turned looks point elsewhere, and cannot be averaged.
                    rays = said * trait.unit_px * heading(np.arange(trait.size) * 360 / trait.size)
                    ends = look.frame.to_page(in_view[:, None] + rays)
                    sums[trait.name] = (ends - points[:, None]) * len(self.looks)
        return {name: total / len(self.looks) for name, total in sums.items()}

    def whole(self, name: str) -> Floats:
        """The probabilities of a trait of the whole view."""
        where = channels(self.vocabulary.view_traits)[name]
        return np.asarray(sum(softmax(look.whole_logits[where]) for look in self.looks) / len(self.looks))
