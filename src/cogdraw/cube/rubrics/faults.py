"""What can be wrong with a copy of the cube. The scales differ only in which of these they mind."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log

from cogdraw.core.fault import Fault, Faults
from cogdraw.core.geometry import Points
from cogdraw.core.rivals import Calls
from cogdraw.cube.reading.measures import Measures

SHAPELESS = Fault("shapeless", "it does not have the shape of a cube")
MISSING = Fault("line-missing", "a line is missing", size=1)
ADDED = Fault("line-added", "a line is added")
FACING = Fault("facing", "it faces the other way from the model")
#: Lines of one set that differ by this much no longer suggest a box.
_SHAPELESS_DEG = 70


@dataclass(frozen=True)
class Flaw:
    """A fault, with the lines or the points that show it."""

    fault: Fault
    where: tuple[Points, ...] = ()


def _missing_lines_and_gaps(measures: Measures, calls: Calls) -> Iterator[Flaw]:
    limits, side_px = measures.limits, measures.cube.side_px
    for number, line in enumerate(measures.cube.lines):
        # A short line is mostly hidden by the others at its two corners, so its share is less sure.
        noise = 5 + 2 * side_px / max(abs(line.step), 0.1 * side_px)
        undrawn = calls.under(f"line {number}", 100 * line.drawn_share, limits.line_drawn_pct, noise)
        if undrawn or calls.under(f"slant {number}", 100 * line.slant_share, limits.receding_slant_pct, 9):
            yield Flaw(MISSING, (line.path,))
            continue
        for index, gap in enumerate(line.gaps):
            if gap.dropped_out:
                continue
            name, size = f"gap {number}.{index}", 100 * gap.length
            if gap.at_corner and calls.over(name, size, limits.gap_pct, 2.5):
                fault = Fault("gap", "a line stops short of its corner by {size:.0f}% of a side", size=size)
                yield Flaw(fault, (gap.path,))
            elif not gap.at_corner and calls.over(name, size, limits.break_pct, 5):
                yield Flaw(
                    Fault("line-broken", "a line is broken for {size:.0f}% of a side", size=size), (gap.path,)
                )


def _added_lines(measures: Measures, calls: Calls) -> Iterator[Flaw]:
    for number, mark in enumerate(measures.cube.marks):
        size = 100 * mark.length
        if not mark.foreign and calls.over(f"mark {number}", size, measures.limits.added_line_pct, 7):
            yield Flaw(replace(ADDED, size=size), (mark.points,))


def _proportions(measures: Measures, calls: Calls) -> Iterator[Flaw]:
    limits = measures.limits
    # These noises are how far two raters differ about "about parallel", which is more than two pictures do.
    face = "lines of the front and back faces", limits.parallel_deg, limits.length_ratio, 1.0
    receding = "receding lines", limits.receding_parallel_deg, limits.receding_length_ratio, 1.6
    for number, (name, angle, ratio, noise) in enumerate((face, face, receding)):
        group = measures.sets[number]
        where = tuple(line.path for line in group.lines)
        if calls.over(f"angle {number}", group.spread_deg, angle, 5 * noise):
            yield Flaw(
                Fault("not-parallel", "the {what} are {size:.0f}° from parallel", name, group.spread_deg),
                where,
            )
        if calls.over(f"ratio {number}", log(group.length_ratio), log(max(ratio, 1)), 0.1 * noise):
            wording = "one of the {what} is {size:.1f} times as long as another"
            yield Flaw(Fault("unequal", wording, name, group.length_ratio), where)


def has_the_shape(measures: Measures, calls: Calls) -> bool:
    """It has depth and most of the lines, at least two of them running each of three ways, and little else."""
    limits = measures.limits
    return not (
        calls.under("depth", measures.depth_pct, limits.depth_pct, 3)
        or calls.under("slant", measures.slant_deg, limits.slant_deg, 3)
        or calls.under("lines", len(measures.found), limits.shape_lines - 0.5, 0.7)
        or calls.under("each way", min(len(group.lines) for group in measures.sets), 1.5, 0.45)
        or calls.over("spread", measures.spread_deg, _SHAPELESS_DEG, 15)
        or calls.under("ink", 100 * measures.cube.explained_share, limits.shape_ink_pct, 7)
    )


def find_flaws(measures: Measures, calls: Calls) -> list[Flaw]:
    if not has_the_shape(measures, calls):
        return [Flaw(SHAPELESS)]
    flaws = [
        *_missing_lines_and_gaps(measures, calls),
        *_added_lines(measures, calls),
        *_proportions(measures, calls),
    ]
    if measures.model_seen and calls.over("facing", measures.turn_deg, measures.limits.facing_deg, 7):
        flaws.append(
            Flaw(replace(FACING, size=measures.turn_deg), tuple(line.path for line in measures.sets[2].lines))
        )
    return flaws


def faults_of(flaws: list[Flaw]) -> Faults:
    """The largest of each kind, with the missing lines counted."""
    faults: dict[tuple[str, str], Fault] = {}
    for flaw in flaws:
        fault = replace(flaw.fault, place=complex(flaw.where[0].mean())) if flaw.where else flaw.fault
        faults[fault.key] = max(faults.get(fault.key, fault), fault, key=lambda one: one.size or 0)
    if (count := sum(flaw.fault == MISSING for flaw in flaws)) > 1:
        faults[MISSING.key] = replace(faults[MISSING.key], wording="{size} lines are missing", size=count)
    return tuple(faults.values())
