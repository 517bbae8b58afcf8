"""When each stroke of a recording was drawn, and for which part of the drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from cogdraw.core.geometry import Floats, Points
from cogdraw.core.picture import COLOURS

_GREY, _INK = "#7b8490", "#10233f"
#: The width of a letter of a label, as a share of the timeline's.
_LETTER = 0.011


@dataclass(frozen=True)
class Lane:
    """A kind of part, which has a row and a colour of its own."""

    title: str
    colour: str


#: For a test that does not tell its strokes apart; for those that belong to no part; and for attempts given up.
STROKES, OTHER, GIVEN_UP = (
    Lane("Strokes", _INK),
    Lane("Other", _GREY),
    Lane("Started again", COLOURS["doubt"]),
)


@dataclass(frozen=True, eq=False)
class Span:
    """A stroke, or as much of one as belongs to one part."""

    #: Such as `numeral 7`, and what is written on the timeline for it.
    part: str
    label: str
    lane: Lane
    #: Counted from 0 within its attempt.
    stroke: int
    #: Upright, with y down.
    points: Points
    seconds: Floats
    #: When the sheet was cleared of it.
    cleared_s: float | None = None

    @property
    def start_s(self) -> float:
        return float(self.seconds[0])

    @property
    def end_s(self) -> float:
        return float(self.seconds[-1])


@dataclass(frozen=True, eq=False)
class Timeline:
    """Its seconds count from the instruction if the recording says when that was, or else from the first stroke."""

    spans: Sequence[Span]
    #: Those that have a span, from the top.
    lanes: Sequence[Lane]
    printed: Sequence[Points]
    #: Contacts that were taken for a resting hand, and so were not scored.
    set_aside: Sequence[Points]
    from_instruction: bool
    #: If not, only the order is known and the seconds are nominal.
    timed: bool

    @property
    def duration_s(self) -> float:
        return self.spans[-1].end_s

    @property
    def ticks_s(self) -> range:
        """A dozen round numbers at most, for its axis."""
        steps = (first * 10**power for power in count() for first in (1, 2, 5))
        return range(0, int(self.duration_s) + 1, next(step for step in steps if 12 * step > self.duration_s))

    @property
    def labelled(self) -> list[Span]:
        """The first span of each part, unless its label would run into the one before."""
        labelled: list[Span] = []
        seen, free_s = set(), dict.fromkeys(self.lanes, 0.0)
        for span in self.spans:
            if span.label and span.part not in seen and span.start_s >= free_s[span.lane]:
                labelled.append(span)
                free_s[span.lane] = span.start_s + _LETTER * (len(span.label) + 0.4) * self.duration_s
            seen.add(span.part)
        return labelled
