"""Why a cube's scores may be wrong, scale by scale."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cogdraw.core.doubt import Doubt
from cogdraw.core.fault import Fault, Faults
from cogdraw.core.rivals import Calls, borderline, of_rivals
from cogdraw.core.scale import Score
from cogdraw.cube.reading.dropouts import may_have_dropped_out
from cogdraw.cube.reading.measures import Measures, measure
from cogdraw.cube.reading.parts import Cube, Parts
from cogdraw.cube.roles import as_model, is_plainly_a_cube
from cogdraw.cube.rubrics.ace3 import ACE3
from cogdraw.cube.rubrics.faults import ADDED, FACING, MISSING, Flaw, faults_of, find_flaws
from cogdraw.page.ink.quality import CUT_OFF, at_the_edge, too_faint
from cogdraw.page.ink.separate import Ink

_SMALLEST_SIDE_PX = 24
#: A line that bends by this share of its length may be the ends of two others, meeting at an angle.
_KINK = 0.135
#: Beyond this misfit, in sides, the twelve lines are only a loose match and a person may count others.
_LOOSE_MATCH = 1.7
#: A line of which less than this lies under print shows enough of itself.
_MOSTLY_COVERED = 0.65
#: A figure this many times as long as it is wide, with lines to spare, may be two cubes.
_TWO_LONG = 1.4
#: The probability of a fault that the picture suggests but cannot settle.
_SUSPECTED = 0.4


def _suspected(measures: Measures) -> Iterator[tuple[Doubt, Fault]]:
    """Faults for which the copy has the benefit of the doubt."""
    cube, limits = measures.cube, measures.limits
    # A page that lies on its side looks just like a mirror image.
    if not measures.model_seen and measures.turn_deg > limits.facing_deg:
        yield Doubt("facing", "it may face the other way from the model, which is not in the picture"), FACING
    for line in measures.found:
        if line.covered_share > _MOSTLY_COVERED:
            wording = "a line was taken to lie under the model's or the form's, and may not have been drawn"
            yield Doubt("under-print", wording, place=complex(line.path.mean())), MISSING
        for gap in line.gaps:
            if gap.dropped_out and 100 * gap.length > (limits.gap_pct if gap.at_corner else limits.break_pct):
                wording = "a gap was taken for a fault of the scan, since the pen is fine and breaks in several places"
                yield Doubt("patchy", wording, place=complex(gap.path.mean())), Fault("gap", "there is a gap")
        if line.bend_px > _KINK * abs(line.step) + 0.01 * cube.side_px:
            wording = "a line is so bent that it may be the ends of two others"
            yield Doubt("kink", wording, place=complex(line.path.mean())), MISSING


def _may_have_dropped_out(flaw: Flaw, cube: Cube) -> bool:
    return flaw.fault.code in ("gap", "line-broken") and may_have_dropped_out(flaw.where[0], cube)


def of_the_reading(
    parts: Parts, measures: Measures, flaws: list[Flaw], scores: Sequence[Score], calls: Calls
) -> list[Doubt]:
    """What another reading, another attempt, or the noise of a measure would score otherwise."""

    def faults_in(cube: Cube) -> Faults:
        return faults_of(find_flaws(measure(cube, parts.model, measures.limits), Calls()))

    found = tuple(fault for score in scores for fault in score.faults)
    rivals = [(replace(doubt, size=_SUSPECTED), (*found, fault)) for doubt, fault in _suspected(measures)]
    for mark in measures.cube.marks:
        if mark.foreign and 100 * mark.length > measures.limits.added_line_pct:
            wording = "a line that touches the cube was taken for the form's or the examiner's"
            said = Doubt("foreign-line", wording, size=_SUSPECTED, place=complex(mark.points.mean()))
            # It may be the person's own. A form's line may also have misled the reading of the rest.
            rivals.append((said, () if flaws and mark.runs_past else (*found, ADDED)))
    if len(sure := [flaw for flaw in flaws if not _may_have_dropped_out(flaw, measures.cube)]) < len(flaws):
        said = Doubt(
            "dropped-out", "the pen is so fine that the scan may have lost part of a line", size=_SUSPECTED
        )
        rivals.append((said, faults_of(sure)))
    for cube, chance in zip(parts.copy.readings[1:], parts.copy.chances[1:], strict=True):
        said = Doubt("other-reading", "the lines can be matched to the cube in another way", size=chance)
        rivals.append((said, faults_in(cube)))
    count = str(1 + len(parts.other_attempts))
    for attempt in parts.other_attempts:
        said = Doubt(
            "attempts", "there are {what} attempts on the page, and the best was scored", count, _SUSPECTED
        )
        rivals.append((said, faults_in(attempt.cube)))
    close = borderline(scores, calls, lambda overturned: faults_of(find_flaws(measures, overturned)))
    return [*of_rivals(scores, rivals), *close, *_of_a_loose_match(measures)]


def _of_a_loose_match(measures: Measures) -> Iterator[Doubt]:
    """Such a copy fails the MoCA however it is read, but the ACE-III still turns on how its lines are counted."""
    limits = measures.limits
    boxlike = len(measures.found) >= limits.shape_lines and measures.slant_deg >= limits.slant_deg
    if boxlike and measures.cube.misfit > _LOOSE_MATCH:
        size = min(0.5, 0.4 * (measures.cube.misfit - _LOOSE_MATCH))
        yield Doubt("loose-match", "the lines match a cube only loosely", size=size, scales=(ACE3.column,))


def _may_be_cut_off(flaw: Flaw, measures: Measures, ink: Ink) -> bool:
    """Pictures are often cropped close, so a missing line counts only if its middle would be at the edge."""
    if flaw.fault == MISSING:
        paths = [path[len(path) // 3 : -len(path) // 3] for path in flaw.where]
    else:
        paths = list(flaw.where) or [line.path for line in measures.found]
    return any(at_the_edge(ink, path, 2 + 0.02 * measures.cube.side_px) for path in paths)


def of_the_page(parts: Parts, measures: Measures, flaws: list[Flaw], ink: Ink) -> Iterator[Doubt]:
    """Whether this is the right drawing to score, and all of it."""
    cube, limits = measures.cube, measures.limits
    yield from too_faint(ink, cube.box)
    if any(_may_be_cut_off(flaw, measures, ink) for flaw in flaws):
        yield CUT_OFF
    if (
        flaws
        and parts.model is not None
        and parts.model.box.shared_area(cube.box) > 0.05 * parts.model.box.area
    ):
        yield Doubt("closing-in", "the copy runs over the model, which may hide some of its lines")
    long = cube.box.side > _TWO_LONG * min(cube.box.width, cube.box.height)
    if parts.model is None and long and any(flaw.fault.code == ADDED.code for flaw in flaws):
        yield Doubt("run-together", "this may be the model and a copy that runs into it")
    if as_model(cube, limits):
        yield Doubt("printed", "the cube looks machine-printed or ruled, so it may not be a copy")
    if cube.side_px < _SMALLEST_SIDE_PX:
        yield Doubt("small", "the drawing is too small in this picture to be read with confidence")
    if parts.model is None and not is_plainly_a_cube(cube, limits):
        yield Doubt("unrecognised", "this may not be a copy of the cube")
