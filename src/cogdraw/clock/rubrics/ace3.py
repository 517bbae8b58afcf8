"""The clock of the Addenbrooke's Cognitive Examination III: 1 point for the face, 2 for the numerals, 2 for the hands."""

from cogdraw.clock.faults import ClockFaults
from cogdraw.clock.faults.hands import HandFaults
from cogdraw.clock.faults.numerals import NumeralFaults
from cogdraw.core.scale import Scale, Verdict, first_that_applies


def _numerals(f: NumeralFaults) -> Verdict:
    """2 if all are there, inside and well spread; 1 if all are there; 0 if any is missing."""
    spread = f.ring_broken + f.badly_spread + (f.outside + f.astride or f.on_the_rim)
    return first_that_applies({0: f.missing, 1: spread}, otherwise=2)


def _hands(f: HandFaults) -> Verdict:
    """2 for both right; 1 for right numerals with wrong lengths, or one of two right in numeral and length."""
    if f.miscounted:
        # Accounts of the guide differ on a lone hand at a right numeral, so that score is always doubtful.
        return Verdict(1 if f.lone_hand_earns else 0, f.miscounted)
    faults = f.time_wrong + f.lengths_wrong
    return Verdict(max(0, 2 - len(faults)), faults)


def ace3(f: ClockFaults) -> Verdict:
    """The face earns its point if it is reasonable, which asks less than MoCA does."""
    if f.face.printed:
        return Verdict(None, f.face.printed)
    parts = (Verdict(0 if f.face.absent else 1, f.face.absent), _numerals(f.numerals), _hands(f.hands))
    return Verdict(sum(part.points or 0 for part in parts), tuple(f for part in parts for f in part.faults))


ACE3 = Scale("ace3_clock", "ACE-III clock", (0, 1, 2, 3, 4, 5), ace3, by_default=False, label_names=("ace3",))
