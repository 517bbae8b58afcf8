"""The paper's linear mixed model: covariates, lag and their interactions, with a random intercept and slope."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from statsmodels.regression.mixed_linear_model import MixedLM

from cogdraw.cohort.design import Design
from cogdraw.cohort.fit import Fit, NoFit
from cogdraw.cohort.observations import Observations
from cogdraw.core.geometry import Floats

#: Each optimiser stalls on some data, so the next is tried until two agree on the best likelihood.
_OPTIMISERS = ("lbfgs", "bfgs", "powell", "nm")
_AGREEMENT = 1e-3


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


def fit_linear(seen: Observations, design: Design) -> Fit | NoFit:
    if len(seen.values) <= 2 * len(seen.baseline):
        return NoFit(
            "a slope for each person needs more than two drawings a person on average, and there are "
            f"{len(seen.values) / len(seen.baseline):.1f}"
        )
    y_unit = seen.values.std()
    y, lag = seen.values / y_unit, seen.lag / design.lag_unit
    fit = _best(MixedLM(y, design.x, design.people, np.column_stack((np.ones(len(y)), lag))))
    if fit is None or fit.scale < 1e-8:
        return NoFit("the fit did not converge")
    covariance, residuals = _given_variances(fit, design.x, y, lag, design.people)
    notes = list(design.notes)
    if np.linalg.eigvalsh(fit.cov_re)[0] < 1e-3 * fit.scale:
        notes.append(
            "People's own intercepts or slopes vary too little to be estimated apart. The fixed effects still hold."
        )
    if len(np.unique(seen.values)) <= 11:
        notes.append("This is a score with few values, which a linear model treats only approximately.")
    intercept_sd, slope_sd = y_unit * np.sqrt(np.diagonal(fit.cov_re)) / [1, design.lag_unit]
    return Fit(
        "linear",
        design.coefficients(seen.measure, y_unit * fit.fe_params, y_unit**2 * covariance),
        design.centres,
        seen.values - y_unit * residuals,
        y_unit * residuals,
        tuple(notes),
        intercept_sd,
        slope_sd,
        float(y_unit * np.sqrt(fit.scale)),
    )
