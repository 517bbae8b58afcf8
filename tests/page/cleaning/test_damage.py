import cv2
import numpy as np
import pytest

from cogdraw.cube.simulation import copies
from cogdraw.simulation import damage, paper
from tests.drawings import clock
from tests.page.sheets import cleaned, clock_sheet, pentagons_sheet, stray_and_lost
from validation.spoiling import SPOILT


@pytest.mark.parametrize(
    "kind", ["folded", "streaked", "boxed", "show-through", "dithered", "ticked", "highlighted"]
)
@pytest.mark.parametrize(("seed", "sheet"), [(0, clock_sheet), (1, pentagons_sheet)])
def test_damage_is_removed_and_the_drawing_is_not(kind, seed, sheet):
    stray, lost = stray_and_lost(SPOILT[kind](np.random.default_rng(seed), sheet()), sheet().page)
    assert stray < 0.04
    assert lost < 0.04


def test_a_stroke_that_lies_along_a_fold_survives_it():
    drawing = clock_sheet().page.copy()
    cv2.line(drawing, (420, 100), (420, 250), (0, 0, 0), 2)
    folded = drawing.copy()
    folded[:, 419:422] = folded[:, 419:422] * 0.55
    assert stray_and_lost(folded, drawing).max() < 0.005


@pytest.mark.parametrize("kind", ["correct", "square", "grid"])
@pytest.mark.parametrize("side_px", [256, 900])
def test_the_straight_lines_of_a_cube_are_no_box(kind, side_px):
    rng = np.random.default_rng(0)
    for strokes in (copies.copy_of_kind(rng, kind).strokes, copies.model(rng)):
        drawing = paper.cropped(strokes, side_px)
        assert stray_and_lost(drawing, drawing)[1] == 0


def test_a_square_face_is_no_box():
    for seed in range(4):
        drawing = clock(seed, face="boxy")
        assert stray_and_lost(drawing, drawing)[1] == 0


def test_guide_lines_that_reach_the_edges_of_a_close_crop_are_no_folds():
    rng = np.random.default_rng(0)
    ring = np.exp(1j * np.linspace(0, 2 * np.pi, 80))
    across = np.linspace(-1, 1, 30) + 0.012j * np.sin(np.linspace(0, 4, 30) + rng.random())
    drawing = paper.inked([148 * s + 150 + 150j for s in (ring, across, 1j * across)], 300, 300, 2)
    assert stray_and_lost(drawing, drawing)[1] == 0


def test_show_through_alone_leaves_nothing():
    sheet = pentagons_sheet()
    page = cleaned(
        damage.showing_through(np.random.default_rng(0), np.full_like(sheet.page, 255), sheet.back)
    )
    assert not page.ink.strength.any()
    assert not page.rivals


@pytest.mark.parametrize("darkness", [0.2, 0.35])
@pytest.mark.parametrize("heading", ["", "Please copy the figure, and take your time"])
def test_faint_pencil_is_not_taken_for_show_through(darkness, heading):
    drawing = (255 - darkness * (255 - pentagons_sheet().page[..., 0])).astype(np.uint8)
    page = cv2.putText(drawing.copy(), heading, (60, 100), cv2.FONT_HERSHEY_SIMPLEX, 1, 0, 2, cv2.LINE_AA)
    assert (cleaned(page).ink.strength[drawing < 255 - 200 * darkness] > 20).mean() > 0.99


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (900, 3), (40, 50), (150, 1600)])
def test_pictures_of_any_shape_can_be_cleaned(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    for picture in (noise, noise // 8 + 100, noise * 0):
        assert cleaned(picture).ink.strength.shape == shape
