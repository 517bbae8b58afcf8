"""The terms that both models share: the covariates, lag, and each covariate's interaction with lag."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from cogdraw.cohort.fit import Coefficient, NoFit
from cogdraw.cohort.observations import Observations
from cogdraw.core.geometry import Floats, Indices

_SPARE_PARTICIPANTS = 3


@dataclass(frozen=True)
class Design:
    """Models are fitted in standard units, where the optimisers work best, and then converted."""

    terms: tuple[str, ...]
    x: Floats
    #: For each observation, the index of its participant.
    people: Indices
    lag_unit: float
    #: Takes coefficients of `x` to the covariates' own units.
    back: Floats
    #: For each term. Every term is a comparison between people, so people set the degrees of freedom.
    freedom: Indices
    centres: dict[str, float]
    notes: tuple[str, ...]

    def coefficients(self, measure: str, standard: Floats, covariance: Floats) -> tuple[Coefficient, ...]:
        estimates, errors = self.back @ standard, np.sqrt((self.back @ covariance @ self.back.T).diagonal())
        p = 2 * stats.t.sf(np.abs(estimates / errors), self.freedom)
        reach = stats.t.ppf(0.975, self.freedom) * errors
        rows = np.column_stack((estimates, errors, p, estimates - reach, estimates + reach)).tolist()
        return tuple(Coefficient(measure, term, *row) for term, row in zip(self.terms, rows, strict=True))


def design_of(seen: Observations, centred: bool) -> Design | NoFit:
    if not len(seen.values) or not np.ptp(seen.values):
        return NoFit("there are no drawings to model" if not len(seen.values) else "every value is the same")
    people, first = np.unique(seen.participants, return_inverse=True)[1], seen.baseline
    varying = {term: values for term, values in seen.covariates.items() if np.ptp(values) > 0}
    followed = len(np.unique(people[seen.lag != seen.lag[first][people]]))
    if followed < (needed := 1 + len(varying) + _SPARE_PARTICIPANTS):
        return NoFit(
            f"a model of change needs at least {needed} people seen more than once, and there are {followed}"
        )
    centres = {term: float(values[first].mean()) for term, values in varying.items()}
    spreads = np.array([1, *(values[first].std() for values in varying.values())])
    between = (
        np.column_stack([np.ones(len(people)), *(varying[term] - centres[term] for term in varying)])
        / spreads
    )
    lag_unit = float(seen.lag.std())
    x = np.hstack((between, between * seen.lag[:, None] / lag_unit))
    if np.linalg.matrix_rank(x) < x.shape[1]:
        return NoFit("the covariates cannot be told apart in these people. Leave one out")
    back = np.diag(1 / spreads)
    if not centred:
        back[0, 1:] = -np.array(list(centres.values())) / spreads[1:]
        centres = dict.fromkeys(centres, 0.0)
    constant = (term for term in seen.covariates if term not in varying)
    return Design(
        ("intercept", *varying, "lag", *(f"{term}:lag" for term in varying)),
        x,
        people,
        lag_unit,
        np.kron(np.diag([1, 1 / lag_unit]), back),
        np.repeat([len(first), followed], len(spreads)) - len(spreads),
        centres,
        tuple(f"Everyone has the same {term}, so it is not in the model." for term in constant),
    )
