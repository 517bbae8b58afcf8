"""From what the detector saw to the parts of a clock."""

from dataclasses import dataclass

import cv2
import numpy as np

from cogdraw.clock.reading.face import Rim, face_radius, measure_face, trace_rim
from cogdraw.clock.reading.parts import Face, Hand, Numeral, Parts
from cogdraw.clock.reading.ring import read_ring
from cogdraw.clock.reading.vocabulary import VALUES
from cogdraw.core.geometry import Box, Floats, Points, bearing, signed
from cogdraw.page.detector.detection import Detection
from cogdraw.page.detector.vocabulary import MAP_STRIDE

#: Weaker peaks are ignored. Those above it are weighed, and most are then dismissed.
_FAINTEST_PEAK = 0.06
_SURE, _POSSIBLE_EXTRA = 0.5, 0.4
#: A figure this far beyond the face, when the numerals are inside it, is someone's note.
_BEYOND_FACE = 1.22
#: How far, in radii, the end of a hand may be moved to a hand's tail that was seen there.
_SNAP = 0.13
#: In radii. Beside two hands, a stub is the hub or a hand's overshoot.
_SHORTEST_HAND, _HUB = 0.1, 0.22


@dataclass(frozen=True)
class Placement:
    """Where the upright drawing lies on the page."""

    centre: complex
    #: One radius to the drawing's right, in page pixels.
    unit: complex

    def to_dial(self, on_page: Points) -> Points:
        return np.asarray((on_page - self.centre) / self.unit)

    def to_page(self, on_dial: Points) -> Points:
        return np.asarray(on_dial * self.unit + self.centre)


@dataclass(frozen=True)
class Reading:
    parts: Parts
    placement: Placement
    #: Log odds that the verdict on the numerals is right, and the place on which it turns.
    numerals_margin: float
    weakest_numeral: complex | None
    #: Hands that were glimpsed but not accepted.
    possible_hands: tuple[Hand, ...]
    clock_probability: float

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


def _stands_clear(
    centre: complex, height: float, probabilities: Floats, numerals: tuple[Numeral, ...]
) -> bool:
    """What the ring dismisses is nearly always a piece of a neighbour, and most often a bare stroke."""
    room = 0.5 if VALUES[probabilities.argmax()] in (1, 11) else 0.38
    return all(abs(centre - other.centre) > room * (height + other.height) for other in numerals)


def _numerals(
    detection: Detection, placement: Placement, face: Face | None, places: Points, presence: Floats
) -> tuple[tuple[Numeral, ...], bool, float, complex | None]:
    centres = placement.to_dial(places)
    kept = np.ones(len(places), bool)
    if face is not None and len(places):
        reach = np.abs(centres) / face_radius(face, bearing(centres))
        kept = reach < max(1, np.median(reach[presence >= min(_SURE, presence.max())])) * _BEYOND_FACE
    # Numerals bunched in one part of the face are in order around their own middle.
    sure = centres[kept & (presence > _SURE)]
    middle = Box.around(sure).centre / 2 if len(sure) >= 9 else 0
    order = np.flatnonzero(kept)[np.argsort(bearing(centres[kept] - middle))]
    centres, traits = centres[order], detection.traits(places[order])
    upward = traits["upward"] / placement.unit
    turns, probabilities = signed(bearing(upward)), traits["value"]
    # A 6 turned with the rim is a 9 upside down, and only its place tells them apart.
    with_rim = np.abs(signed(turns - bearing(centres))) < 45
    if (with_rim & (np.abs(turns) > 50)).sum() >= 3:
        probabilities[:, [6, 9]] = probabilities[:, [6, 9]].sum(1, keepdims=True)
    ring = read_ring(bearing(centres - middle), presence[order], probabilities)
    numerals = tuple(
        Numeral(
            value=value,
            centre=complex(centres[index]),
            height=float(abs(upward[index])),
            turn_deg=float(turns[index]),
            roman=bool(traits["roman"][index, 1] > _SURE),
            in_sequence=ring.in_sequence[index],
            legibility=float(probabilities[index, VALUES.index(value)]),
        )
        for index, value in enumerate(ring.values)
        if value is not None
    )
    for centre, up, odds, there, value in zip(
        centres, upward, probabilities, presence[order], ring.values, strict=True
    ):
        if value is None and there > _POSSIBLE_EXTRA and _stands_clear(centre, abs(up), odds, numerals):
            return numerals, ring.anticlockwise, 0.0, complex(centre)
    weakest = None if ring.weakest is None else complex(centres[ring.weakest])
    return numerals, ring.anticlockwise, ring.margin, weakest


def _hands(detection: Detection, placement: Placement) -> list[Hand]:
    """Every glimpse of a hand, surest first."""
    places, confidences = detection.peaks("tip", 2 * _FAINTEST_PEAK)
    traits = detection.traits(places)
    tips, rough_tails = placement.to_dial(places), placement.to_dial(places + traits["to_tail"])
    seen_tails = placement.to_dial(detection.peaks("tail", 0.25)[0])
    hands: list[Hand] = []
    for tip, tail, arrow, confidence in zip(
        tips, rough_tails, traits["arrow"][:, 1], confidences, strict=True
    ):
        if (
            len(seen_tails)
            and abs((nearest := seen_tails[np.abs(seen_tails - tail).argmin()]) - tail) < _SNAP
        ):
            tail = nearest
        hand = Hand(complex(tail), complex(tip), bool(arrow > _SURE), float(confidence))
        # An untidy arrowhead peaks at both its ends: that is one hand, and the surer for it.
        twin = next((h for h in hands if _on_shaft(hand, h) or _on_shaft(h, hand)), None)
        if twin is not None and (hand.confidence < _SURE or len(hands) >= 2):
            joint = 1 - (1 - twin.confidence) * (1 - hand.confidence)
            hands[hands.index(twin)] = Hand(twin.tail, twin.tip, twin.arrow, joint)
        elif hand.length > (_SHORTEST_HAND if len(hands) < 2 else _HUB) and abs(hand.tail) < 1.2:
            hands.append(hand)
    return hands


def _on_shaft(hand: Hand, other: Hand) -> bool:
    along = (hand.tip - other.tail) / (other.tip - other.tail + 1e-9)
    return 0.3 < along.real <= 1.05 and abs(along.imag) * other.length < 0.07


def _unexplained_pct(
    detection: Detection,
    lines: Floats,
    placement: Placement,
    numerals: tuple[Numeral, ...],
    hands: tuple[Hand, ...],
    written: Points,
) -> float:
    """The share of the drawing's ink that belongs to no part. `lines` is the map of the rim and the spokes."""
    ink = cv2.resize(detection.view, lines.shape, interpolation=cv2.INTER_AREA)
    rows, columns = np.nonzero((ink > 0.15) & (lines < 0.15))
    cells = placement.to_dial(detection.frame.to_page((columns + 0.5 + 1j * (rows + 0.5)) * MAP_STRIDE))
    left = (np.abs(cells) < 1.1) & (np.abs(cells[:, None] - written) > 0.35).all(1)
    if numerals:
        centres = np.array([numeral.centre for numeral in numerals])
        reaches = np.array(
            [numeral.height * (0.7 + 0.2 * (numeral.value > 9 or numeral.roman)) for numeral in numerals]
        )
        left &= (np.abs(cells[:, None] - centres) > reaches + 0.04).all(1)
    for hand in hands:
        along = np.clip(((cells - hand.tail) / (hand.tip - hand.tail)).real, 0, 1)
        left &= np.abs(cells - hand.tail - along * (hand.tip - hand.tail)) > 0.16
    return float(100 * ink[rows, columns][left].sum() / max(ink.sum(), 1e-6))


def read_clock(detection: Detection) -> Reading:
    """The parts of the clock that the detection's frame shows upright."""
    rim_map, spokes = detection.map("rim"), detection.map("spoke")
    rim = trace_rim(detection, rim_map)
    places, presence = detection.peaks("numeral", _FAINTEST_PEAK)
    placement = _placement(detection, rim, places[presence > _SURE], detection.frame.turn_deg)
    face = None if rim is None else measure_face(placement.to_dial(rim.outline))
    numerals, anticlockwise, margin, weakest = _numerals(detection, placement, face, places, presence)
    glimpsed = _hands(detection, placement)
    # Most clocks have two hands, so a second needs less evidence than a third.
    accepted = [hand for rank, hand in enumerate(glimpsed) if hand.confidence > (0.3 if rank < 2 else 0.6)]
    hands = tuple(sorted(accepted, key=lambda hand: hand.length))
    written = placement.to_dial(detection.peaks("written_time", _SURE)[0])
    cell = np.sqrt(detection.frame.width * detection.frame.height) / len(spokes)
    unexplained_pct = _unexplained_pct(
        detection, np.maximum(rim_map, spokes), placement, numerals, hands, written
    )
    parts = Parts(
        face=face,
        numerals=numerals,
        anticlockwise=anticlockwise,
        hands=hands,
        # The detector marks a line a cell and a half wide.
        spoke_length=float(spokes[spokes > 0.2].sum() * cell / 1.5 / abs(placement.unit)),
        written_time=complex(written[0]) if len(written) else None,
        unexplained_ink_pct=unexplained_pct,
    )
    possible = tuple(hand for hand in glimpsed if hand not in hands)
    return Reading(parts, placement, margin, weakest, possible, float(detection.whole("is_clock")[1]))
