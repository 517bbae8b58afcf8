"""Measures in standard deviations from their mean, for the linear models."""

import numpy as np

from cogdraw.core.geometry import Floats


def means_and_spreads(rows: Floats) -> tuple[Floats, Floats]:
    """Of each column's known values. One that does not vary gets an infinite spread, and so counts for nothing."""
    known = np.ma.masked_invalid(rows)
    mean, spread = known.mean(0).filled(0), known.std(0).filled(0)
    return mean, np.where(spread > 1e-9, spread, np.inf)


def standardised(rows: Floats, mean: Floats, spread: Floats, farthest: float) -> Floats:
    """What could not be measured is taken as average."""
    return np.asarray(np.nan_to_num((rows - mean) / spread).clip(-farthest, farthest))
