"""How points lie to straight links."""

import numpy as np

from cogdraw.core.geometry import Floats, Points


def distances(points: Points, starts: Points, ends: Points) -> Floats:
    """From points to the straight links between starts and ends. The arguments broadcast."""
    steps = ends - starts
    along = ((points - starts) / (steps + 1e-9)).real.clip(0, 1)
    return np.asarray(np.abs(starts + along * steps - points))
