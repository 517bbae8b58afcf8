"""The ACE-III's cube: 2 for all twelve lines, whatever the proportions, and 1 for fewer with a cube's shape."""

from cogdraw.core.fault import Faults
from cogdraw.core.scale import Scale, Verdict, first_that_applies
from cogdraw.cube.rubrics.faults import MISSING, SHAPELESS


def ace3(faults: Faults) -> Verdict:
    shapeless = tuple(fault for fault in faults if fault.code == SHAPELESS.code)
    missing = tuple(fault for fault in faults if fault.code == MISSING.code)
    return first_that_applies({0: shapeless, 1: missing}, otherwise=2)


ACE3 = Scale("ace3_cube", "ACE-III cube", (0, 1, 2), ace3, by_default=False, label_names=("ace3",))
