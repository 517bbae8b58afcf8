"""Points and bearings.

A point is the complex number x + iy with y down, as in a picture, so that turning and scaling are
products. A bearing is in degrees clockwise from straight up, as on a dial.
"""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complexfloating[Any, Any]]
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.int_]
#: An 8-bit picture. OpenCV's annotations do not keep track of the element type.
Pixels = NDArray[Any]

_Angle = TypeVar("_Angle", float, Floats)


def heading(bearing_deg: Any) -> Any:
    """The unit step along a bearing, or along each of an array of them."""
    return -1j * np.exp(1j * np.radians(bearing_deg))


def bearing(step: Any) -> Any:
    """The bearing of a step, or of each of an array of them, from 0 to 360."""
    return np.degrees(np.arctan2(step.real, -step.imag)) % 360


def signed(angle_deg: _Angle) -> _Angle:
    """The same angle, from -180 to 180."""
    return (angle_deg + 180) % 360 - 180


def resample(stroke: Points, count: int) -> Points:
    """The same path with evenly spaced points."""
    travelled = np.concatenate(([0], np.abs(np.diff(stroke)).cumsum()))
    return np.interp(np.linspace(0, travelled[-1], count), travelled, stroke)


def distances(points: Points, starts: Points, ends: Points) -> Floats:
    """From points to the straight lines between starts and ends. The arguments broadcast."""
    steps = ends - starts
    along = ((points - starts) / (steps + 1e-9)).real.clip(0, 1)
    return np.asarray(np.abs(starts + along * steps - points))


def sixteenths(points: Points) -> NDArray[np.int32]:
    """Points for OpenCV's drawing functions with `shift=4`, which count from the middle of a pixel."""
    return ((xy(points) - 0.5) * 16).astype(np.int32)


def xy(points: Points) -> Floats:
    """Points as rows of x and y, which is what OpenCV takes."""
    return np.ascontiguousarray(points, dtype=np.complex64).view(np.float32).reshape(-1, 2)


@dataclass(frozen=True)
class Box:
    """An upright rectangle, measured between pixel edges."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Points) -> "Box":
        x, y = points.real, points.imag
        return cls(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def side(self) -> float:
        return max(self.width, self.height)

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def corners(self) -> Points:
        top_left, bottom_right = complex(self.left, self.top), complex(self.right, self.bottom)
        return np.array([top_left, top_left + self.width, bottom_right, bottom_right - self.width])

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def scaled(self, factor: float) -> "Box":
        return Box(self.left * factor, self.top * factor, self.right * factor, self.bottom * factor)

    def union(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def overlaps(self, other: "Box") -> bool:
        """Whether most of the smaller lies in the larger."""
        return self.shared_area(other) > 0.5 * min(self.area, other.area)

    def shared_area(self, other: "Box") -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)
