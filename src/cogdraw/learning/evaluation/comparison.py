"""Whether methods differ, tested as in Raksasat et al. (2023), on their accuracies over the same splits."""

import warnings
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy import stats

from cogdraw.core.geometry import Floats


@dataclass(frozen=True)
class Contrast:
    """One-sided p-values. None where the accuracies do not vary enough to test."""

    method: str
    against: str
    difference: float
    #: Paired t-test that `method` is the more accurate.
    p_more_accurate: float | None
    #: F-test that its accuracy varies less.
    p_more_consistent: float | None


@dataclass(frozen=True)
class Comparison:
    anova_p: float | None
    contrasts: tuple[Contrast, ...]


def _finite(p: float) -> float | None:
    return float(p) if np.isfinite(p) else None


def _contrast(method: str, against: str, one: Floats, other: Floats) -> Contrast:
    freedom = len(one) - 1
    varied = np.ptp(one - other) > 1e-12
    more_accurate = stats.ttest_rel(one, other, alternative="greater").pvalue if varied else np.nan
    more_consistent = (
        stats.f.cdf(one.var() / other.var(), freedom, freedom) if np.ptp(other) > 1e-12 else np.nan
    )
    return Contrast(
        method, against, float((one - other).mean()), _finite(more_accurate), _finite(more_consistent)
    )


def compare(accuracies: dict[str, Floats]) -> Comparison | None:
    if len(accuracies) < 2 or len(next(iter(accuracies.values()))) < 2:
        return None
    # SciPy warns of constant input and returns NaN, which is reported as no test.
    with warnings.catch_warnings(action="ignore"):
        contrasts = (_contrast(a, b, accuracies[a], accuracies[b]) for a, b in permutations(accuracies, 2))
        return Comparison(_finite(stats.f_oneway(*accuracies.values()).pvalue), tuple(contrasts))
