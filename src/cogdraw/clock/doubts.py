"""Which of a clock's scores may be wrong. An error that is sent to review costs seconds; one that is not becomes data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from cogdraw.clock.faults import ClockFaults, find_faults
from cogdraw.clock.faults.face import PRINTED, FaceFaults
from cogdraw.clock.faults.hands import HandFaults
from cogdraw.clock.reading.face import before_gaps, roughness_pct
from cogdraw.clock.reading.measures import Measures, Setting, measure, measure_rival, place_of
from cogdraw.clock.reading.parts import Numeral, Parts
from cogdraw.clock.reading.reader import Reading
from cogdraw.clock.reading.unaccounted import unaccounted
from cogdraw.clock.rubrics import SCALES
from cogdraw.clock.time import Time, numerals_apart
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import heading
from cogdraw.core.rivals import NEGLIGIBLE, Calls, borderline, of_rivals
from cogdraw.core.scale import Score, judge
from cogdraw.page.ink.quality import CUT_OFF, at_the_edge, too_faint
from cogdraw.page.ink.separate import Ink

_WORTH_WEIGHING = 0.02
#: Of hands that were misread as wrong, the share that is taken to show the time.
_RIGHT_AFTER_ALL = 0.4
#: In legible numerals in sequence, which nothing but a clock has.
_A_RING_BEGUN = 4
#: Numerals of another script can pass for a few of ours by chance, but not for this many in sequence.
_A_RING_READ = 8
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
    doubts: tuple[Doubt, ...]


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


def _whole_ring(parts: Parts) -> Parts:
    """With 1 to 12 in order, each where it was written or would have been."""
    ring = {numeral.value: numeral for numeral in parts.numerals if numeral.in_sequence}
    places = {hour: place_of(hour, replace(parts, numerals=tuple(ring.values()))) for hour in range(1, 13)}
    whole = (
        ring.get(hour) or Numeral(hour, place or 0.8 * heading(30 * hour), 0.2, 0, False, True, 1)
        for hour, place in places.items()
    )
    return replace(parts, numerals=tuple(whole), anticlockwise=False)


def _overlooked(
    reading: Reading, faults: ClockFaults, find: Callable[[Parts], ClockFaults]
) -> Iterator[tuple[Doubt, ClockFaults]]:
    """For errors that no rival names, the opposite verdict on each kind of part stands in."""
    parts, chances = reading.parts, unaccounted(reading.signs_of_trouble)
    if chances.numerals >= _WORTH_WEIGHING:
        said = Doubt("numerals-unclear", "several numerals are hard to read", size=chances.numerals)
        if faults.numerals.miscounted or faults.numerals.out_of_order:
            yield said, find(_whole_ring(parts))
        else:
            yield said, find(replace(parts, numerals=parts.numerals[1:]))
    if chances.hands >= _WORTH_WEIGHING:
        said = Doubt("hands-unclear", "the hands are hard to make out", size=chances.hands, place=0j)
        if faults.hands.miscounted or faults.hands.time_wrong:
            right = replace(faults, hands=HandFaults(count=2))
            yield replace(said, size=chances.hands * _RIGHT_AFTER_ALL), right
        else:
            yield said, find(replace(parts, hands=parts.hands[1:]))
    if chances.face >= _WORTH_WEIGHING:
        said = Doubt("face-unclear", "the outline of the face is hard to follow", size=chances.face)
        if faults.face.absent or faults.face.flawed:
            yield said, replace(faults, face=FaceFaults())
        else:
            yield said, find(replace(parts, face=None))


def judged(reading: Reading, setting: Setting, time: Time, limits: Tolerances, ink: Ink) -> Judgement:
    measures, calls = measure(reading.parts, setting), Calls()
    faults = find_faults(measures, time, limits, calls)
    scores = judge(SCALES, faults)

    def find(parts: Parts) -> ClockFaults:
        return find_faults(measure_rival(parts, measures), time, limits, Calls())

    rivals = (
        (rival.said, find(rival.parts)) for rival in reading.rivals if rival.said.size >= _WORTH_WEIGHING
    )
    of_the_reading = of_rivals(scores, [*rivals, *_overlooked(reading, faults, find)])
    if reading.unknown_script >= _WORTH_WEIGHING and reading.parts.legible < _A_RING_READ:
        wording = "the numerals may be of a script that is not recognised"
        of_the_reading.append(Doubt("script", wording, size=reading.unknown_script))
    if (unlike := 1 - reading.clock_probability) >= NEGLIGIBLE and reading.parts.legible < _A_RING_BEGUN:
        of_the_reading.append(Doubt("unlike", "this may not be a clock", size=unlike))
    of_the_face = list(_rivals_of_the_face(reading, measures, faults, ink))
    others = (
        *too_faint(ink, reading.box),
        *(said for said, _ in of_the_face if said is CUT_OFF),
        *of_rivals(scores, [*of_the_face, *_overlapping_hands(measures, faults, time)]),
        *borderline(scores, calls, lambda overturned: find_faults(measures, time, limits, overturned)),
    )
    return Judgement(reading, measures, faults, scores, (*of_the_reading, *others))
