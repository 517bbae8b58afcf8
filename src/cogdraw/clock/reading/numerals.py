"""From the marks on a dial to its plausible rings of numerals."""

from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray

from cogdraw.clock.reading.face import face_radius
from cogdraw.clock.reading.marks import Marks, read_closely
from cogdraw.clock.reading.parts import Face, Numeral, Placement
from cogdraw.clock.reading.ring import Ring, plain_ring, read_rings
from cogdraw.clock.reading.vocabulary import VALUES
from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box, Floats, Pixels, Points, bearing, signed

_SURE = 0.5
#: A figure this far beyond the face, when the numerals are inside it, may be someone's note.
_BEYOND_FACE = 1.22
#: Any mark may fill an empty place in the ring, but some are seldom extra numerals. These are the log odds
#: against one that is such a note, cannot be made out, is on the tip of a hand, or touches a surer mark.
_A_NOTE, _A_SCRAWL, _AN_ARROWHEAD, _A_PIECE = 8.0, 1.5, 3.0, 8.0
#: And these are the log odds for one that is plainly written within this share of the ring's radius.
_IN_THE_RING, _RING_WIDTH = 1.5, 0.17
#: In numerals' heights.
_ON_A_TIP, _TOUCHING = 0.6, 0.9
#: A mark with less chance than this of being a numeral is not weighed.
_DISMISSED_LOG_ODDS = -4.5


@dataclass(frozen=True)
class Dial:
    """One way to read the numerals."""

    numerals: tuple[Numeral, ...]
    anticlockwise: bool
    probability: float


@dataclass(frozen=True)
class Ground:
    """What the numerals are read against."""

    placement: Placement
    face: Face | None
    #: Of the hands, on the page.
    tips: Points


def _against_an_extra(
    marks: Marks, tips: Points, beyond: NDArray[np.bool_], in_ring: NDArray[np.bool_]
) -> Floats:
    on_a_tip = (np.abs(marks.places[:, None] - tips) < _ON_A_TIP * marks.usual_height).any(1)
    apart = np.abs(marks.places[:, None] - marks.places)
    touching = ((apart > 0) & (apart < _TOUCHING * marks.usual_height) & (marks.peaks > _SURE)).any(1)
    unclear = (_A_SCRAWL + _A_PIECE * touching) * (1 - marks.plainness)
    plain = _IN_THE_RING * in_ring * marks.plainness**3
    return np.asarray(_A_NOTE * beyond + _AN_ARROWHEAD * on_a_tip + unclear - plain)


def _dials(marks: Marks, ground: Ground, only_if_plain: bool = False) -> list[Dial]:
    marks = marks[marks.log_odds > _DISMISSED_LOG_ODDS]
    if not len(marks):
        return [Dial((), False, 1.0)]
    centres = ground.placement.to_dial(marks.places)
    reach = np.abs(centres) / (1 if ground.face is None else face_radius(ground.face, bearing(centres)))
    usual = median(reach[marks.peaks >= min(_SURE, marks.peaks.max())].tolist())
    beyond = (reach > max(1, usual) * _BEYOND_FACE) & (ground.face is not None)
    against = _against_an_extra(marks, ground.tips, beyond, np.abs(reach - usual) < _RING_WIDTH * usual)
    sure = (marks.peaks > _SURE) & ~beyond
    # Numerals bunched in one part of the face are in order around their own middle.
    middle = Box.around(centres[sure]).centre / 2 if sure.sum() >= 9 else 0
    order = np.argsort(bearing(centres - middle))
    marks, centres, against = marks[order], centres[order], against[order]
    upward = marks.upward / ground.placement.unit
    turns = signed(bearing(upward))
    # A 6 turned with the rim is a 9 upside down, and only its place tells them apart.
    with_rim = np.abs(signed(turns - bearing(centres))) < 45
    if (with_rim & (np.abs(turns) > 50) & sure[order]).sum() >= 3:
        marks.values[:, [6, 9]] = marks.values[:, [6, 9]].sum(1, keepdims=True)
    shapes = list(zip(centres.tolist(), np.abs(upward).tolist(), turns.tolist(), strict=True))
    roman = (marks.roman > _SURE).tolist()

    def numeral(mark: int, value: int, hour: int | None) -> Numeral:
        legibility = float(marks.values[mark, VALUES.index(value)])
        return Numeral(value, *shapes[mark], roman[mark], hour is not None, legibility)

    def dial(ring: Ring) -> Dial:
        read = enumerate(zip(ring.values, ring.hours, strict=True))
        numerals = tuple(numeral(mark, value, hour) for mark, (value, hour) in read if value is not None)
        return Dial(numerals, ring.anticlockwise, ring.probability)

    if ring := plain_ring(marks.log_odds, marks.fits, against):
        return [dial(ring)]
    if only_if_plain:
        return []
    return list(
        map(dial, read_rings(bearing(centres - middle), marks.log_odds, marks.fits, marks.clashes, against))
    )


def read_dials(marks: Marks, ground: Ground, frame: Frame, ink: Pixels | None) -> tuple[list[Dial], Marks]:
    """The readings, the likeliest first, and the marks as they were read. Without `ink` it is only a glance."""
    if ink is None:
        return _dials(marks, ground), marks
    if not marks.closely_read.any() and (plain := _dials(marks, ground, only_if_plain=True)):
        return plain, marks
    marks = read_closely(marks, marks.unsure, frame, ink)
    dials = _dials(marks, ground)
    # No mark is called an error at a glance, however plain it seemed.
    errors = ground.placement.to_page(
        np.array([n.centre for n in dials[0].numerals if not n.in_sequence], complex)
    )
    accused = np.isclose(marks.places[:, None], errors).any(1) & ~marks.closely_read
    if accused.any():
        marks = read_closely(marks, accused, frame, ink)
        dials = _dials(marks, ground)
    return dials, marks
