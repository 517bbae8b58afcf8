"""The ink that belongs to no part of the clock."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from cogdraw.clock.reading.parts import Hand, Numeral, Placement
from cogdraw.core.geometry import Floats, Indices, Pixels, Points, bearing
from cogdraw.page.detector.detection import Detection
from cogdraw.page.detector.vocabulary import MAP_STRIDE

_LINES = ("rim", "spoke", "tick", "hand")
#: In radii: how near to a hand its own ink lies, arrowhead and hub included.
_BESIDE_A_HAND = 0.16
_MOST_CLUMPS = 10


@dataclass(frozen=True)
class InkedCells:
    """The cells of the detector's maps that hold ink, but for those of the time in figures."""

    detection: Detection
    rows: Indices
    columns: Indices
    on_dial: Points
    #: Each cell's share of all the ink, and whether the detector gave it to a line.
    shares: Pixels
    of_a_line: Pixels

    @classmethod
    def of(cls, detection: Detection, placement: Placement, written_times: Points) -> "InkedCells":
        lines = np.sum([detection.map(kind) for kind in _LINES], 0)
        ink = cv2.resize(detection.view, lines.shape, interpolation=cv2.INTER_AREA)
        rows, columns = np.nonzero(ink > 0.12)
        cells = placement.to_dial(detection.frame.to_page((columns + 0.5 + 1j * (rows + 0.5)) * MAP_STRIDE))
        from_time = cells[:, None] - written_times
        kept = (np.abs(cells) < 1.1) & (np.abs(from_time.real / 2 + 1j * from_time.imag) > 0.3).all(1)
        rows, columns = rows[kept], columns[kept]
        shares = ink[rows, columns] / max(ink.sum(), 1e-6)
        return cls(detection, rows, columns, cells[kept], shares, lines[rows, columns] > 0.2)

    def left_over(self, numerals: Sequence[Numeral], hands: Sequence[Hand]) -> tuple[Floats, Floats]:
        """The shares of the cells that belong to no part, and 0 for the rest: what is stray, and what seems struck out."""
        centres = np.array([numeral.centre for numeral in numerals], complex)
        reaches = np.array([n.height * (0.7 + 0.2 * (n.value > 9 or n.roman)) + 0.04 for n in numerals])
        left = ~self.of_a_line & (np.abs(self.on_dial[:, None] - centres) > reaches).all(1)
        shares = self.shares * (left & self._clear_of(hands))
        struck = self.detection.map("withdrawn")[self.rows, self.columns] > 0.3
        return shares * ~struck, shares * struck

    def _clear_of(self, hands: Sequence[Hand]) -> Floats:
        tails, shafts = (
            np.array(p, complex) for p in ([h.tail for h in hands], [h.tip - h.tail for h in hands])
        )
        from_tails = self.on_dial[:, None] - tails
        along = (from_tails / shafts).real.clip(0, 1)
        return np.asarray((np.abs(from_tails - along * shafts) > _BESIDE_A_HAND).all(1))

    def ticked_hours(self) -> int:
        ticks = self.on_dial[self.detection.map("tick")[self.rows, self.columns] > 0.35]
        return len(set((np.round(bearing(ticks) / 30) % 12).tolist()))

    def of_no_hand(self, hands: Sequence[Hand]) -> float:
        """The share of the ink that looks like a hand's, and is near none of these."""
        like_a_hand = self.detection.map("hand")[self.rows, self.columns]
        return float(self.shares @ (like_a_hand * self._clear_of(hands)))

    def clumps(self, stray: Floats) -> Points:
        """The middles on the page of the largest clumps of stray ink."""
        spread: Pixels = np.zeros_like(self.detection.map("rim"))
        spread[self.rows, self.columns] = stray
        spread = cv2.GaussianBlur(spread, (0, 0), 1.5)
        # A clump of a hundredth of the ink, about the least that a numeral has, peaks near this.
        rows, columns = np.nonzero(
            (spread > 4e-4) & (spread >= cv2.dilate(spread, np.ones((5, 5), np.uint8)))
        )
        largest = np.argsort(-spread[rows, columns], kind="stable")[:_MOST_CLUMPS]
        return np.asarray(
            self.detection.frame.to_page((columns + 0.5 + 1j * (rows + 0.5))[largest] * MAP_STRIDE)
        )
