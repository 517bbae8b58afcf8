"""A pen recording as the file has it."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cogdraw.core.doubt import Doubt
from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Floats, Points

#: Four hours at 133 Hz.
MAX_POINTS = 2_000_000
MAX_RECORDING_BYTES = 200_000_000
TIME_UNITS_S = {"s": 1.0, "ms": 1e-3, "us": 1e-6}


def check_length(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(f"the recording has more than {MAX_POINTS:,} points. Split it")


@dataclass(frozen=True)
class Recording:
    #: The file's x + i y. Which way they point is in `axes`, if the format says.
    points: Points
    #: In the file's own unit, which is `time_unit_s` if the format says.
    time: Floats | None
    down: NDArray[np.bool_]
    pressure: Floats | None = None
    #: Where the format itself separates strokes, each point's stroke.
    stroke: Floats | None = None
    time_unit_s: float | None = None
    axes: str | None = None
    units_per_mm: float | None = None
    #: Lines that were on the sheet before the pen touched it, such as a model to copy.
    printed: tuple[Points, ...] = ()
    #: The file's format and bytes, which a study keeps.
    kind: str = ""
    content: bytes = field(default=b"", repr=False)
    path: Path | None = None
    #: Whether `down` rests on the pressure alone, which can drop out for a moment.
    down_by_pressure: bool = False
    #: Then its unit of time is sure, and `stroke` has every lift: a leap within one is only a gap in the samples.
    from_drawing_page: bool = False
    #: Above 0 where an eraser is on the paper, and NaN if its size is unknown. Those points are not `down`.
    eraser_radius: Floats | None = None
    #: What the file leaves open, in sentences.
    doubts: tuple[Doubt, ...] = ()
    #: When the instruction appeared, and when this attempt was given up, on the clock of `time`.
    instructed_at: float | None = None
    abandoned_at: float | None = None
    #: The attempts that were given up before this one, oldest first. None if the file does not keep them.
    earlier: tuple["Recording", ...] | None = None
    #: Under which of its test's conditions it was drawn, if the file says.
    condition: str | None = None
    #: The side of the square sheet in the file's unit, if the file says.
    sheet_side: float | None = None
    #: `pen`, `finger` or `mouse`, if the file says. There are several if the person changed over.
    drawn_with: tuple[str, ...] = ()
    #: The paths of the contacts that the drawing page took for a resting hand.
    set_aside: tuple[Points, ...] = ()

    def __post_init__(self) -> None:
        if not len(self.points):
            raise InputError("the recording has no points. Record or export it again")
        check_length(len(self.points))
        for name, values in (("position", self.points), ("time", self.time), ("pressure", self.pressure)):
            if values is not None and not (usable := np.abs(values) < 1e19).all():
                raise InputError(f"point {usable.argmin() + 1} has no usable {name}. Correct it or delete it")
