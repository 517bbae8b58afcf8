"""The paper's linear mixed model: covariates, lag and their interactions, with a random intercept and slope."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from statsmodels.regression.mixed_linear_model import MixedLM

from cogdraw.cohort.observations import Observations
from cogdraw.core.geometry import Floats

#: Each optimiser stalls on some data, so the next is tried until two agree on the best likelihood.
_OPTIMISERS = ("lbfgs", "bfgs", "powell", "nm")
_AGREEMENT = 1e-3
_SPARE_PARTICIPANTS = 3


@dataclass(frozen=True)
class Coefficient:
    measure: str
    term: str
    estimate: float
    se: float
    p: float
    ci_low: float
    ci_high: float


@dataclass(frozen=True)
class Fit:
    coefficients: tuple[Coefficient, ...]
    #: What each covariate was centred on, or 0.
    centres: dict[str, float]
    intercept_sd: float
    slope_sd: float
    residual_sd: float
    fitted: Floats
    residuals: Floats
    notes: tuple[str, ...]


@dataclass(frozen=True)
class NoFit:
    why: str


def _best(model: Any) -> Any:
    """The converged fit with the highest likelihood, if no optimiser got clearly higher without converging."""
    fits = []
    for optimiser in _OPTIMISERS:
        try:
            with warnings.catch_warnings(action="ignore"):  # Convergence is judged below.
                fit = model.fit(reml=True, method=[optimiser], maxiter=2000)
                if np.isfinite(fit.llf):
                    fits.append(fit)
        except (np.linalg.LinAlgError, ValueError):
            continue
        top = [
            fit for fit in fits if fit.converged and fit.llf > max(other.llf for other in fits) - _AGREEMENT
        ]
        if len(top) >= 2:
            break
    converged = [fit for fit in fits if fit.converged and fit.llf > max(other.llf for other in fits) - 0.05]
    return max(converged, key=lambda fit: fit.llf, default=None)


def _given_variances(
    fit: Any, x: Floats, y: Floats, lag: Floats, people: NDArray[np.intp]
) -> tuple[Floats, Floats]:
    """The coefficients' covariance and the residuals, as lme4 and SAS take them.

    statsmodels inverts the whole Hessian, which fails just where a variance is estimated as zero.
    """
    information, residuals = np.zeros((x.shape[1],) * 2), np.zeros(len(y))
    order = np.argsort(people, kind="stable")
    for own in np.split(order, np.flatnonzero(np.diff(people[order])) + 1):
        z = np.column_stack((np.ones(len(own)), lag[own]))
        precision = np.linalg.inv(z @ fit.cov_re @ z.T + fit.scale * np.eye(len(own)))
        information += x[own].T @ precision @ x[own]
        residuals[own] = fit.scale * precision @ (y[own] - x[own] @ fit.fe_params)
    return np.linalg.inv(information), residuals


def fit_model(seen: Observations, centred: bool) -> Fit | NoFit:
    if not len(seen.values) or not np.ptp(seen.values):
        return NoFit("there are no drawings to model" if not len(seen.values) else "every value is the same")
    people, first = np.unique(seen.participants, return_inverse=True)[1], seen.baseline
    varying = {term: values for term, values in seen.covariates.items() if np.ptp(values) > 0}
    notes = [
        f"Everyone has the same {term}, so it is not in the model."
        for term in seen.covariates
        if term not in varying
    ]
    followed = len(np.unique(people[seen.lag != seen.lag[first][people]]))
    if followed < (needed := 1 + len(varying) + _SPARE_PARTICIPANTS) or len(people) <= 2 * len(first):
        return NoFit(
            f"a slope for each person needs at least {needed} people seen more than once, and more than two drawings a person "
            f"on average; there are {followed}, and {len(people) / len(first):.1f}"
        )

    # Fitted in standard units, where the optimisers work best, and then converted.
    centres = {term: float(values[first].mean()) for term, values in varying.items()}
    spreads = np.array([1, *(values[first].std() for values in varying.values())])
    between = (
        np.column_stack([np.ones(len(people)), *(varying[term] - centres[term] for term in varying)])
        / spreads
    )
    y_unit, lag_unit = seen.values.std(), seen.lag.std()
    y, lag = seen.values / y_unit, seen.lag / lag_unit
    x = np.hstack((between, between * lag[:, None]))
    if np.linalg.matrix_rank(x) < x.shape[1]:
        return NoFit("the covariates cannot be told apart in these people. Leave one out")
    fit = _best(MixedLM(y, x, people, np.column_stack((np.ones(len(y)), lag))))
    if fit is None or fit.scale < 1e-8:
        return NoFit("the fit did not converge")
    covariance, residuals = _given_variances(fit, x, y, lag, people)

    if not centred:
        shifts, centres = np.array(list(centres.values())), dict.fromkeys(centres, 0.0)
    back = np.diag(y_unit / spreads)
    back[0, 1:] = 0 if centred else -shifts * back.diagonal()[1:]
    back = np.kron(np.diag([1, 1 / lag_unit]), back)
    estimates, errors = back @ fit.fe_params, np.sqrt((back @ covariance @ back.T).diagonal())
    # Every term is a comparison between people, so people set the degrees of freedom.
    freedom = np.repeat([len(first), followed], len(spreads)) - len(spreads)
    p, reach = 2 * stats.t.sf(np.abs(estimates / errors), freedom), stats.t.ppf(0.975, freedom) * errors
    terms = ["intercept", *varying, "lag", *(f"{term}:lag" for term in varying)]
    rows = np.column_stack((estimates, errors, p, estimates - reach, estimates + reach)).tolist()
    if np.linalg.eigvalsh(fit.cov_re)[0] < 1e-3 * fit.scale:
        notes.append(
            "People's own intercepts or slopes vary too little to be estimated apart. The fixed effects still hold."
        )
    if len(np.unique(seen.values)) <= 11:
        notes.append("This is a score with few values, which a linear model treats only approximately.")
    intercept_sd, slope_sd = y_unit * np.sqrt(np.diagonal(fit.cov_re)) / [1, lag_unit]
    coefficients = tuple(Coefficient(seen.measure, term, *row) for term, row in zip(terms, rows, strict=True))
    fitted, residual_sd = seen.values - y_unit * residuals, float(y_unit * np.sqrt(fit.scale))
    return Fit(
        coefficients, centres, intercept_sd, slope_sd, residual_sd, fitted, y_unit * residuals, tuple(notes)
    )
