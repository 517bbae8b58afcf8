"""Read each mark that may be a numeral for what it is, whatever its place.

The detector sees the whole clock at 192 pixels and is sure of most marks. The rest are cut from the
page at its own resolution and shown to a second network, the close reader.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cogdraw.clock.reading.networks import WEIGHTS, close_reader
from cogdraw.clock.reading.vocabulary import MARK_SIDE_PX, MARK_SPAN, NO_NUMERAL, UNKNOWN_SCRIPT, VALUES
from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Floats, Pixels, Points, bearing, signed
from cogdraw.page.detector.detection import Detection, expit, logit, softmax

#: Weaker peaks are ignored. Those above it are weighed, and most are then dismissed.
_FAINTEST_PEAK = 0.06
_OVERLOOKED_PEAK = 0.3
#: A mark with a peak this high, and a value this probable, needs no closer look.
_PLAIN_PEAK, _PLAIN_VALUE = 0.75, 0.9
#: Real writing is odder than simulated. So a mark may be a scrawl that could stand for any hour: rarely if both
#: networks find it plain, and this often if neither does.
_SCRAWL_IF_PLAIN, _SCRAWL_IF_NOT = 0.002, 0.9
_ANY_HOUR = np.array([1 / 12 if 1 <= value <= 12 else 1 / 50 for value in VALUES])
_SUREST = 5.0
#: Marks closer than this many heights lie on the same ink.
_SAME_INK = 0.58
#: A mark that leans more than this is turned upright to be read.
_LEANING_DEG = 50


@dataclass(frozen=True)
class Marks:
    """Each array has a row for each mark. Places and steps are in the page's pixels."""

    places: Points
    #: From the mark's foot to its top.
    upward: Points
    roman: Floats
    #: The height of the detector's map of numerals.
    peaks: Floats
    #: That the mark is a numeral, and if so the probability of each of `VALUES`.
    log_odds: Floats
    values: Floats
    #: From 0 to 1, how surely every network that looked gave it the likeliest of those values.
    plainness: Floats
    #: The probability that it is of a script that cannot be read.
    unknown: Floats
    closely_read: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: Any) -> "Marks":
        return Marks(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __add__(self, other: "Marks") -> "Marks":
        return Marks(*(np.concatenate([getattr(m, f.name) for m in (self, other)]) for f in fields(self)))

    @cached_property
    def usual_height(self) -> float:
        weights = self.peaks**2 + 1e-6
        return float(np.exp(weights @ np.log(np.abs(self.upward) + 1e-6) / (weights.sum() + 1e-9)))

    @property
    def unsure(self) -> NDArray[np.bool_]:
        return np.asarray((self.peaks < _PLAIN_PEAK) | (self.plainness < _PLAIN_VALUE))

    @property
    def fits(self) -> Floats:
        """How well each of `VALUES` would account for the ink."""
        scrawl = (_SCRAWL_IF_PLAIN + _SCRAWL_IF_NOT * (1 - self.plainness) ** 3)[:, None]
        return np.asarray((1 - scrawl) * self.values + scrawl * _ANY_HOUR)

    @property
    def clashes(self) -> NDArray[np.bool_]:
        heights = np.minimum(np.abs(self.upward), self.usual_height)
        return np.asarray(
            np.abs(self.places[:, None] - self.places) < _SAME_INK * (heights[:, None] + heights) / 2
        )


def marks_at(detection: Detection, places: Points, peaks: Floats) -> Marks:
    traits = detection.traits(places)
    log_odds = np.clip(WEIGHTS["marks: a peak alone"] * logit(peaks), -_SUREST, _SUREST)
    unread = np.zeros(len(places))
    values, roman = traits["value"].astype(float), traits["roman"][:, 1]
    return Marks(places, traits["upward"], roman, peaks, log_odds, values, values.max(1), unread, unread > 0)


def find_marks(detection: Detection) -> Marks:
    return marks_at(detection, *detection.peaks("numeral", _FAINTEST_PEAK))


def with_overlooked(marks: Marks, detection: Detection, clumps: Points) -> Marks:
    """With a mark on each of these clumps of unexplained ink, in place of any fainter one there.

    Such ink must be something, so it may fill an empty place in the ring even if the detector passed over it.
    """
    near = np.abs(clumps[:, None] - marks.places) < _SAME_INK / 2 * marks.usual_height
    faint = marks.peaks < _OVERLOOKED_PEAK
    clumps = clumps[~near[:, ~faint].any(1)]
    on_clumps = marks_at(detection, clumps, np.full(len(clumps), _OVERLOOKED_PEAK))
    return marks[~(faint & near.any(0))] + on_clumps


def close_probabilities(marks: Marks, usual_height: float, frame: Frame, ink: Pixels) -> Floats:
    """What the close reader makes of each mark. `frame` is the detector's, and shows the clock upright."""
    steps = frame.to_view(marks.places + marks.upward) - frame.to_view(marks.places)
    # Only a numeral has a height of its own, so that of a faint peak is taken mostly from the others.
    heights = np.abs(steps) * (usual_height / (np.abs(marks.upward) + 1e-6)) ** (1 - marks.peaks / 2)
    spans, turns = MARK_SPAN * np.maximum(heights, 4) / frame.side_px, signed(bearing(steps))
    turns = frame.turn_deg - np.where(np.abs(turns) > _LEANING_DEG, turns, 0)
    frames = (
        Frame(place, span * frame.width, span * frame.height, MARK_SIDE_PX, turn)
        for place, span, turn in zip(marks.places.tolist(), spans.tolist(), turns.tolist(), strict=True)
    )
    return close_reader().classify(np.array([full_strength(close.view(ink)) for close in frames]))


def presence_evidence(marks: Marks, close: Floats) -> Floats:
    # A numeral that is taken for another script is most often just a bad one.
    numeral = close[:, :NO_NUMERAL].sum(1) + close[:, UNKNOWN_SCRIPT]
    return np.stack((logit(marks.peaks), logit(numeral), np.ones(len(marks))), -1)


def value_evidence(marks: Marks, close: Floats) -> Floats:
    return np.log(np.stack((marks.values, close[:, :NO_NUMERAL]), -1) + 1e-9)


def read_closely(marks: Marks, chosen: NDArray[np.bool_], frame: Frame, ink: Pixels) -> Marks:
    """The marks, with the close reader's opinion added to the detector's for those chosen."""
    chosen = chosen & ~marks.closely_read
    if not chosen.any():
        return marks
    close = close_probabilities(marks[chosen], marks.usual_height, frame, ink)
    log_odds, values, unknown = marks.log_odds.copy(), marks.values.copy(), marks.unknown.copy()
    log_odds[chosen] = presence_evidence(marks[chosen], close) @ WEIGHTS["marks: presence"]
    evidence, plainness = value_evidence(marks[chosen], close), marks.plainness.copy()
    values[chosen] = softmax(evidence @ WEIGHTS["marks: value"])
    plainness[chosen] = np.exp(evidence.mean(2).max(1))
    unknown[chosen] = close[:, UNKNOWN_SCRIPT]
    log_odds, read = log_odds.clip(-_SUREST, _SUREST), marks.closely_read | chosen
    return replace(
        marks, log_odds=log_odds, values=values, plainness=plainness, unknown=unknown, closely_read=read
    )


def unknown_script(marks: Marks, detection: Detection) -> float:
    """The probability that the numerals are of a script that cannot be read."""
    return expit(float(script_evidence(marks, detection) @ WEIGHTS["marks: script"]))


def script_evidence(marks: Marks, detection: Detection) -> Floats:
    sure = marks.peaks > 0.5
    share = marks.unknown[sure].sum() / (sure.sum() + 1)
    return np.array([1, logit(detection.whole("unknown_script")[1]), logit(share)])
