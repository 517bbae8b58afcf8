import cv2
import numpy as np
import pytest

import cogdraw
from cogdraw.pentagons.simulation import gallery
from cogdraw.simulation import damage, paper
from cogdraw.simulation.camera import Shot, photographed
from cogdraw.trail.simulation.sheet import random_sheet
from tests.drawings import clock
from tests.page.sheets import clock_sheet, pentagons_sheet

RED, BLUE = (205, 30, 35), (25, 45, 140)


def _in_colour(drawing, pen):
    return (255 - (255 - drawing[..., None].astype(float)) * (1 - np.array(pen) / 255)).astype(np.uint8)


def _codes(row):
    return [doubt.code for doubt in row.doubts]


def _close_up(drawing, tilt_deg):
    """A photo in which neither the sheet's edges nor any print is in view."""
    page = cv2.cvtColor(np.pad(drawing, 1500, constant_values=255), cv2.COLOR_GRAY2RGB)
    return photographed(np.random.default_rng(0), page, Shot(tilt_deg, focal_length=1.2, fill=7))


@pytest.mark.parametrize("pen", [RED, BLUE])
def test_hands_in_another_ink_leave_the_scales_of_the_hands_doubtful(pen):
    without = clock(hands=())
    hands = cv2.line(
        cv2.line(np.full_like(without, 255), (300, 300), (260, 220), 0, 3), (300, 300), (425, 228), 0, 3
    )
    row = cogdraw.score("clock", np.minimum(_in_colour(hands, pen), without[..., None]))
    assert "second-ink" in _codes(row)
    assert row.moca_hands == 0
    assert "moca_hands" in row.doubtful
    assert "moca_contour" not in row.doubtful


@pytest.mark.parametrize("pen", [RED, BLUE])
def test_a_drawing_wholly_in_colour_on_a_black_form_is_the_persons(pen):
    page = _in_colour(clock_sheet().page[..., 0], pen)
    cv2.putText(
        page, "Draw a clock that shows ten past eleven", (60, 100), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2
    )
    row = cogdraw.score("clock", page)
    assert (row.status, row.shulman) == ("ok", 5)


def test_a_pentagon_in_another_ink_is_scored_and_doubtful():
    rng = np.random.default_rng(1)
    one, other = (
        paper.inked([110 * stroke + 420 + 600j for stroke in gallery.strokes_of(rng, [shape])], 840, 1188, 3)
        for shape in gallery.pair(rng)
    )
    row = cogdraw.score("pentagons", np.minimum(_in_colour(one, RED), other[..., None]))
    assert "second-ink" in _codes(row)


@pytest.mark.parametrize("pen", [RED, BLUE])
def test_a_coloured_line_on_a_printed_trail_is_the_persons(pen):
    sheet = random_sheet(np.random.default_rng(0), "right")
    row = cogdraw.score(
        "trail", np.minimum(_in_colour(sheet.drawn(600, 3), pen), sheet.printed(600)[..., None])
    )
    assert (row.status, row.moca_trail) == ("ok", 1)


def test_a_tick_on_the_drawing_costs_no_point_and_no_review():
    sheet = pentagons_sheet()
    for seed in range(3):
        row = cogdraw.score(
            "pentagons", damage.ticked(np.random.default_rng(seed), sheet.page, sheet.drawing)
        )
        assert (row.status, row.mmse_pentagons) == ("ok", 1)


def test_glare_is_named_only_where_it_lies_on_the_drawing():
    sheet = pentagons_sheet()
    on, beside = (
        cogdraw.score("pentagons", damage.glared(np.random.default_rng(0), sheet.page, place, 50))
        for place in (sheet.drawing.centre, 200 + 130j)
    )
    assert "glare" in _codes(on)
    assert "another photo" in on.message
    assert beside.status == "ok"


def test_a_fault_that_tilt_could_have_made_is_doubtful():
    row = cogdraw.score("clock", _close_up(clock(), 50))
    assert "moca_contour" in row.doubtful
    assert "tilted" in [doubt.code for doubt in row.every_doubt]
    assert row.face_elongation is None


def test_a_good_drawing_is_not_reviewed_for_a_tilt_that_cannot_be_ruled_out():
    row = cogdraw.score("clock", _close_up(clock(), 0))
    assert (row.status, row.shulman, row.face_elongation) == ("ok", 5, None)


@pytest.mark.parametrize("darkness", [0.3, 0.33, 0.36])
def test_blurred_pencil_under_a_heading_is_not_lost_as_show_through(darkness):
    page = (255 - darkness * (255 - pentagons_sheet().page[..., 0])).astype(np.uint8)
    cv2.putText(page, "Please copy the figure, and take your time", (60, 100), 0, 1, 0, 2, cv2.LINE_AA)
    assert cogdraw.score("pentagons", cv2.GaussianBlur(page, (0, 0), 0.8)).mmse_pentagons == 1
