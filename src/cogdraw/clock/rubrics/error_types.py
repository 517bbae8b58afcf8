"""The kinds of error that Rouleau et al. (1992) named. The definitions are cogdraw's own."""

from cogdraw.clock.faults import ClockFaults
from cogdraw.core.fault import Fault, Faults


def error_types(f: ClockFaults) -> Faults:
    """One for each type that the clock shows, with the type as its code, and its reasons."""
    numerals, hands = f.numerals, f.hands
    # A 0 in place of the 12 is foreign too, but nobody has counted on to it.
    counted_on = tuple(fault for fault in numerals.extra if fault.key != ("numeral-foreign", "0"))
    reasons = {
        "stimulus-bound": hands.at_the_minutes,
        "conceptual": hands.miscounted if hands.count == 0 else hands.time_written,
        "planning": (numerals.misplaced or numerals.badly_spread) + numerals.outside + numerals.anticlockwise,
        "neglect": numerals.one_sided,
        "perseveration": counted_on + (hands.miscounted if hands.count > 2 else ()),
    }
    return tuple(
        Fault(kind, f"{kind}: {{what}}", "; ".join(map(str, faults)), place=faults[0].place)
        for kind, faults in reasons.items()
        if faults
    )
