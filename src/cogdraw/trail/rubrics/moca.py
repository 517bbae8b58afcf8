"""The MoCA item: the line joins 1, A, 2, B, 3, C, 4, D, 5, E in that order, does not cross itself, and does not
go on from E to 1. The pen may be lifted at a circle, or stop at its edge."""

from collections.abc import Iterator

from cogdraw.core.fault import Fault, Faults
from cogdraw.core.rivals import Calls
from cogdraw.core.scale import Scale, Verdict
from cogdraw.trail.order import CLOSING_LINK, spelled
from cogdraw.trail.reading.measures import Measures
from cogdraw.trail.tolerances import Tolerances

#: How far two raters would differ about a length.
_NOISE_RADII = 0.3


def _of_order(measures: Measures) -> Iterator[Fault]:
    """Only the first wrong link is named, since the rest follow from it."""
    wrong = [link for link in measures.wrong_links if set(link.circles) != set(CLOSING_LINK)]
    closing = [link for link in measures.wrong_links if link not in wrong]
    if wrong:
        yield Fault(
            "wrong-link", "the line goes from {what}", spelled(wrong[0].circles), place=wrong[0].place
        )
    elif measures.missing_links:
        missing = measures.missing_links[0]
        yield Fault(
            "missing-link", "there is no line from {what}", spelled(missing.circles), place=missing.place
        )
    if closing:
        yield Fault("closed", "the line goes on from E to 1", place=closing[0].place)


def _of_line(measures: Measures, limits: Tolerances, calls: Calls) -> Iterator[Fault]:
    # A small loop, where the pen turns at a circle, is no crossing.
    crossing = max(measures.crossings, key=lambda spot: spot.radii, default=None)
    if crossing and calls.over("crossing", crossing.radii, limits.loop_radii, _NOISE_RADII):
        yield Fault("crossing", "the line crosses itself", place=crossing.place)
    miss, gap = measures.widest_miss, measures.widest_gap
    if miss and calls.over("miss", miss.radii, limits.miss_radii, _NOISE_RADII):
        yield Fault("miss", "the line does not reach {what}", spelled(miss.circles), miss.radii, miss.place)
    if gap and calls.over("gap", gap.radii, limits.gap_radii, _NOISE_RADII):
        yield Fault("gap", "the line from {what} is broken", spelled(gap.circles), gap.radii, gap.place)


def find_faults(measures: Measures, limits: Tolerances, calls: Calls) -> Faults:
    return (*_of_order(measures), *_of_line(measures, limits, calls))


def moca(faults: Faults) -> Verdict:
    return Verdict(0 if faults else 1, faults)


MOCA = Scale("moca_trail", "MoCA trail", (0, 1), moca, label_names=("pass", "trail"))
