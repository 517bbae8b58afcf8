"""The ten-point clock test of Manos and Wu."""

from cogdraw.clock.faults import ClockFaults
from cogdraw.core.scale import Scale, Verdict


def manos_wu(f: ClockFaults) -> Verdict:
    """A point for each of eight numerals in its own eighth of the face, and one for each hand.

    The hour hand must be at its numeral and plainly the shorter, and the minute hand at its own and plainly the longer.
    """
    numerals, hands = f.numerals.out_of_their_eighths, f.hands
    of_both = hands.miscounted + hands.lengths_wrong
    lost_by_hands = 2 if of_both else len(hands.time_wrong)
    return Verdict(10 - len(numerals) - lost_by_hands, numerals + of_both + hands.time_wrong)


MANOS_WU = Scale("manos_wu", "Manos-Wu", tuple(range(11)), manos_wu, by_default=False)
