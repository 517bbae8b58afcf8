"""The ink that an eraser has taken away."""

import numpy as np
import shapely
from numpy.typing import NDArray

from cogdraw.core.geometry import Points, xy
from cogdraw.core.recording import Recording

#: The radius of an eraser whose size the file does not give, as a share of the drawing's longer side.
_USUAL_RADIUS = 0.02


def _rubbed_out(recording: Recording, places: Points, rows: NDArray[np.int_]) -> NDArray[np.bool_]:
    """Whether an eraser passed over each place after it was inked, at that row of the recording."""
    gone = np.zeros(len(places), bool)
    if recording.eraser_radius is None or not len(places):
        return gone
    usual = _USUAL_RADIUS * np.ptp(xy(places), axis=0).max()
    radius = np.nan_to_num(recording.eraser_radius, nan=usual)
    changes = np.diff(radius) != 0
    if recording.stroke is not None:
        changes |= np.diff(recording.stroke) != 0
    for rub in np.split(np.arange(len(radius)), np.flatnonzero(changes) + 1):
        if radius[rub[0]]:
            path = shapely.linestrings(xy(recording.points[np.append(rub, rub[-1])]))
            shapely.prepare(path)
            earlier = np.flatnonzero((rows < rub[0]) & ~gone)
            gone[earlier] = shapely.dwithin(path, shapely.points(xy(places[earlier])), radius[rub[0]])
    return gone


def what_is_left(
    recording: Recording, inked: NDArray[np.int_], lifted: NDArray[np.bool_]
) -> tuple[NDArray[np.int_], NDArray[np.bool_]]:
    """The inked rows that no eraser reached, and whether the line is broken between each and the next."""
    points = recording.points[inked]
    # A thin eraser can cross a quick stroke between two of its points.
    places = np.append(points, (points[:-1] + points[1:]) / 2)
    gone, crossed = np.split(_rubbed_out(recording, places, np.append(inked, inked[1:])), [len(inked)])
    piece = np.append(0, (lifted | crossed | gone[1:]).cumsum())
    return inked[~gone], np.diff(piece[~gone]) > 0
