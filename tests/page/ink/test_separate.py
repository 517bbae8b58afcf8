import cv2
import numpy as np
import pytest

from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box
from cogdraw.cube.simulation import copies
from cogdraw.page.formats.raster import page_of_array
from cogdraw.page.ink.separate import MARK_LEVEL, separate
from cogdraw.simulation import clutter, paper
from tests.drawings import clock


@pytest.mark.parametrize("medium", ["scan", "pencil", "photo", "ruled", "squared"])
@pytest.mark.parametrize("seed", range(3))
def test_the_strokes_and_only_the_strokes_are_ink(medium, seed):
    drawing = clock(seed)
    ink = separate(page_of_array(paper.on_paper(np.random.default_rng(seed), drawing, medium))).strength
    near_strokes = cv2.erode(drawing, np.ones((9, 9), np.uint8)) < 255
    assert (ink[drawing < 30] > MARK_LEVEL).mean() > 0.95
    assert ink[~near_strokes].sum() < 0.06 * ink.sum()


@pytest.mark.parametrize("pen_px", [1, 4, 10])
def test_light_strokes_of_any_width_are_known_on_a_dark_page(pen_px):
    drawing = paper.cropped(clutter.polygons(np.random.default_rng(0)), 400, pen_px)
    assert np.array_equal(separate(page_of_array(255 - drawing)).grey, drawing)


def test_a_dim_page_is_not_taken_for_light_on_dark():
    dim = (clock() * 0.3).astype(np.uint8)
    assert np.array_equal(separate(page_of_array(dim)).grey, dim)


@pytest.mark.parametrize("turn_deg", [0, 7, -90, 180])
def test_a_frame_maps_points_as_it_maps_pixels(turn_deg):
    ink = np.zeros((700, 900), np.uint8)
    ink[295:305, 495:505] = 255
    frame = Frame.around(Box(200, 150, 800, 600), 192).varied(turn_deg)
    moments = cv2.moments(frame.view(ink))
    seen = complex(moments["m10"], moments["m01"]) / moments["m00"] + 0.5 + 0.5j
    assert abs(seen - frame.to_view(500 + 300j)) < 0.2
    assert abs(frame.to_page(seen) - (500 + 300j)) < 0.8


def test_sides_that_lie_in_line_by_chance_are_no_rule():
    page = np.full((1200, 900), 255, np.uint8)
    page[700:1100:60, 50:850] = 0
    page[300:302, 40:230] = page[300:302, 560:750] = 0
    strength = separate(page_of_array(page)).strength
    assert strength[300, 560:750].min() > 200
    assert strength[700, 200:700].max() < 100


def test_the_parallel_lines_of_two_cubes_are_no_ruling():
    rng = np.random.default_rng(0)
    for _ in range(5):
        strokes = copies.copy_of_kind(rng, "correct").strokes + [line - 1.8j for line in copies.model(rng)]
        cell = paper.cropped(strokes, 500)[:, 100:400]
        assert separate(page_of_array(cell)).strength[cell < 30].min() > 200
