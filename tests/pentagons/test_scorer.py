"""From pixels to scores and areas, on simulated copies."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from PIL import ExifTags, Image

import cogdraw
from cogdraw.core.geometry import xy
from cogdraw.pentagons.simulation import shapes
from cogdraw.pentagons.simulation.drawing import Manner, draw_figure
from cogdraw.pentagons.simulation.gallery import STEADY, beside_model, pair, strokes_of
from cogdraw.simulation import clutter, paper, pen
from tests.drawings import clock, save
from validation.conditions import CONDITIONS
from validation.figures import scored

SEEDS = range(6)


def score(picture, **options):
    return cogdraw.score("pentagons", picture, **options)


def copy(seed=0, manner=STEADY, turn_deg=0, **layout):
    rng = np.random.default_rng(seed)
    return [stroke * pen.turn(turn_deg) for stroke in strokes_of(rng, pair(rng, **layout), manner)]


def printed(upright_left=False):
    return strokes_of(np.random.default_rng(0), shapes.model(upright_left), Manner())


def faithful():
    """The model's own shapes, in a hand that shakes to both sides alike."""
    return strokes_of(np.random.default_rng(0), shapes.model(), Manner(tremor=0.008))


@pytest.mark.parametrize(
    "manner",
    [
        STEADY,
        replace(STEADY, tremor=0.015),
        replace(STEADY, sketchy=0.8),
        replace(STEADY, rounding=0.2),
        replace(STEADY, lifts=1, overshoot=0.25),
        replace(STEADY, belly=-0.05),
    ],
    ids=["steady", "tremor", "sketchy", "rounded", "overshot", "hollow"],
)
def test_a_correct_copy_passes_however_it_is_drawn_or_turned(manner):
    results = [score(paper.cropped(copy(seed, manner, 50 * seed))) for seed in SEEDS]
    assert (
        sum(r.mmse_pentagons == 1 and (r.angles, r.overlap_sides) == (10, 4) for r in results)
        >= len(SEEDS) - 1
    )
    assert not any(r.status == "ok" and r.mmse_pentagons == 0 for r in results)


@pytest.mark.parametrize(
    ("layout", "reason"),
    [
        ({"sides": (5, 6)}, "the right figure has six sides"),
        ({"sides": (4, 5)}, "the left figure has four sides"),
        ({"sides": (5, 3), "apart": 1.2}, "the right figure has three sides"),
        ({"sides": (0, 5), "apart": 1.5}, "the left figure is round"),
        ({"apart": 2.5}, "the figures do not overlap"),
    ],
)
def test_a_fail_is_explained_and_still_measured(layout, reason):
    results = [score(paper.cropped(copy(seed, **layout))) for seed in SEEDS]
    assert all(result.mmse_pentagons == 0 and result.balance_pct > 0 for result in results)
    assert sum(reason in result.message for result in results) >= len(SEEDS) - 1


def test_a_tip_in_a_side_has_a_three_sided_overlap():
    def scored(apart):
        rng = np.random.default_rng(0)
        return score(paper.cropped(strokes_of(rng, pair(rng, apart=apart, turn_deg=36))))

    assert (scored(1.62).mmse_pentagons, scored(1.62).overlap_sides) == (0, 3)
    # Deeper, a corner just enters the other figure, and makes a fourth side that nobody would see.
    assert "a corner lies on" in scored(1.5).message


@pytest.mark.parametrize(("share", "passes"), [(0.1, 1), (0.4, 0)])
def test_a_small_gap_is_forgiven_and_a_wide_one_is_not(share, passes):
    rng = np.random.default_rng(0)
    left, right = (draw_figure(rng, shape, STEADY).outline for shape in pair(rng))
    line = pen.resample(np.append(left, left[0]), 501)
    result = score(paper.cropped([line[:230], line[230 + int(100 * share) :], np.append(right, right[0])]))
    assert result.mmse_pentagons == passes
    assert result.largest_gap_pct == pytest.approx(100 * share, abs=6)


@pytest.mark.parametrize("pen_px", [0.7, 3, 8])
def test_areas_follow_the_pens_centre_line(pen_px):
    rng = np.random.default_rng(1)
    drawn = [draw_figure(rng, shape.moved(400 + 300j, 170), replace(STEADY, gap=0)) for shape in pair(rng)]
    one, other = (shapely.Polygon(xy(figure.outline)) for figure in drawn)
    result = score(paper.inked([stroke for figure in drawn for stroke in figure.strokes], 800, 600, pen_px))
    total = one.union(other).area
    assert result.total_area_px == pytest.approx(total, rel=0.01)
    assert result.intersection_pct == pytest.approx(100 * one.intersection(other).area / total, abs=0.3)
    assert result.balance_pct == pytest.approx(
        100 * min(one.area, other.area) / max(one.area, other.area), abs=1
    )


def test_the_other_measures_follow_what_was_drawn():
    calm, shaky = (score(paper.cropped(copy(manner=Manner(bow=0.015, tremor=t)))) for t in (0, 0.015))
    assert shaky.tremor_pct > 2 * calm.tremor_pct
    assert score(paper.cropped(copy(turn_deg=30))).rotation_deg == pytest.approx(30, abs=4)
    left, right = pair(np.random.default_rng(0))
    corner, side = left.vertices[2], abs(left.vertices[2] - left.vertices[1])
    onward = np.array([corner, corner + 0.3 * side * (corner + 0.675) / abs(corner + 0.675)])
    strokes = strokes_of(np.random.default_rng(0), [left, right], Manner(bow=0.015))
    assert score(paper.cropped([*strokes, onward])).overshoot_pct == pytest.approx(30, abs=6)
    assert score(paper.cropped(strokes)).overshoot_pct < 3


@pytest.mark.parametrize("method", ["detector", "qip"])
def test_a_lone_model_is_measured_and_doubted_and_a_faithful_copy_has_its_areas(method):
    model = score(paper.cropped(printed()), method=method)
    assert (model.status, model.intersection_pct) == ("review", pytest.approx(6.2, abs=0.3))
    assert "machine-printed" in model.message
    result = score(paper.cropped(faithful()), method=method)
    assert result.intersection_pct == pytest.approx(6.2, abs=0.5)
    assert result.mmse_pentagons == 1
    assert result.picture.image().width == (1560 if method == "qip" else 520)


@pytest.mark.parametrize("upright_left", [False, True])
def test_the_model_is_never_scored_in_the_copys_place(upright_left):
    sheet = beside_model(np.random.default_rng(0), copy(sides=(5, 6)), upright_left=upright_left)
    result = score(sheet)
    assert (result.status, result.mmse_pentagons, result.model_found, result.closing_in) == ("ok", 0, 1, 0)
    model_px = shapely.union_all([shape.polygon for shape in shapes.model(upright_left)]).area * 110**2
    assert result.area_of_model_pct == pytest.approx(100 * result.total_area_px / model_px, rel=0.02)


def test_a_copy_that_touches_the_model_has_closed_in():
    result = score(beside_model(np.random.default_rng(0), copy(), below=1.6))
    assert (result.model_found, result.closing_in) == (1, 1)


def test_a_scrawl_beside_the_model_is_not_passed_as_ok():
    rng = np.random.default_rng(0)
    assert score(beside_model(rng, [clutter.scrawl(rng)])).status == "review"


def test_of_two_attempts_the_best_counts_and_the_row_says_so():
    result = score(np.vstack([paper.cropped(copy(sides=(4, 5))), paper.cropped(copy(1))]))
    assert (result.mmse_pentagons, result.attempts_found) == (1, 2)
    assert "2 attempts" in result.message


def test_a_small_copy_on_a_large_page():
    page = np.full((3508, 2480), 255, np.uint8)
    page[2000:2330, 300:630] = paper.cropped(copy(), 330, 2)
    assert score(page).mmse_pentagons == 1


@pytest.mark.parametrize("condition", CONDITIONS)
def test_the_same_copy_gets_the_same_score(tmp_path, condition):
    rng = np.random.default_rng(1)
    others = [Image.fromarray(paper.cropped(clutter.wire_box(rng))), Image.fromarray(clock())]
    CONDITIONS[condition](Image.fromarray(paper.cropped(copy())), tmp_path / "copy", rng, others)
    result = score(tmp_path / "copy")
    assert (result.status, result.mmse_pentagons) == ("ok", 1)


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "JPEG", "PDF"])
def test_areas_are_in_the_files_own_pixels_and_in_millimetres(tmp_path, kind):
    page = np.full((3508, 2480), 255, np.uint8)
    page[:1200, :1200] = paper.inked([300 * stroke + 600 + 600j for stroke in faithful()], 1200, 1200, 5)
    pixels = shapely.union_all([shape.polygon for shape in shapes.model()]).area * 300**2
    result = score(save(page, tmp_path / "scan", format=kind, dpi=(300, 300)))
    assert result.total_area_px == pytest.approx(pixels, rel=0.01)
    assert result.total_area_mm2 == pytest.approx(pixels * (25.4 / 300) ** 2, rel=0.01)


def test_a_photos_resolution_is_not_trusted(tmp_path):
    camera = Image.Exif()
    camera.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLength] = 4.2
    drawing = paper.cropped(copy())
    for options in ({"dpi": (72, 72)}, {"dpi": (300, 300), "exif": camera}, {}):
        result = score(save(drawing, tmp_path / "photo.jpg", **options))
        assert result.total_area_mm2 is None
        assert result.total_area_px > 0


@pytest.mark.parametrize("method", ["detector", "qip"])
def test_other_pages_are_reviewed(method):
    assert score(np.full((400, 400), 255, np.uint8), method=method).mmse_pentagons is None
    for drawing in (clock(), paper.cropped(clutter.wire_box(np.random.default_rng(0)))):
        assert score(drawing, method=method).status == "review"


def test_composed_drawings(data):
    rows = scored("pentagons", data / "pentagons") + scored("pentagons", data / "hexagons-on-paper")
    wrong = [result for row, result in rows if result.mmse_pentagons != int(row["pass"])]
    assert len(wrong) <= 0.03 * len(rows)
    assert sum(result.status == "ok" for result in wrong) <= 0.01 * len(rows)


def test_a_crop_is_not_blamed_on_the_person():
    result = score(paper.cropped(copy())[:, 95:])
    assert result.status == "review" or result.mmse_pentagons == 1
