import numpy as np
import pytest

from cogdraw.core.geometry import Box
from cogdraw.cube.reading.measures import measure
from cogdraw.cube.reading.reader import read_cube
from cogdraw.cube.simulation.drawing import Manner, by_hand
from cogdraw.cube.tolerances import Tolerances
from cogdraw.cube.wireframe import LINES, corners_of
from cogdraw.simulation import paper, pen

SIDE_PX, MIDDLE = 150, 200 + 200j
CORNERS = corners_of(1, -1j, 0.5 * pen.turn(-45))


def read(strokes, pen_px=2.5):
    placed = [SIDE_PX * stroke + MIDDLE for stroke in strokes]
    return read_cube(255 - paper.inked(placed, 400, 400, pen_px), Box.around(np.concatenate(placed))).cube


@pytest.mark.parametrize("turn_deg", range(0, 180, 20))
@pytest.mark.parametrize("pen_px", [1, 5])
def test_the_corners_are_found_at_any_turn_and_despite_overshoots(turn_deg, pen_px):
    corners = CORNERS * pen.turn(turn_deg)
    strokes = by_hand(np.random.default_rng(turn_deg), corners[LINES], Manner(overshoot=0.12, gap=0.01))
    cube = read(strokes, pen_px)
    assert np.abs((cube.corners - MIDDLE)[:, None] / SIDE_PX - corners).min(0).max() < 0.04
    measures = measure(cube, None, Tolerances())
    assert len(measures.found) == 12
    assert measures.depth_pct == pytest.approx(50, abs=4)
    assert (measures.recedes_deg + turn_deg) % 180 == pytest.approx(45, abs=4)


@pytest.mark.parametrize("depth", [0.22, 0.5])
@pytest.mark.parametrize("left_out", range(12))
def test_a_missing_line_is_placed_and_no_neighbour_stands_in_for_it(left_out, depth):
    lines = corners_of(1, -1j, depth * pen.turn(-45))[LINES]
    cube = read(np.delete(lines, left_out, 0))
    (missing,) = (line for line in cube.lines if line.drawn_share < 0.5)
    assert abs((missing.path.mean() - MIDDLE) / SIDE_PX - lines[left_out].mean()) < 0.04


@pytest.mark.parametrize("width", [0.12, 0.2, 0.3])
@pytest.mark.parametrize("pen_px", [1.5, 4])
def test_a_gap_is_measured_whatever_the_pen(width, pen_px):
    lines = CORNERS[LINES]
    lines[0, 1] -= width
    widest = max((gap for line in read(lines, pen_px).lines for gap in line.gaps), key=lambda gap: gap.length)
    assert widest.at_corner
    assert widest.length == pytest.approx(width, abs=0.04)


def test_an_added_line_is_one_mark_though_it_crosses_others():
    (mark,) = read([*CORNERS[LINES], np.array([-0.55 - 0.05j, 0.2 + 0.55j])]).marks
    assert mark.length == pytest.approx(0.96, abs=0.08)


def test_lines_that_converge_are_measured():
    corners = CORNERS + 0.3j * (np.arange(8) == 7)
    across, upright, _ = measure(read(corners[LINES]), None, Tolerances()).sets
    assert max(across.spread_deg, upright.spread_deg) == pytest.approx(np.degrees(np.arctan(0.3)), abs=2)
    assert max(across.length_ratio, upright.length_ratio) == pytest.approx(1 / 0.7, abs=0.08)


@pytest.mark.parametrize("level", [0, 255])
def test_a_box_that_is_empty_or_solid_is_no_cube(level):
    attempt = read_cube(np.full((200, 200), level, np.uint8), Box(50, 50, 150, 150))
    assert attempt is None or attempt.cube.misfit > 10


def test_a_line_that_runs_on_past_the_cube_is_foreign():
    lines = [SIDE_PX * line + MIDDLE for line in (*CORNERS[LINES], np.array([-2j, 2j]))]
    (mark,) = read_cube(
        255 - paper.inked(lines, 400, 400, 2.5), Box.around(np.concatenate(lines[:12]))
    ).cube.marks
    assert mark.runs_past
