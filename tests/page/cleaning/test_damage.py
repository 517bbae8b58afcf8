import cv2
import numpy as np
import pytest

import cogdraw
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


def _rule(page, box):
    cv2.line(page, (60, int(box.bottom) - 12), (780, int(box.bottom) - 12), (0, 0, 0), 2)


def _dotted_streak(page, box):
    rows = np.flatnonzero(np.arange(len(page)) % 24 < 18)[80:-80]
    page[rows, int(box.centre.real) + 40 : int(box.centre.real) + 42] = 40


def _box_with_the_drawing_in_a_corner(page, box):
    corners = (int(box.left) + 25, int(box.top) + 60), (int(box.right) + 90, int(box.bottom) + 90)
    cv2.rectangle(page, *corners, (0, 0, 0), 2)


@pytest.mark.parametrize("spoil", [_rule, _dotted_streak, _box_with_the_drawing_in_a_corner])
@pytest.mark.parametrize("sheet", [clock_sheet, pentagons_sheet])
def test_other_straight_lines_are_removed(spoil, sheet):
    page = sheet().page.copy()
    spoil(page, sheet().drawing)
    assert stray_and_lost(page, sheet().page).max() < 0.04


@pytest.mark.parametrize("side_px", [130, 200, 400])
def test_a_neat_cube_whose_slanting_edges_miss_its_corners_is_no_box(side_px):
    front = side_px * np.array([0, 1, 1 + 1j, 1j, 0]) + 150 + 500j
    back = front + side_px * (0.4 - 0.35j)
    slants = [np.array([a + 11 - 8j, b - 9 + 8j]) for a, b in zip(front, back, strict=True)]
    drawing = paper.inked([front, back, *slants], 1130, 1600, 2)
    assert stray_and_lost(drawing, drawing)[1] == 0


def test_a_stroke_that_runs_beside_a_box_for_half_its_length_survives():
    drawing = np.full((1188, 840), 255, np.uint8)
    cv2.polylines(drawing, [np.array([(380, 500), (400, 303), (690, 305), (660, 500)])], False, 0, 3)
    boxed = cv2.rectangle(drawing.copy(), (100, 300), (700, 800), 0, 1)
    assert stray_and_lost(boxed, drawing)[1] < 0.1


@pytest.mark.parametrize("exposure", [1, 0.8])
def test_glare_is_found_in_a_dim_photo_too(exposure):
    sheet = clock_sheet()
    glared = damage.glared(np.random.default_rng(0), sheet.page, sheet.drawing.centre, 60)
    (patch,) = cleaned((glared * exposure).astype(np.uint8)).glare
    assert abs(patch.mean() - sheet.drawing.centre) < 20


def test_a_patch_of_light_in_which_the_ink_stays_dark_is_no_glare():
    sheet = clock_sheet()
    middle = int(sheet.drawing.centre.real), int(sheet.drawing.centre.imag)
    light = cv2.circle(np.full(sheet.page.shape, 0.7), middle, 120, (1, 1, 1), cv2.FILLED)
    assert not cleaned((sheet.page * light).astype(np.uint8)).glare


def test_a_drawing_in_a_hard_shadow_is_not_taken_for_light_on_dark():
    page = np.pad(pentagons_sheet().page[..., 0] * 0.8, 200, constant_values=70)
    page[500:, 350:900] *= 0.55
    assert np.median(cleaned(page.astype(np.uint8)).page.grey) > 100
    assert cogdraw.score("pentagons", page.astype(np.uint8)).mmse_pentagons == 1
