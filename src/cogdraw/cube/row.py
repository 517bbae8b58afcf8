"""Fill the cube's columns of measures."""

from dataclasses import replace

import numpy as np

from cogdraw.cube.reading.measures import Measures, is_drawn
from cogdraw.cube.reading.parts import Parts
from cogdraw.cube.result import CubeResult
from cogdraw.cube.rubrics.faults import ADDED, SHAPELESS, Flaw
from cogdraw.cube.wireframe import LINES


def _corners_found(measures: Measures) -> int:
    """Those that all three of their lines reach."""
    limits, reached = measures.limits, np.ones(8, bool)
    for line, ends in zip(measures.cube.lines, LINES, strict=True):
        if not is_drawn(line, limits):
            reached[ends] = False
        for gap in line.gaps:
            if gap.at_corner and not gap.dropped_out and 100 * gap.length > limits.gap_pct:
                reached[ends[np.abs(line.path[[0, -1]] - gap.path.mean()).argmin()]] = False
    return int(reached.sum())


def _with_proportions(row: CubeResult, parts: Parts, measures: Measures) -> CubeResult:
    *faces, receding = measures.sets
    row = replace(
        row,
        largest_gap_pct=round(
            100 * max((g.length for line in measures.found for g in line.gaps), default=0.0), 1
        ),
        parallel_error_deg=round(max(group.spread_deg for group in faces), 1),
        receding_parallel_error_deg=round(receding.spread_deg, 1),
        length_ratio=round(max(group.length_ratio for group in faces), 2),
        receding_length_ratio=round(receding.length_ratio, 2),
        depth_pct=round(measures.depth_pct, 1),
        waver_pct=round(100 * measures.cube.waver, 2),
        facing="right" if measures.recedes_deg < 90 else "left",
    )
    if parts.model is None:
        return row
    size_pct = 100 * measures.cube.side_px / parts.model.side_px
    return replace(row, turn_from_model_deg=round(measures.turn_deg, 1), size_of_model_pct=round(size_pct, 1))


def measured_row(parts: Parts, measures: Measures, flaws: list[Flaw]) -> CubeResult:
    """A figure without a cube's shape has no lines to count."""
    row = CubeResult(
        parts=parts, attempts_found=1 + len(parts.other_attempts), model_found=int(parts.model is not None)
    )
    if any(flaw.fault == SHAPELESS for flaw in flaws):
        return row
    row = replace(
        row,
        lines_found=len(measures.found),
        lines_missing=12 - len(measures.found),
        lines_added=sum(flaw.fault.code == ADDED.code for flaw in flaws),
        corners_found=_corners_found(measures),
    )
    return _with_proportions(row, parts, measures)
