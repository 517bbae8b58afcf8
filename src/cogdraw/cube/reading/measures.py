"""What is measured of a cube. Lengths are percentages of its side, and only lines that were drawn count."""

from cmath import phase
from dataclasses import dataclass
from math import degrees

from cogdraw.cube.reading.parts import Cube, Line, Model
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
    return -degrees(phase(step)) % 180


def _between_deg(one_deg: float, other_deg: float) -> float:
    return abs((one_deg - other_deg + 90) % 180 - 90)


def _line_set(four: list[Line], limits: Tolerances) -> LineSet:
    mean = sum(line.step for line in four) / 4
    lines = tuple(line for line in four if is_drawn(line, limits))
    steps = [line.step for line in lines] or [mean]
    lengths = [max(abs(step), 1e-3) for step in steps]
    angles = [degrees(phase(step * mean.conjugate())) for step in steps]
    return LineSet(lines, mean, min(max(angles) - min(angles), 180), max(lengths) / min(lengths))


def recedes_deg(model: Model) -> float:
    return _direction_deg(complex(model.corners[4:].sum() - model.corners[:4].sum()))


def measure(cube: Cube, model: Model | None, limits: Tolerances) -> Measures:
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
