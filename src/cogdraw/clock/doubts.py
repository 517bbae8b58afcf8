"""Which of a clock's scores may be wrong. An error that is sent to review costs seconds; one that is not becomes data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cogdraw.clock.faults import ClockFaults, find_faults
from cogdraw.clock.faults.face import PRINTED, FaceFaults
from cogdraw.clock.reading.face import before_gaps, roughness_pct
from cogdraw.clock.reading.measures import Measures, Setting, measure
from cogdraw.clock.reading.reader import Reading
from cogdraw.clock.reading.rivals import rivals_of
from cogdraw.clock.rubrics import SCALES
from cogdraw.clock.time import Time, numerals_apart
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.doubt import Doubt
from cogdraw.core.rivals import NEGLIGIBLE, Calls, borderline, of_rivals
from cogdraw.core.scale import Score, judge
from cogdraw.page.ink.quality import CUT_OFF, at_the_edge, too_faint
from cogdraw.page.ink.separate import Ink

_GAP_DEG = 12
_BENT_WAVER_PCT = 1.2
#: What tracing leaves on a printed line, and the picture's pixels add to that.
_PRINTED_ROUGHNESS_PCT, _PIXEL_ROUGHNESS_PX = 0.032, 0.05
_BENT_PRINT = Doubt("bent-print", "the face may be pre-printed on bent paper, and would then earn nothing")


@dataclass(frozen=True)
class Judgement:
    """A reading, with its scores on every scale and the doubts about them. Places are on the dial."""

    reading: Reading
    measures: Measures
    faults: ClockFaults
    scores: tuple[Score, ...]
    #: Whether the parts were read rightly, which a closer look may settle; and all the other doubts.
    of_the_reading: tuple[Doubt, ...]
    others: tuple[Doubt, ...]


def _rivals_of_the_face(
    reading: Reading, measures: Measures, faults: ClockFaults, ink: Ink
) -> Iterator[tuple[Doubt, ClockFaults]]:
    """Faults of the picture that could pass for the person's, or hide that the face is print."""
    face, placement = measures.face, reading.placement
    if face is None:
        return
    if measures.setting.may_be_printed and not faults.face.printed and face.waver_pct < _BENT_WAVER_PCT:
        smooth_pct = _PRINTED_ROUGHNESS_PCT + 100 * _PIXEL_ROUGHNESS_PX / abs(placement.unit)
        # Straightening a photo roughens a line, and it is in photos that paper is bent.
        if roughness_pct(face) < smooth_pct * (1 if ink.outline is None else 2):
            yield _BENT_PRINT, replace(faults, face=FaceFaults(printed=(PRINTED,)))
    if faults.face.flawed:
        gaps = before_gaps(face, _GAP_DEG)
        ends = face.outline[np.append(gaps, (gaps + 1) % len(face.outline))]
        if at_the_edge(ink, placement.to_page(ends), 0.04 * abs(placement.unit)):
            # Numerals may be cut off with it, so this bears on every scale.
            yield CUT_OFF, faults


def _overlapping_hands(
    measures: Measures, faults: ClockFaults, time: Time
) -> Iterator[tuple[Doubt, ClockFaults]]:
    if measures.hands.count == 1 and numerals_apart(time.hour_hand_at, time.minute_hand_at) < 0.6:
        both = replace(faults.hands, count=2, miscounted=())
        yield (
            Doubt("overlap", "the hands overlap at {what}, so one may hide the other", str(time)),
            replace(faults, hands=both),
        )


def judged(reading: Reading, setting: Setting, time: Time, limits: Tolerances, ink: Ink) -> Judgement:
    measures, calls = measure(reading.parts, setting), Calls()
    faults = find_faults(measures, time, limits, calls)
    scores = judge(SCALES, faults)
    rivals = (
        (rival.said, find_faults(measure(rival.parts, setting), time, limits, Calls()))
        for rival in rivals_of(reading)
        if rival.said.size >= NEGLIGIBLE
    )
    of_the_reading = of_rivals(scores, rivals)
    if (unlike := 1 - reading.clock_probability) >= NEGLIGIBLE:
        of_the_reading.append(Doubt("unlike", "this may not be a clock", size=unlike))
    of_the_face = list(_rivals_of_the_face(reading, measures, faults, ink))
    others = (
        *too_faint(ink, reading.box),
        *(said for said, _ in of_the_face if said is CUT_OFF),
        *of_rivals(scores, [*of_the_face, *_overlapping_hands(measures, faults, time)]),
        *borderline(scores, calls, lambda overturned: find_faults(measures, time, limits, overturned)),
    )
    return Judgement(reading, measures, faults, scores, tuple(of_the_reading), others)
