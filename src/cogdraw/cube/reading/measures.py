"""What is measured of a cube. Lengths are percentages of its side, and only lines that were drawn count."""

from dataclasses import dataclass

import numpy as np

from cogdraw.cube.reading.parts import Cube, Line
from cogdraw.cube.tolerances import Tolerances
from cogdraw.cube.wireframe import SETS


@dataclass(frozen=True)
class LineSet:
    """Those that were drawn of four lines that should be parallel."""

    lines: tuple[Line, ...]
    #: The mean step of all four.
    step: complex
    #: The widest angle between two of them, and the longest over the shortest.
    spread_deg: float
    length_ratio: float


@dataclass(frozen=True)
class Measures:
    cube: Cube
    limits: Tolerances
    #: The front and back faces' two sets, then the set that recedes.
    sets: tuple[LineSet, ...]
    depth_pct: float
    #: The least angle between two sets.
    slant_deg: float
    #: Anticlockwise from the right, from 0 to 180, since a wire cube looks the same upside down.
    recedes_deg: float
    #: From the way that the model recedes.
    turn_deg: float
    model_seen: bool

    @property
    def found(self) -> tuple[Line, ...]:
        return tuple(line for group in self.sets for line in group.lines)

    @property
    def spread_deg(self) -> float:
        return max(group.spread_deg for group in self.sets)


def is_drawn(line: Line, limits: Tolerances) -> bool:
    return (
        100 * line.drawn_share >= limits.line_drawn_pct
        and 100 * line.slant_share >= limits.receding_slant_pct
    )


def _direction_deg(step: complex) -> float:
    return float(-np.angle(step, deg=True) % 180)


def _between_deg(one_deg: float, other_deg: float) -> float:
    return abs((one_deg - other_deg + 90) % 180 - 90)


def _line_set(four: list[Line], limits: Tolerances) -> LineSet:
    mean = sum(line.step for line in four) / 4
    lines = tuple(line for line in four if is_drawn(line, limits))
    steps = np.array([line.step for line in lines] or [mean])
    lengths = np.maximum(np.abs(steps), 1e-3)
    spread_deg = np.ptp(np.angle(steps * mean.conjugate(), deg=True))
    return LineSet(lines, mean, min(float(spread_deg), 180), float(lengths.max() / lengths.min()))


def recedes_deg(cube: Cube) -> float:
    return _direction_deg(sum(cube.lines[index].step for index in SETS[2]))


def measure(cube: Cube, model: Cube | None, limits: Tolerances) -> Measures:
    sets = tuple(_line_set([cube.lines[index] for index in four], limits) for four in SETS)
    across, up, back = (_direction_deg(group.step) for group in sets)
    return Measures(
        cube=cube,
        limits=limits,
        sets=sets,
        depth_pct=100 * min(abs(group.step) for group in sets) / cube.side_px,
        slant_deg=min(_between_deg(across, up), _between_deg(across, back), _between_deg(up, back)),
        recedes_deg=back,
        turn_deg=_between_deg(back, limits.model_recedes_deg if model is None else recedes_deg(model)),
        model_seen=model is not None,
    )
