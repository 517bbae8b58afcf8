"""Find the clocks on a page, each the right way up and tightly framed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from cogdraw.clock.reading.parts import Parts
from cogdraw.clock.reading.reader import Reading, read_clock
from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box, Pixels, bearing, signed
from cogdraw.page.detector.detection import Detection
from cogdraw.page.detector.runtime import Detector

#: The log odds that a page lay upright. They decide only for a drawing that shows no way up of its own.
_AS_IT_LAY = 3.0
#: A reading whose rivals are this probable in all gets more looks: larger, and turned by these degrees.
_UNSURE, _CLOSER_PX, _CLOSER_TURNS_DEG = 0.1, 224, (-5, 5)


@dataclass(frozen=True)
class Sighting:
    detection: Detection
    reading: Reading

    @classmethod
    def of(cls, detection: Detection, ink: Pixels) -> "Sighting":
        return cls(detection, read_clock(detection, ink))

    @property
    def legible(self) -> float:
        return self.reading.parts.legible

    @property
    def resembles_clock(self) -> bool:
        parts = self.reading.parts
        ringed = parts.face is not None and parts.face.largest_gap_deg < 90 and parts.unexplained_ink_pct < 45
        return self.reading.clock_probability > 0.5 and (ringed or self.legible >= 4)

    @property
    def is_attempt(self) -> bool:
        """Whether, beside a better clock, this is a start on one and not just a ring around something."""
        return self.legible >= (1.5 if len(self.reading.parts.hands) == 2 else 3.5)

    @property
    def completeness(self) -> float:
        parts = self.reading.parts
        count = self.legible + self.reading.in_sequence / 2 + 1.5 * min(2, len(parts.hands))
        return (count + 3 * (parts.face is not None)) * self.reading.clock_probability


def _legible_in_place(parts: Parts) -> float:
    """People turn the page as they write, so numerals count for more in the turn that puts the 12 on top."""
    placed = tuple(n for n in parts.numerals if abs(signed(bearing(n.centre) - 30 * n.value)) < 45)
    return parts.legible + replace(parts, numerals=placed).legible


def _upright(detector: Detector, ink: Pixels, first: Detection) -> Sighting:
    if (
        first.whole("quarter_turns")[0] > 0.9
        and (sighting := Sighting.of(first, ink)).reading.in_sequence >= 10
    ):
        return sighting
    turned = [first] + [detector.detect(ink, first.frame.varied(turn_deg=-90 * turns)) for turns in (1, 2, 3)]
    votes = np.sum([np.roll(np.log(d.whole("quarter_turns")), turns) for turns, d in enumerate(turned)], 0)
    votes += [2 * _legible_in_place(read_clock(detection).parts) for detection in turned]
    votes[0] += _AS_IT_LAY
    return Sighting.of(turned[int(np.argmax(votes))], ink)


def _examine(detector: Detector, ink: Pixels, box: Box) -> Sighting | None:
    side = detector.vocabulary.side_px
    first = detector.detect(ink, Frame.around(box, side))
    if first.whole("is_clock")[1] < 0.1:
        return None
    sighting = _upright(detector, ink, first)
    # The candidate may have taken in its neighbours or cut off a numeral.
    found, frame = sighting.reading.box, sighting.detection.frame
    outgrown = found.shared_area(box.grown(0.02 * box.side)) < 0.95 * found.area
    if sighting.reading.parts.face is None or outgrown or found.area < 0.75 * box.area:
        refitted = replace(Frame.around(found, side), turn_deg=frame.turn_deg)
        again = _upright(detector, ink, detector.detect(ink, refitted))
        if again.completeness >= sighting.completeness - 1:
            sighting = again
    return sighting if sighting.resembles_clock else None


def find_clocks(detector: Detector, ink: Pixels, boxes: Iterable[Box]) -> list[Sighting]:
    """Whatever resembles a clock in each of these boxes, the most complete first."""
    found = filter(None, (_examine(detector, ink, box) for box in boxes))
    return sorted(found, key=lambda sighting: -sighting.completeness)


def look_closer(detector: Detector, ink: Pixels, sighting: Sighting) -> Sighting:
    """The sighting itself if it is plain. A faulty ring never is, since most of a score rests on it."""
    reading, detection = sighting.reading, sighting.detection
    whole = reading.in_sequence == len(reading.parts.numerals) == 12
    if whole and sum(rival.said.size for rival in reading.rivals) < _UNSURE:
        return sighting
    for turn_deg in _CLOSER_TURNS_DEG:
        detection += detector.detect(ink, replace(detection.frame.varied(turn_deg, 0.97), side_px=_CLOSER_PX))
    return Sighting.of(detection, ink)
