"""What was found in a clock drawing.

Positions are complex numbers x + iy on the upright drawing, y down, measured from its centre in units
of its radius: the face's, or where there is no face, that of the ring of numerals.
"""

from dataclasses import dataclass, field

import numpy as np

from cogdraw.core.geometry import Points

#: A numeral whose shape alone makes its value this probable counts as wholly legible.
_LEGIBLE = 0.6


@dataclass(frozen=True)
class Placement:
    """Where the upright drawing lies on the page."""

    centre: complex
    #: One radius to the drawing's right, in page pixels.
    unit: complex

    def to_dial(self, on_page: Points) -> Points:
        return np.asarray((on_page - self.centre) / self.unit)

    def to_page(self, on_dial: Points) -> Points:
        return np.asarray(on_dial * self.unit + self.centre)


@dataclass(frozen=True)
class Face:
    #: Points on the outline, clockwise, at most one for each 3 degrees.
    outline: Points = field(compare=False, repr=False)
    largest_gap_deg: float
    #: The longer axis of the best ellipse or rectangle over the shorter.
    elongation: float
    #: Root-mean-square distance from that shape, in percent of its radius.
    distortion_pct: float
    #: Median distance from it, which marks that touch the face do not disturb.
    waver_pct: float


@dataclass(frozen=True)
class Numeral:
    value: int
    centre: complex
    height: float
    #: Clockwise from upright, -180 to 180.
    turn_deg: float
    roman: bool
    #: Whether it belongs to the ordered ring, and is not an extra or out of order.
    in_sequence: bool
    #: The probability of this value from the shape alone.
    legibility: float

    @property
    def legible(self) -> float:
        """1 if it can be read by itself, and less for a scrawl."""
        return min(1, self.legibility / _LEGIBLE)


@dataclass(frozen=True)
class Hand:
    tail: complex
    tip: complex
    arrow: bool
    confidence: float

    @property
    def length(self) -> float:
        return abs(self.tip - self.tail)


@dataclass(frozen=True)
class Parts:
    face: Face | None
    #: Clockwise from the top.
    numerals: tuple[Numeral, ...]
    anticlockwise: bool
    #: Shortest first.
    hands: tuple[Hand, ...]
    #: The total length of lines that divide the face.
    spoke_length: float
    #: Where the time was written out in figures.
    written_time: complex | None
    #: The share of the ink within the drawing that belongs to none of these parts.
    unexplained_ink_pct: float
    #: How many twelfths of the dial have a tick.
    ticked_hours: int = 0

    @property
    def legible(self) -> float:
        """About how many numerals can be read, and are in sequence."""
        return sum(numeral.legible for numeral in self.numerals if numeral.in_sequence)
