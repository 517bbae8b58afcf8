"""One loop with its three explanations."""

from dataclasses import dataclass

from cogdraw.core.geometry import Floats, Points
from cogdraw.handwriting.learning.explanations.comte import Counterfactual


@dataclass(frozen=True)
class ExplainedLoop:
    """Arrays are (time, Vx and Vy) at 100 Hz, padded, in the network's scale; the loop itself lies within `span`."""

    #: From 1.
    loop: int
    path: Points
    values: Floats
    span: tuple[int, int]
    #: Of the higher class. It is `shap_base` plus all of `shap`.
    probability: float
    shap: Floats
    shap_base: float
    tsr: Floats
    #: None if none was found.
    counterfactual: Counterfactual | None
