"""Find the clocks on a page, each the right way up and tightly framed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from cogdraw.clock.reading.reader import Reading, read_clock
from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box, Pixels
from cogdraw.page.detector.detection import Detection
from cogdraw.page.detector.runtime import Detector

#: The side of the second look at a doubtful drawing. More looks, turned a little, settle little more.
_CLOSER_PX = 256


@dataclass(frozen=True)
class Sighting:
    detection: Detection
    reading: Reading

    @classmethod
    def of(cls, detection: Detection) -> "Sighting":
        return cls(detection, read_clock(detection))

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


def _upright(detector: Detector, ink: Pixels, first: Detection) -> Sighting:
    if first.whole("quarter_turns")[0] > 0.9 and (sighting := Sighting.of(first)).reading.in_sequence >= 10:
        return sighting
    # All four turns vote, and the same way whichever came first, so the score does not depend on how it lay.
    turned = [first] + [detector.detect(ink, first.frame.varied(turn_deg=-90 * turns)) for turns in (1, 2, 3)]
    votes = sum(np.roll(np.log(d.whole("quarter_turns")), turns) for turns, d in enumerate(turned))
    sightings = [Sighting.of(detection) for detection in turned]
    return sightings[int(np.argmax(votes + 2 * np.array([s.legible for s in sightings])))]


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
    """Read again from the mean of the first look and a larger one."""
    first = sighting.detection
    return Sighting.of(first + detector.detect(ink, replace(first.frame, side_px=_CLOSER_PX)))
