"""What a simulated person sets out to draw, faults included."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

FaceKind = Literal["drawn", "oval", "printed", "open", "lobed", "boxy", "square", "none"]
Script = Literal["common", "continental", "unknown"]
Quirk = Literal[
    "sketched face",
    "spiral face",
    "wavy face",
    "abandoned circle",
    "long ticks",
    "dots for ticks",
    "long spokes",
    "on the rim",
    "far outside",
    "far inside",
    "slanted",
    "some turned",
    "squeezed",
    "wide apart",
    "dotted",
    "circled",
    "overwritten",
    "struck out",
    "gone over",
    "scrawled",
    "hands off centre",
    "heavy hands",
    "bent hands",
    "one line",
    "struck-out hand",
    "time anywhere",
]


@dataclass(frozen=True)
class PlannedNumeral:
    value: int
    bearing_deg: float
    #: 1 is on the person's ring of numerals, 0 at the centre.
    reach: float = 1.0


@dataclass(frozen=True)
class PlannedHand:
    bearing_deg: float
    #: 1 reaches the ring of numerals.
    length: float


def dial(values: list[int]) -> tuple[PlannedNumeral, ...]:
    """Numerals evenly spaced from the 1 o'clock place onward. A value below 0 leaves its place empty."""
    step = 360 / len(values)
    return tuple(PlannedNumeral(v, step * (place + 1)) for place, v in enumerate(values) if v >= 0)


@dataclass(frozen=True)
class Plan:
    """By default, a tidy and correct clock that shows 11:10."""

    face: FaceKind = "drawn"
    numerals: tuple[PlannedNumeral, ...] = dial(list(range(1, 13)))
    hands: tuple[PlannedHand, ...] = (PlannedHand(333, 0.48), PlannedHand(60, 0.78))
    roman: bool = False
    turned_with_rim: bool = False
    outside: bool = False
    spokes: int = 0
    ticks: int = 0
    time_written: bool = False
    #: From 0, steady, to 1, barely legible.
    mess: float = 0.1
    script: Script = "common"
    #: In radii. By default it is the writer's choice.
    numeral_height: float | None = None
    quirks: frozenset[Quirk] = frozenset()

    @cached_property
    def mostly_in_order(self) -> bool:
        steps = np.diff([numeral.value for numeral in self.numerals])
        return len(steps) >= 3 and any((steps == step).mean() > 0.5 for step in (1, -1, 3, 5))
