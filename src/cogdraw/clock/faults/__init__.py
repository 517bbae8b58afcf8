"""What is wrong with a clock, in a clinician's words. Each rubric chooses which of these cost a point.

Every comparison with a tolerance goes through `calls`, with the noise of its measure: how far another
picture of the same drawing, or another eye, would move it. Places are on the dial, as those of the parts are.
"""

from dataclasses import dataclass

from cogdraw.clock.faults.face import FaceFaults, face_faults
from cogdraw.clock.faults.hands import HandFaults, hand_faults
from cogdraw.clock.faults.numerals import NumeralFaults, numeral_faults
from cogdraw.clock.reading.measures import Measures
from cogdraw.clock.time import Time
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.rivals import Calls


@dataclass(frozen=True)
class ClockFaults:
    face: FaceFaults
    numerals: NumeralFaults
    hands: HandFaults


def find_faults(measures: Measures, time: Time, limits: Tolerances, calls: Calls) -> ClockFaults:
    return ClockFaults(
        face_faults(measures, limits, calls),
        numeral_faults(measures, limits, calls),
        hand_faults(measures, time, limits, calls),
    )
