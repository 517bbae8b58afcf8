import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

import cogdraw
from cogdraw.page.formats.raster import page_of_array, page_of_image
from cogdraw.page.photo.view import view_of
from cogdraw.simulation import paper
from cogdraw.simulation.camera import Shot, photographed
from tests.drawings import clock, save
from tests.page.sheets import cleaned, pentagons_sheet
from validation.spoiling import SPOILT


def _with_ring(shape):
    return cv2.circle(np.full((*shape, 3), 255, np.uint8), (shape[1] // 2, shape[0] // 2), 200, (0, 0, 0), 3)


def _elongation(page):
    short, long = sorted(cv2.fitEllipse(cv2.findNonZero((page.ink.strength > 128).astype(np.uint8)))[1])
    return long / short


@pytest.mark.parametrize(
    ("shape", "shot"),
    [
        ((1188, 840), Shot(45)),
        ((1118, 864), Shot(35, 40, 10, 1.1)),
        ((800, 800), Shot(30, 130)),
        ((1188, 840), Shot(30, 20, fill=1.25)),
    ],
    ids=["A4", "Letter", "of no standard size", "with corners out of view"],
)
def test_a_circle_on_a_tilted_sheet_is_round_again(shape, shot):
    assert _elongation(cleaned(photographed(np.random.default_rng(0), _with_ring(shape), shot))) < 1.02


def test_the_focal_length_in_a_photo_tells_letter_from_a4(tmp_path):
    photo = photographed(np.random.default_rng(0), _with_ring((1118, 864)), Shot(45, focal_length=0.69))
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = 24
    page = page_of_image(Image.open(save(photo, tmp_path / "photo.jpg", exif=exif)))
    view = view_of(page)
    assert not view.rivals
    width, height = np.ptp(
        cv2.perspectiveTransform(view.kept.view(float).reshape(1, -1, 2), view.warp)[0], axis=0
    )
    assert height / width == pytest.approx(11 / 8.5, abs=0.01)


@pytest.mark.parametrize("kind", ["tilted", "tilted, corners out of view", "tilted, print only"])
@pytest.mark.parametrize("seed", range(2))
def test_a_measure_of_a_tilted_photo_is_right_or_empty(kind, seed):
    flat = cogdraw.score("pentagons", pentagons_sheet().page)
    tilted = cogdraw.score("pentagons", SPOILT[kind](np.random.default_rng(seed), pentagons_sheet()))
    assert tilted.mmse_pentagons == flat.mmse_pentagons == 1
    assert tilted.total_area_px is None
    assert tilted.balance_pct == pytest.approx(flat.balance_pct, abs=3) or (
        kind != "tilted" and tilted.balance_pct is None
    )


def test_a_flat_photo_keeps_its_area_in_pixels():
    sheet = pentagons_sheet()
    on_desk = np.pad(sheet.page, ((100, 100), (150, 150), (0, 0)), constant_values=60)
    areas = [cogdraw.score("pentagons", page).total_area_px for page in (sheet.page, on_desk)]
    assert areas[1] == pytest.approx(areas[0], rel=0.01)


def test_a_second_sheet_is_not_cut_away():
    desk = np.full((1200, 1600), 60, np.uint8)
    desk[100:1090, 60:760] = 230
    desk[200:1000, 900:1500] = 230
    desk[300:900, 900:1500] = clock() * 0.9
    assert cogdraw.score("clock", desk).shulman == 5


@pytest.mark.parametrize("medium", ["scan", "pencil", "photo", "ruled", "squared"])
def test_a_cropped_drawing_is_left_as_it_is(medium):
    for seed in range(3):
        page = cleaned(paper.on_paper(np.random.default_rng(seed), clock(seed), medium))
        assert page.warp is None
        assert not [rival for rival in page.rivals if rival.marks is None]


def test_a_scan_needs_no_view():
    assert view_of(page_of_array(pentagons_sheet().page)) is None
