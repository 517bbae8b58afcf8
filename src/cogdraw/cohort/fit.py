"""What either model of change gives."""

from dataclasses import dataclass, field
from typing import Literal

from cogdraw.core.geometry import Floats


@dataclass(frozen=True)
class Coefficient:
    """One `term` of the model of a `measure`, with its `estimate`, `se`, `p`, `ci_low` and `ci_high` (95%)."""

    measure: str
    term: str
    estimate: float
    se: float
    p: float
    ci_low: float
    ci_high: float


@dataclass(frozen=True)
class Fit:
    """A model of how one measure changes over the visits."""

    #: A linear model's estimates are in the measure's units, and a logistic model's are in log odds of a pass.
    model: Literal["linear", "logistic"]
    #: A `Coefficient` for each term.
    coefficients: tuple[Coefficient, ...]
    #: The value that each covariate was centred on, or 0.
    centres: dict[str, float]
    #: For each observation, the value that the model expects. In a logistic model it is the probability of a pass.
    fitted: Floats = field(repr=False)
    #: For each observation, how far it lies from that.
    residuals: Floats = field(repr=False)
    #: What a reader of the coefficients should know.
    notes: tuple[str, ...] = ()
    #: In a linear model, the standard deviation between people's levels.
    intercept_sd: float | None = None
    #: In a linear model, the standard deviation between people's yearly changes.
    slope_sd: float | None = None
    #: In a linear model, the standard deviation of the residuals.
    residual_sd: float | None = None


@dataclass(frozen=True)
class NoFit:
    """Stands in the place of a `Fit` where the data cannot give one."""

    #: The reason, as a sentence.
    why: str
