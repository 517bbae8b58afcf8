"""Make a model's probabilities mean what they say, on examples that it was not trained on."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from cogdraw.core.geometry import Floats, Indices


def calibration(logits: Floats, targets: Indices) -> tuple[float, Floats, float]:
    """A scale and a shift for each class's logit, and the loss that is left.

    They are held near no change, since the drawings held out for this may be few.
    """
    right = np.eye(logits.shape[1])[targets]

    def loss(values: Floats) -> tuple[float, Floats]:
        scaled = logits * np.exp(values[0])
        log_chances = log_softmax(scaled + values[1:], axis=1)
        excess = np.exp(log_chances) - right
        slope = np.append((excess * scaled).sum(), excess.sum(0)) + values
        return float(-(log_chances * right).sum() + values @ values / 2), slope

    best = minimize(
        loss,
        np.zeros(1 + logits.shape[1]),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-8, 8)] * (1 + logits.shape[1]),
    )
    return float(np.exp(best.x[0])), best.x[1:], float(best.fun) / len(targets)
