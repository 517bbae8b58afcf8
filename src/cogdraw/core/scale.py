"""A scale, declared once, and a score on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from cogdraw.core.fault import Faults

#: Who gave a score. The last three say why there is none.
Source = Literal["machine", "human", "settled", "disputed", "unreviewed", "error"]
#: A total's source is the first of these among its parts'.
_GRAVEST_FIRST: tuple[Source, ...] = ("error", "disputed", "unreviewed", "settled", "human", "machine")


class Verdict(NamedTuple):
    """What a rule says: the points, or None if it cannot be applied, and the faults that cost the rest."""

    points: int | None
    faults: Faults = ()


def first_that_applies(levels: Mapping[int, Faults], otherwise: int) -> Verdict:
    """`levels` gives the faults that bring a drawing down to each score, the lowest score first."""
    return next((Verdict(points, faults) for points, faults in levels.items() if faults), Verdict(otherwise))


@dataclass(frozen=True)
class Scale:
    """Tables, doubt, the study, REDCap and the page all follow from these fields."""

    column: str
    title: str
    allowed: tuple[int, ...] = field(repr=False)
    #: A pure function of what the test found in the drawing. A total has `parts` instead.
    rule: Callable[[Any], Verdict] | None = field(default=None, repr=False)
    parts: tuple["Scale", ...] = field(default=(), repr=False)
    #: Whether a person gives this score. Of a total and its parts, they give one or the other.
    rated: bool = field(default=True, repr=False)
    #: Whether it is reported without `--scales`.
    by_default: bool = field(default=True, repr=False)
    #: Its field's name in REDCap, after the test's prefix, if that is not `column`.
    redcap_name: str | None = field(default=None, repr=False)
    #: What else a table of labels may call it.
    label_names: tuple[str, ...] = field(default=(), repr=False)
    #: If a version that runs the other way is in use too: its score and ours add up to this.
    reversed_sum: int | None = field(default=None, repr=False)
    #: For a scale of 0 or 1, the column that holds the probability of a 1.
    probability_column: str | None = field(default=None, repr=False)
    #: For a scale with no rule, on which a person says whether a test's measures are usable. The machine
    #: says that they are when this column has a value.
    vouched_by: str | None = field(default=None, repr=False)

    @property
    def out_of(self) -> int:
        return max(self.allowed)

    @property
    def columns(self) -> tuple[str, ...]:
        """Its own and its parts'."""
        return (self.column, *(part.column for part in self.parts))

    def __str__(self) -> str:
        return self.title


@dataclass(frozen=True)
class Score:
    """Points on one scale, whether the machine or a person gave them."""

    #: The scale, whose `column` and `title` name it.
    scale: Scale
    #: The points, or `None` if the drawing cannot be scored on this scale.
    points: int | None
    #: Each `Fault` that cost a point.
    faults: Faults = ()
    source: Source = "machine"
    #: The probability that the points are right.
    confidence: float = 1.0
    #: Whether that is so low that a person should check them.
    doubtful: bool = False

    @property
    def out_of(self) -> int:
        """The highest score on the scale."""
        return self.scale.out_of

    @property
    def reasons(self) -> tuple[str, ...]:
        """A sentence for each fault that cost a point."""
        return tuple(map(str, self.faults))


def with_parts(scales: Iterable[Scale]) -> tuple[Scale, ...]:
    """Each once, a total before its parts."""
    return tuple({one.column: one for scale in scales for one in (scale, *scale.parts)}.values())


def judge(scales: Iterable[Scale], findings: Any) -> tuple[Score, ...]:
    """Apply each scale's rule to what was found. Totals have no rule: see `total`."""
    return tuple(Score(scale, *scale.rule(findings)) for scale in scales if scale.rule is not None)


def total(scale: Scale, parts: Sequence[Score]) -> Score:
    """It has points only if every part has, and is doubtful if any part is."""
    points = [part.points for part in parts if part.points is not None]
    return Score(
        scale,
        sum(points) if len(points) == len(scale.parts) else None,
        tuple({fault.key: fault for part in parts for fault in part.faults}.values()),
        min((part.source for part in parts), key=_GRAVEST_FIRST.index),
        min(part.confidence for part in parts),
        any(part.doubtful for part in parts),
    )
