"""When a person should look. An error that is sent to review costs seconds; one that is not becomes data."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from functools import cache

import numpy as np

from cogdraw.clock.reading.face import before_gaps, roughness_pct
from cogdraw.clock.reading.measures import Measures
from cogdraw.clock.reading.parts import Numeral, Parts
from cogdraw.clock.reading.reader import Reading
from cogdraw.clock.rubrics import SCALES
from cogdraw.clock.rubrics.faults import ClockFaults, find_faults, place_name
from cogdraw.clock.time import Time, numerals_apart
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.geometry import bearing
from cogdraw.core.scale import judge
from cogdraw.page.ink.quality import CUT_OFF, at_the_edge, too_faint
from cogdraw.page.ink.separate import Ink

#: Log odds by which the verdict on the numerals must lead: about 5 to 1.
_CLEAR_MARGIN = 1.6
_SURE_HAND = 0.55
_POSSIBLE_HAND = 0.25
_HARDLY_LEGIBLE, _MOSTLY_LEGIBLE = 0.3, 0.55
_SOME_STRAY_INK_PCT = 7
#: Fewer page pixels than this to a numeral's height, and a 3 cannot be told from an 8.
_LEGIBLE_PX = 7
_GAP_DEG = 12
#: In radii: about half an arrowhead.
_HIDDEN_TIP = 0.06
_BENT_WAVER_PCT = 1.2
#: What tracing leaves on a printed line, and the picture's pixels add to that.
_PRINTED_ROUGHNESS_PCT, _PIXEL_ROUGHNESS_PX = 0.032, 0.05

#: How far each measure can be off. A score that would change within this is too close to call.
_SLACK = {
    "face_gap_deg": 8,
    "face_elongation": 0.06,
    "face_distortion_pct": 0.6,
    "printed_face_waver_pct": -0.08,
    "misplaced_numeral_deg": 5,
    # Many ordinary clocks lie near the next five, so these are only half of what a change of pen, paper or
    # camera moves them by in 19 cases of 20: just enough that two pictures rarely fall clear on opposite sides.
    "uneven_spacing_deg": 0.35,
    "displaced_numeral_deg": 1.1,
    "ring_off_centre_pct": 0.75,
    "hour_hand_error": 0.03,
    "minute_hand_error": 0.03,
    "shorter_hand_ratio": 0.03,
    "reversed_hand_ratio": 0.035,
    "hands_apart_pct": 4,
    "hands_off_centre_pct": 4,
}


@cache
def _shifted(limits: Tolerances, direction: int) -> Tolerances:
    names = (field.name for field in fields(limits) if field.name in _SLACK)
    return replace(limits, **{name: getattr(limits, name) + direction * _SLACK[name] for name in names})


def _with_hidden_tip(parts: Parts, measures: Measures) -> Measures:
    """The longer hand may go on under a numeral that it runs into."""
    ratio, hands = measures.hands.length_ratio, parts.hands
    if ratio is None or all(abs(hands[-1].tip - n.centre) > 0.7 * n.height for n in parts.numerals):
        return measures
    ratio *= hands[-1].length / (hands[-1].length + _HIDDEN_TIP)
    return replace(measures, hands=replace(measures.hands, length_ratio=ratio))


def borderline(parts: Parts, measures: Measures, time: Time, limits: Tolerances) -> Iterator[str]:
    """Where the drawing was read well, and lies too near a rule's limit."""
    strict = find_faults(measures, time, _shifted(limits, -1))
    lenient = find_faults(_with_hidden_tip(parts, measures), time, _shifted(limits, 1))
    reasons: dict[str, None] = {}
    scales = (*SCALES[1:6], SCALES[0])
    for low, high in zip(judge(scales, strict), judge(scales, lenient), strict=True):
        if low.points != high.points:
            reasons |= dict.fromkeys(reason for reason in low.reasons if reason not in high.reasons)
    return (f"it is borderline whether {reason}" for reason in reasons)


def _plainly_a_numeral(mark: Numeral, numerals: Sequence[Numeral]) -> bool:
    """And not a scrawl, or a piece of its neighbour."""
    others = (other for other in numerals if other is not mark)
    apart = all(abs(mark.centre - other.centre) > 0.5 * (mark.height + other.height) for other in others)
    return apart and mark.legibility >= _MOSTLY_LEGIBLE


def _numerals(reading: Reading, measures: Measures, faults: ClockFaults) -> Iterator[str]:
    numerals = reading.parts.numerals
    if faults.no_ordered_ring:
        yield "the drawing is too disorganised to be read with confidence"
        return
    if numerals and np.median([n.height for n in numerals]) * abs(reading.placement.unit) < _LEGIBLE_PX:
        yield "the numerals are too small in this picture to be read with confidence"
    scrawls = [n.centre for n in numerals if not n.in_sequence and not _plainly_a_numeral(n, numerals)]
    # A numeral that seems to be missing may have run into an illegible neighbour.
    beside_gaps = {(value + step - 1) % 12 + 1 for value in measures.numerals.missing for step in (-1, 1)}
    scrawls += [n.centre for n in numerals if n.value in beside_gaps and n.legibility < _HARDLY_LEGIBLE]
    if np.mean([numeral.legibility for numeral in numerals]) < _MOSTLY_LEGIBLE:
        yield "many numerals are hard to read"
    elif scrawls or reading.numerals_margin < _CLEAR_MARGIN:
        place = scrawls[0] if scrawls else reading.weakest_numeral
        where = "" if place is None else f" near {round(bearing(place) / 30) % 12 or 12} o'clock"
        yield f"a numeral{where} is hard to read"
    if measures.unexplained_ink_pct > _SOME_STRAY_INK_PCT:
        yield "some marks could not be read as numerals or hands"


def _hands(reading: Reading, measures: Measures, time: Time) -> Iterator[str]:
    hands = reading.parts.hands
    if any(hand.confidence < _SURE_HAND for hand in hands):
        yield "a hand is hard to make out"
    elif len(hands) > 2:
        yield "one of the hands may be a correction or a second hand"
    elif any(hand.confidence > (_POSSIBLE_HAND if len(hands) == 2 else 0) for hand in reading.possible_hands):
        yield "there may be another hand"
    elif len(hands) == 1 and numerals_apart(time.hour_hand_at, time.minute_hand_at) < 0.6:
        yield f"the hands overlap at {time}, and one points {place_name(measures.hands.pointing_at[0])}"


def of_the_picture(reading: Reading, faults: ClockFaults, ink: Ink) -> Iterator[str]:
    yield from map(str, too_faint(ink, reading.box))
    face, placement = reading.parts.face, reading.placement
    if face is None:
        return
    nearly_true = not faults.face_printed and face.waver_pct < _BENT_WAVER_PCT
    smooth_pct = _PRINTED_ROUGHNESS_PCT + 100 * _PIXEL_ROUGHNESS_PX / abs(placement.unit)
    if nearly_true and roughness_pct(face) < smooth_pct:
        yield "the face may be pre-printed on bent paper, and would then earn nothing"
    if faults.face_flawed:
        gaps = before_gaps(face, _GAP_DEG)
        ends = face.outline[np.append(gaps, (gaps + 1) % len(face.outline))]
        if at_the_edge(ink, placement.to_page(ends), 0.04 * abs(placement.unit)):
            yield str(CUT_OFF)


def hard_to_read(reading: Reading, measures: Measures, faults: ClockFaults, time: Time) -> list[str]:
    doubts = [*_numerals(reading, measures, faults), *_hands(reading, measures, time)]
    if reading.clock_probability < 0.9:
        doubts.insert(0, "this may not be a clock")
    return doubts
