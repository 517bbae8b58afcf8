"""From what the detector saw to the parts of a clock."""

from dataclasses import dataclass

import numpy as np

from cogdraw.clock.reading.face import Rim, measure_face, trace_rim
from cogdraw.clock.reading.hands import glimpses_of_hands, sets_of_hands
from cogdraw.clock.reading.marks import Marks, find_marks, unknown_script, with_overlooked
from cogdraw.clock.reading.numerals import Ground, read_dials
from cogdraw.clock.reading.parts import Parts, Placement
from cogdraw.clock.reading.rivals import Rival, other_hands, other_rings
from cogdraw.clock.reading.stray import InkedCells
from cogdraw.clock.reading.unaccounted import signs_of_trouble
from cogdraw.core.geometry import Box, Floats, Pixels, Points
from cogdraw.page.detector.detection import Detection

_SURE = 0.5
#: As a share of the ring's radius.
_ON_THE_RING = 0.3
#: The least share of a clock's ink that a numeral has.
_A_NUMERALS_INK = 0.008


@dataclass(frozen=True)
class Reading:
    parts: Parts
    placement: Placement
    rivals: tuple[Rival, ...]
    #: By kind of part, what hints at an error that no rival covers: see `unaccounted`.
    signs_of_trouble: dict[str, Floats]
    clock_probability: float
    #: The probability that the numerals are of a script that cannot be read.
    unknown_script: float

    @property
    def points(self) -> Points:
        """Points on the page that span all the parts."""
        parts = self.parts
        corners = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) / 2
        spans = [numeral.centre + numeral.height * corners for numeral in parts.numerals]
        spans += [np.array([hand.tail, hand.tip]) for hand in parts.hands]
        spans.append(corners if parts.face is None else parts.face.outline)
        return self.placement.to_page(np.concatenate(spans))

    @property
    def box(self) -> Box:
        return Box.around(self.points)

    @property
    def in_sequence(self) -> int:
        return sum(numeral.in_sequence for numeral in self.parts.numerals)


def _placement(detection: Detection, rim: Rim | None, numerals: Points, turn_deg: float) -> Placement:
    frame = detection.frame
    if rim is not None:
        centre, radius = rim.centre, rim.radius
    elif len(numerals) >= 4:
        box = Box.around(numerals)
        centre, radius = box.centre, (box.width + box.height) / 4
    else:
        centre, radius = frame.centre, (frame.width + frame.height) / 4
    return Placement(centre, radius * complex(np.exp(-1j * np.radians(turn_deg))))


def _written_times(detection: Detection, placement: Placement, marks: Marks) -> Points:
    """Figures that lie on the ring are numerals run together, and not the time."""
    places = placement.to_dial(detection.peaks("written_time", _SURE)[0])
    ring = np.abs(placement.to_dial(marks.places[marks.peaks > _SURE]))
    if not len(places) or len(ring) < 6:
        return places
    return np.asarray(places[np.abs(np.abs(places) / np.median(ring) - 1) > _ON_THE_RING])


def read_clock(detection: Detection, ink: Pixels | None = None) -> Reading:
    """The clock that the detection's frame shows upright. Given the page's ink, unsure marks are read closely."""
    frame, spokes = detection.frame, detection.map("spoke")
    rim, marks = trace_rim(detection, detection.map("rim")), find_marks(detection)
    placement = _placement(detection, rim, marks.places[marks.peaks > _SURE], frame.turn_deg)
    face = None if rim is None else measure_face(placement.to_dial(rim.outline))
    (hands, _), *other_sets = sets_of_hands(glimpses_of_hands(detection, placement), detection)
    written = _written_times(detection, placement, marks)
    cells = InkedCells.of(detection, placement, written)
    ground = Ground(placement, face, placement.to_page(np.array([hand.tip for hand in hands], complex)))
    dials, marks = read_dials(marks, ground, frame, ink)
    stray, struck = cells.left_over(dials[0].numerals, hands)
    if ink is not None and (stray + struck).sum() > _A_NUMERALS_INK:
        marks = with_overlooked(marks, detection, cells.clumps(stray + struck))
        if not marks.closely_read[marks.unsure].all():
            dials, marks = read_dials(marks, ground, frame, ink)
            stray, struck = cells.left_over(dials[0].numerals, hands)
    cell = np.sqrt(frame.width * frame.height) / len(spokes)
    parts = Parts(
        face=face,
        numerals=dials[0].numerals,
        anticlockwise=dials[0].anticlockwise,
        hands=hands,
        # The detector marks a line a cell and a half wide.
        spoke_length=float(spokes[spokes > 0.2].sum() * cell / 1.5 / abs(placement.unit)),
        written_time=complex(written[0]) if len(written) else None,
        unexplained_ink_pct=100 * float(stray.sum()),
        ticked_hours=cells.ticked_hours(),
    )
    return Reading(
        parts,
        placement,
        rivals=(*other_rings(parts, dials[1:]), *other_hands(parts, other_sets)),
        signs_of_trouble=signs_of_trouble(parts, cells, stray + struck),
        clock_probability=float(detection.whole("is_clock")[1]),
        unknown_script=unknown_script(marks, detection),
    )
