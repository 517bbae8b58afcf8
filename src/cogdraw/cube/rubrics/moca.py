"""The MoCA's point for the cube.

The copy must look three-dimensional, with no line missing or added. Its lines must meet with little or no gap, and
be about parallel and of like length, though an oblong box passes. It must face as the model does.
"""

from cogdraw.core.fault import Faults
from cogdraw.core.scale import Scale, Verdict


def moca(faults: Faults) -> Verdict:
    return Verdict(0 if faults else 1, faults)


MOCA = Scale(
    "moca_cube", "MoCA cube", (0, 1), moca, label_names=("pass",), probability_column="pass_probability"
)
