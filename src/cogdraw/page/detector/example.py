"""One simulated view with its answers, ready to train on."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from cogdraw.core.geometry import Floats, Points
from cogdraw.page.detector.vocabulary import MAP_STRIDE, Vocabulary
from cogdraw.simulation import render

#: A class index, or a step or the lengths of rays in view pixels.
Answer = int | complex | Floats


@dataclass
class Example:
    """A trait that is given no answer is not trained on this example."""

    vocabulary: Vocabulary
    view: Floats
    maps: Floats = field(init=False)
    points: list[tuple[complex, dict[str, Answer]]] = field(default_factory=list)
    whole: dict[str, Answer] = field(default_factory=dict)

    def __post_init__(self) -> None:
        cells = self.vocabulary.side_px // MAP_STRIDE
        self.maps = np.zeros((len(self.vocabulary.maps), cells, cells), np.float32)

    def add_point(self, kind: str, point: complex, spread_px: float = 4.0, **traits: Answer) -> None:
        side = self.vocabulary.side_px
        if not (0 <= point.real < side and 0 <= point.imag < side):
            return
        centres = np.arange(MAP_STRIDE / 2, side, MAP_STRIDE)
        across, down = (np.exp(-0.5 * ((centres - at) / spread_px) ** 2) for at in (point.real, point.imag))
        layer = self.maps[self.vocabulary.maps.index(kind)]
        # Flat on top, so that the peak is 1 wherever in its cell the point falls.
        np.maximum(layer, np.minimum(1.35 * np.outer(down, across), 1), out=layer)
        if traits:
            self.points.append((point, traits))

    def add_lines(self, kind: str, strokes: list[Points]) -> None:
        if strokes:
            drawn = render.draw(np.zeros(self.view.shape, np.uint8), strokes, 1.5 * MAP_STRIDE)
            cells = cv2.resize(drawn, self.maps.shape[1:], interpolation=cv2.INTER_AREA)
            self.maps[self.vocabulary.maps.index(kind)] = cells / 255
