"""Whether the visits that wait for review differ from those that were modelled, as poorer drawings tend to."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from statsmodels.regression.linear_model import OLS

from cogdraw.cohort.observations import Observations
from cogdraw.core.geometry import Floats, Indices

#: With fewer people than this on either side, a difference is given without a test.
_FEWEST_PEOPLE = 5
_CLEARLY = 0.05


@dataclass(frozen=True)
class Difference:
    """The mean of one trait among the visits that were used, and among those that wait for review."""

    #: The measure that was modelled.
    measure: str
    #: A covariate, `lag`, or `suggested value` for cogdraw's own value of the measure.
    trait: str
    #: The mean among the visits that were used.
    used: float
    #: The mean among those that wait.
    waiting: float
    #: How many visits the first mean is of.
    used_drawings: int
    #: How many visits the second mean is of.
    waiting_drawings: int
    #: The low end of the 95% interval of `waiting` minus `used`. With too few people it is `None`.
    ci_low: float | None = None
    #: The high end of that interval.
    ci_high: float | None = None
    #: The p-value of the difference, which allows for several visits by one person.
    p: float | None = None

    @property
    def is_clear(self) -> bool:
        return self.p is not None and self.p < _CLEARLY


def _tested(values: Floats, waits: Floats, people: Indices) -> tuple[float, ...]:
    fewer = min(len(np.unique(people[waits == side])) for side in (0, 1))
    if fewer < _FEWEST_PEOPLE or not any(np.ptp(values[waits == side]) for side in (0, 1)):
        # Without any spread there is no standard error, and a difference speaks for itself.
        return ()
    model = OLS(values, np.column_stack((np.ones(len(values)), waits)))
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": people})
    difference, error, t = float(fit.params[1]), float(fit.bse[1]), stats.t(fewer - 1)
    reach = float(t.ppf(0.975)) * error
    return difference - reach, difference + reach, float(2 * t.sf(abs(difference) / error))


def differences(seen: Observations) -> tuple[Difference, ...]:
    if seen.waiting is None or not len(seen.values):
        return ()
    both, found = seen.joined(seen.waiting), []
    people = np.unique(both.participants, return_inverse=True)[1]
    waits = (np.arange(len(people)) >= len(seen.values)).astype(float)
    for trait, values in {"suggested value": both.values, **both.covariates, "lag": both.lag}.items():
        known = ~np.isnan(values)
        used, waiting = (values[known & (waits == side)] for side in (0, 1))
        if len(waiting):
            test = _tested(values[known], waits[known], people[known])
            means = float(used.mean()), float(waiting.mean())
            found.append(Difference(seen.measure, trait, *means, len(used), len(waiting), *test))
    return tuple(found)


def with_suggestions(seen: Observations) -> Observations | None:
    """As if each suggested value had been accepted."""
    if seen.waiting is None or np.isnan(seen.waiting.values).all():
        return None
    return seen.joined(seen.waiting.only(np.flatnonzero(~np.isnan(seen.waiting.values))))
