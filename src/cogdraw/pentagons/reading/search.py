"""Find every polygon on a page, and the overlaps between them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce

from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box, Pixels
from cogdraw.page.detector.detection import Detection
from cogdraw.page.detector.runtime import Detector
from cogdraw.pentagons.reading.attempts import touching_groups
from cogdraw.pentagons.reading.parts import Figure, Overlap
from cogdraw.pentagons.reading.reader import read_figures, read_overlaps, same

#: The turns, in degrees, of the further looks at a doubtful drawing.
_FURTHER_LOOKS = (90, 180, 270, 8, 172)


@dataclass(frozen=True)
class Sighting:
    detection: Detection
    figures: list[Figure]
    overlaps: list[Overlap]

    @classmethod
    def of(cls, detection: Detection, ink: Pixels) -> "Sighting":
        return cls(detection, read_figures(detection, ink), read_overlaps(detection))

    def only(self, wanted: list[Figure]) -> "Sighting":
        """Without the neighbours that reach into its frame, which have sightings of their own."""
        near = _around(wanted).grown(0.05 * _around(wanted).side)
        return replace(self, figures=[f for f in self.figures if f.box.shared_area(near) > 0.85 * f.box.area])


def _around(figures: list[Figure]) -> Box:
    return reduce(Box.union, (figure.box for figure in figures))


def _examine(detector: Detector, ink: Pixels, box: Box) -> list[Sighting]:
    def look(at: Box) -> Detection:
        return detector.detect(ink, Frame.around(at, detector.vocabulary.side_px))

    detection = look(box)
    if detection.whole("is_copy")[1] < 0.2 or not (first := Sighting.of(detection, ink)).figures:
        return []
    found = _around(first.figures)
    framed = 0.6 * box.area < found.area and found.shared_area(box.grown(0.04 * box.side)) > 0.97 * found.area
    if framed and len(first.figures) <= 2:
        return [first]
    # Each group is read again, filling the view.
    return [Sighting.of(look(_around(group)), ink).only(group) for group in touching_groups(first.figures)]


def find_figures(detector: Detector, ink: Pixels, boxes: Iterable[Box]) -> list[Sighting]:
    """The figures in these boxes, each once."""
    found: list[Sighting] = []
    for box in boxes:
        near = box.grown(0.1 * box.side)
        for sighting in _examine(detector, ink, box):
            own = (f for f in sighting.figures if f.box.shared_area(near) > 0.7 * f.box.area)
            if new := [f for f in own if not any(same(f, old) for s in found for old in s.figures)]:
                found.append(replace(sighting, figures=new))
    return found


def look_closer(detector: Detector, ink: Pixels, sighting: Sighting) -> Sighting:
    """Read again from the mean of several looks."""
    detection = sighting.detection
    for turn_deg in _FURTHER_LOOKS:
        detection += detector.detect(ink, sighting.detection.frame.varied(turn_deg))
    again = Sighting.of(detection, ink).only(sighting.figures)
    return again if again.figures else sighting
