"""What is wrong with the numerals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cogdraw.clock.reading.measures import Measures, place_of
from cogdraw.clock.reading.parts import Parts
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.fault import Fault, Faults, when
from cogdraw.core.rivals import Calls

_NONE = Fault("no-numerals", "there are no numerals")
#: In its own heights beyond the rim: the rim then runs well into a numeral, and does not merely touch it.
_CUT_BY_THE_RIM = -0.3
_TICKED_ALL_ROUND, _QUARTER_DEG = 9, 125
#: Each of these has an eighth of the face to itself, which starts this many degrees past the 12.
_EIGHTHS = {1: 0, 2: 45, 4: 90, 5: 135, 7: 180, 8: 225, 10: 270, 11: 315}


@dataclass(frozen=True)
class NumeralFaults:
    missing: Faults
    #: Repeated, or not from 1 to 12.
    extra: Faults
    out_of_order: Faults
    anticlockwise: Faults
    #: Not in about the right quadrant.
    misplaced: Faults
    #: Most are outside the face; and some are outside while others are inside.
    outside: Faults
    astride: Faults
    #: Several are cut by the rim, and so not wholly inside.
    on_the_rim: Faults
    #: A minor fault of spacing, and a plain one.
    uneven: Faults
    badly_spread: Faults
    #: One half of the face is empty.
    one_sided: Faults
    #: Over the rim, turned with the page, or joined by spokes.
    layout_odd: Faults
    #: One for each of 1, 2, 4, 5, 7, 8, 10 and 11 that is not in its own eighth of the face.
    out_of_their_eighths: Faults
    no_ordered_ring: Faults
    hardly_any: Faults

    @property
    def miscounted(self) -> Faults:
        return self.missing + self.extra

    @property
    def ring_broken(self) -> Faults:
        """Anything but 1 to 12, once each, clockwise and about in place."""
        return (
            self.miscounted + self.out_of_order + self.anticlockwise + self.misplaced or self.no_ordered_ring
        )


def _listed(code: str, values: Sequence[int], one: str, several: str, parts: Parts) -> Faults:
    if not values:
        return ()
    *first, last = map(str, values)
    which, verb = (f"{', '.join(first)} and {last}", several) if first else (last, one)
    return (Fault(code, "{what} " + verb, which, len(values), place_of(values[0], parts)),)


def _extra(measures: Measures) -> Faults:
    numerals, parts = measures.numerals, measures.parts
    faults: Faults = ()
    for value, repeats in Counter(numerals.repeated).items():
        times = {1: "twice", 2: "three times"}.get(repeats, "{size} times")
        faults += (
            Fault(
                "numeral-repeated", "{what} appears " + times, str(value), repeats + 1, place_of(value, parts)
            ),
        )
    verbs = "does not belong on a clock", "do not belong on a clock"
    return faults + _listed("numeral-foreign", numerals.foreign, *verbs, parts)


def _out_of_their_eighths(measures: Measures, calls: Calls) -> Faults:
    faults: Faults = ()
    for value, start in _EIGHTHS.items():
        # Its middle is in the eighth just when half of it is.
        bearings = measures.numerals.past_twelve_deg.get(value, ())
        off = min((abs((bearing - start - 22.5 + 180) % 360 - 180) for bearing in bearings), default=180)
        if calls.over(f"eighth of {value}", off, 22.5, noise=1.5):
            wording = "{what} is not in its own eighth of the face"
            faults += (
                Fault("outside-its-eighth", wording, str(value), off, place_of(value, measures.parts)),
            )
    return faults


def _marked_out(measures: Measures) -> bool:
    """Ticks all round the dial, or 12, 3, 6 and 9 in their places, are an ordered ring that lacks numerals."""
    numerals = measures.numerals
    quarters = {3, 6, 9, 12}.isdisjoint(numerals.missing) and numerals.empty_arc_deg < _QUARTER_DEG
    tidy = numerals.found == numerals.in_sequence and numerals.legible >= 0.7 * numerals.found
    return tidy and (quarters or measures.parts.ticked_hours >= _TICKED_ALL_ROUND)


def _no_ordered_ring(measures: Measures, limits: Tolerances, calls: Calls) -> Faults:
    numerals = measures.numerals
    illegible = not _marked_out(measures) and calls.under(
        "ring", numerals.legible, limits.ordered_ring_numerals - 0.5, noise=1.2
    )
    scattered = len(numerals.unfilled) >= 3 and calls.over(
        "scattered", numerals.unevenness_deg, limits.scattered_spacing_deg, noise=4
    )
    stray = calls.over("stray", measures.unexplained_ink_pct, limits.stray_ink_pct, noise=5)
    return (
        *when(illegible, Fault("no-ring", "no ordered ring of numerals is left")),
        *when(scattered, Fault("scattered", "several numerals are missing and the rest are scattered")),
        *when(stray, Fault("stray-marks", "much of the drawing is stray marks")),
    )


def numeral_faults(measures: Measures, limits: Tolerances, calls: Calls) -> NumeralFaults:
    numerals, parts = measures.numerals, measures.parts
    displacement, unevenness = numerals.displacement_deg, numerals.unevenness_deg

    misplaced: Faults = ()
    if calls.over("misplaced", displacement, limits.misplaced_numeral_deg, noise=5):
        value = numerals.most_displaced or 0
        place = place_of(value, parts)
        misplaced = (
            Fault("numeral-misplaced", "{what} is far from its place", str(value), displacement, place),
        )

    uneven = calls.over("uneven", unevenness, limits.uneven_spacing_deg, noise=0.45) or calls.over(
        "displaced", displacement, limits.displaced_numeral_deg, noise=1.4
    )
    leaning = calls.over("leaning", numerals.off_centre_pct, limits.ring_off_centre_pct, noise=0.9)
    badly_spread = calls.over("badly spread", unevenness, limits.badly_spread_deg, noise=1) or calls.over(
        "badly placed", displacement, limits.badly_placed_deg, noise=2.5
    )
    # With fewer, the other half is not filled either.
    one_sided = numerals.found >= 5 and 160 <= numerals.empty_arc_deg <= 250

    beyond = sorted(numerals.beyond_face, reverse=True)
    outside: list[int] = []
    if beyond and calls.over("outside", beyond[0][0], limits.outside_numeral_heights, noise=0.12):
        outside = sorted(
            [beyond[0][1], *(v for reach, v in beyond[1:] if reach > limits.outside_numeral_heights)]
        )
    inside = bool(beyond) and calls.under(
        "inside", beyond[-1][0], -limits.outside_numeral_heights, noise=0.12
    )
    mostly_outside = bool(outside) and 2 * len(outside) >= numerals.found
    astride = "is outside the face and others are inside", "are outside the face and others are inside"
    over_the_rim = "is over the rim", "are over the rim"

    return NumeralFaults(
        missing=_listed("numeral-missing", numerals.missing, "is missing", "are missing", parts)
        if numerals.found
        else (_NONE,),
        extra=_extra(measures),
        out_of_order=_listed(
            "out-of-order", numerals.out_of_order, "is out of order", "are out of order", parts
        ),
        anticlockwise=when(numerals.anticlockwise, Fault("anticlockwise", "the numerals run anticlockwise")),
        misplaced=misplaced,
        outside=when(mostly_outside, Fault("numerals-outside", "the numerals are outside the face")),
        astride=_listed("numerals-astride", outside if inside else (), *astride, parts),
        on_the_rim=when(
            len(beyond) >= 3 and calls.over("on the rim", beyond[2][0], _CUT_BY_THE_RIM, noise=0.1),
            Fault("on-the-rim", "several numerals are not inside the face"),
        ),
        uneven=(
            *when(uneven, Fault("uneven", "the numerals are unevenly spaced", size=unevenness)),
            *when(leaning, Fault("leaning", "the numerals lean to one side", size=numerals.off_centre_pct)),
        ),
        badly_spread=when(
            badly_spread, Fault("badly-spread", "the numerals are badly spread", size=unevenness)
        ),
        one_sided=when(
            one_sided,
            Fault(
                "one-sided", "one half of the face is empty", "", numerals.empty_arc_deg, numerals.empty_at
            ),
        ),
        layout_odd=(
            *_listed("over-the-rim", () if inside or mostly_outside else outside, *over_the_rim, parts),
            *when(numerals.turned >= 4, Fault("numerals-turned", "the numerals are turned with the page")),
            *when(
                calls.over("spokes", measures.spoke_length, limits.spoke_length, noise=0.3),
                Fault("spokes", "spokes are drawn to place the numerals", size=measures.spoke_length),
            ),
        ),
        out_of_their_eighths=_out_of_their_eighths(measures, calls),
        no_ordered_ring=_no_ordered_ring(measures, limits, calls),
        hardly_any=when(
            calls.under("few", sum(n.legible for n in parts.numerals), limits.fewest_numerals, noise=0.5),
            Fault("few-numerals", "hardly any numerals can be read") if numerals.found else _NONE,
        ),
    )
