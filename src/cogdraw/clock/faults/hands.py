"""What is wrong with the hands."""

from dataclasses import dataclass, replace

from cogdraw.clock.reading.measures import Measures
from cogdraw.clock.reading.parts import Hand
from cogdraw.clock.time import Time, numerals_apart
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.fault import Fault, Faults, when
from cogdraw.core.rivals import Calls

#: In numerals, and as a ratio of lengths.
_AIM_NOISE, _LENGTH_NOISE = 0.07, 0.045


@dataclass(frozen=True)
class HandFaults:
    count: int
    #: Anything but two.
    miscounted: Faults = ()
    #: Of two: not at the numeral that shows the time, whichever is the longer.
    hour_off: Faults = ()
    minute_off: Faults = ()
    error_is_slight: bool = False
    lengths_reversed: Faults = ()
    lengths_alike: Faults = ()
    not_joined: Faults = ()
    #: A hand points to the numeral that the minutes name, as to the 10 for ten past.
    at_the_minutes: Faults = ()
    time_written: Faults = ()
    #: There is one hand, it is at a right numeral, and the rule at hand gives that a point.
    lone_hand_earns: bool = False

    @property
    def time_wrong(self) -> Faults:
        return self.hour_off + self.minute_off

    @property
    def lengths_wrong(self) -> Faults:
        return self.lengths_reversed + self.lengths_alike


@dataclass(frozen=True)
class Pair:
    """Two hands in their roles, with where each points on the person's own dial."""

    hour: Hand
    minute: Hand
    hour_at: float
    minute_at: float

    @property
    def length_ratio(self) -> float:
        return self.hour.length / self.minute.length


def place_name(at: float) -> str:
    """A place on the dial, as in "the hand points ..."."""
    if abs(at - round(at)) <= 0.3:
        return f"to {round(at) % 12 or 12}"
    return f"between {int(at) % 12 or 12} and {int(at) % 12 + 1}"


def hour_error(at: float, time: Time) -> float:
    """In numerals. People aim at the hour itself as often as where a real clock would have the hand."""
    midway = (time.hour_hand_at + time.hour % 12) / 2
    return max(0, numerals_apart(at, midway) - time.minute / 120)


def minute_error(at: float, time: Time) -> float:
    return numerals_apart(at, time.minute_hand_at)


def hour_and_minute(measures: Measures, time: Time, limits: Tolerances) -> Pair:
    """The shorter of two is the hour hand, unless it is the other way round that they show the time asked."""
    (short, long), (short_at, long_at) = measures.parts.hands, measures.hands.pointing_at
    as_drawn, swapped = Pair(short, long, short_at, long_at), Pair(long, short, long_at, short_at)

    def tolerances_off(pair: Pair) -> float:
        return max(
            hour_error(pair.hour_at, time) / max(limits.hour_hand_error, 1e-9),
            minute_error(pair.minute_at, time) / max(limits.minute_hand_error, 1e-9),
        )

    off, off_if_swapped = tolerances_off(as_drawn), tolerances_off(swapped)
    alike = as_drawn.length_ratio > limits.shorter_hand_ratio
    return swapped if off > max(1, off_if_swapped) and (off_if_swapped <= 1.5 or alike) else as_drawn


def _miscounted(measures: Measures) -> Faults:
    hands = measures.parts.hands
    if not hands and measures.hands.time_written:
        return (
            Fault("no-hands", "the time is written out, with no hands", place=measures.parts.written_time),
        )
    if not hands:
        return (Fault("no-hands", "there are no hands", place=0j),)
    if len(hands) == 1:
        return (Fault("one-hand", "there is only one hand", place=hands[0].tip),)
    return when(len(hands) > 2, Fault("extra-hands", "there are {size} hands", size=len(hands), place=0j))


def _at_the_minutes(measures: Measures, time: Time, limits: Tolerances) -> Faults:
    """Not where that numeral is also a right place for a hand, as at 10:10."""
    named = time.minute
    if not 1 <= named <= 12 or hour_error(named, time) == 0 or minute_error(named, time) < 0.5:
        return ()
    for hand, at in zip(measures.parts.hands, measures.hands.pointing_at, strict=True):
        if numerals_apart(at, named) <= 0.5 and hour_error(at, time) > limits.hour_hand_error:
            wording = "a hand points to {what}, which the minutes name"
            return (Fault("at-the-minutes", wording, str(named), place=hand.tip),)
    return ()


def _of_two(
    faults: HandFaults, measures: Measures, time: Time, limits: Tolerances, calls: Calls
) -> HandFaults:
    pair, hands = hour_and_minute(measures, time, limits), measures.hands
    hour, minute, ratio = (
        hour_error(pair.hour_at, time),
        minute_error(pair.minute_at, time),
        pair.length_ratio,
    )
    if calls.over("hour hand", hour, limits.hour_hand_error, _AIM_NOISE):
        where = f"{place_name(pair.hour_at)}, not to {time.hour}"
        fault = Fault("hour-hand-off", "the hour hand points {what}", where, hour, pair.hour.tip)
        faults = replace(faults, hour_off=(fault,))
    if calls.over("minute hand", minute, limits.minute_hand_error, _AIM_NOISE):
        where = f"{place_name(pair.minute_at)}, not {place_name(time.minute_hand_at)}"
        fault = Fault("minute-hand-off", "the minute hand points {what}", where, minute, pair.minute.tip)
        faults = replace(faults, minute_off=(fault,))
    not_shorter = calls.over("shorter", ratio, limits.shorter_hand_ratio, _LENGTH_NOISE)
    longer = not_shorter and calls.over("reversed", ratio, limits.reversed_hand_ratio, 1.3 * _LENGTH_NOISE)
    apart = calls.over("apart", hands.apart_pct, limits.hands_apart_pct, noise=4)
    off_centre = calls.over("off centre", hands.off_centre_pct, limits.hands_off_centre_pct, noise=4)
    tip, tail = pair.hour.tip, pair.hour.tail
    return replace(
        faults,
        error_is_slight=calls.under("slight", max(hour, minute), limits.slight_hand_error, 2 * _AIM_NOISE),
        lengths_reversed=when(
            longer, Fault("lengths-reversed", "the hour hand is longer than the minute hand", "", ratio, tip)
        ),
        lengths_alike=when(
            not_shorter and not longer,
            Fault("lengths-alike", "the hour hand is not clearly shorter", "", ratio, tip),
        ),
        not_joined=(
            *when(apart, Fault("hands-apart", "the hands do not meet", "", hands.apart_pct, tail)),
            *when(
                off_centre,
                Fault(
                    "hands-off-centre", "the hands start far from the centre", "", hands.off_centre_pct, tail
                ),
            ),
        ),
    )


def hand_faults(measures: Measures, time: Time, limits: Tolerances, calls: Calls) -> HandFaults:
    hands = measures.hands
    written = Fault("time-written", "the time is written in figures", place=measures.parts.written_time)
    faults = HandFaults(
        hands.count,
        _miscounted(measures),
        at_the_minutes=_at_the_minutes(measures, time, limits),
        time_written=when(hands.time_written, written),
    )
    if hands.count == 1:
        (at,) = hands.pointing_at
        aimed = (
            hour_error(at, time) <= limits.hour_hand_error
            or minute_error(at, time) <= limits.minute_hand_error
        )
        return replace(faults, lone_hand_earns=aimed and calls.unsettled("lone hand"))
    return _of_two(faults, measures, time, limits, calls) if hands.count == 2 else faults
