"""Logistic regression for a score that is passed or failed, by generalised estimating equations.

A pass or a fail at a few visits says too little to estimate a person's own intercept and slope. So this models the
share of people who pass, and its standard errors allow for whatever dependence there is among one person's visits.
"""

import warnings

import numpy as np
from statsmodels.genmod.cov_struct import Exchangeable
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_estimating_equations import GEE

from cogdraw.cohort.design import Design
from cogdraw.cohort.fit import Fit, NoFit
from cogdraw.cohort.observations import Observations

#: In log odds for a standard deviation of a term. A larger estimate is on its way to infinity.
_SEPARATED = 8
#: With fewer of the rarer outcome than this for each term, the intervals are rough.
_AMPLE_FOR_A_TERM = 5


def fit_logistic(seen: Observations, design: Design, pass_mark: float) -> Fit | NoFit:
    passed, terms = seen.values / pass_mark, len(design.terms)
    rarer, name = (passed < 1, "fail") if passed.mean() > 0.5 else (passed > 0, "pass")
    if (people := len(np.unique(design.people[rarer]))) < terms:
        return NoFit(
            f"a model of {terms} terms needs at least {terms} people who ever {name}, and there are {people}"
        )
    try:
        with warnings.catch_warnings(action="ignore"):  # Convergence is judged below.
            model = GEE(passed, design.x, design.people, family=Binomial(), cov_struct=Exchangeable())
            # The plain sandwich is too narrow with fewer than some hundreds of people.
            fit = model.fit(cov_type="bias_reduced")
    except (np.linalg.LinAlgError, ValueError):
        fit = None
    if (
        fit is None
        or not fit.converged
        or not np.isfinite(fit.bse).all()
        or abs(fit.params).max() > _SEPARATED
    ):
        return NoFit(f"the fit did not converge, as happens when nobody in some group has a {name}")
    notes = design.notes
    if rarer.sum() < _AMPLE_FOR_A_TERM * terms:
        notes += (
            f"Only {rarer.sum()} drawings {name}, which is few for {terms} terms, so the estimates are rough.",
        )
    coefficients = design.coefficients(seen.measure, fit.params, fit.cov_params())
    return Fit("logistic", coefficients, design.centres, fit.fittedvalues, passed - fit.fittedvalues, notes)
