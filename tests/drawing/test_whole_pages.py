"""What the tests make of whole pages, on which there is much besides their drawings."""

from dataclasses import replace

import numpy as np
import pytest

from cogdraw.api import scoring_for
from cogdraw.batch.accounting import accounted_for
from cogdraw.core.geometry import Box
from cogdraw.cube.simulation.gallery import strokes_of
from cogdraw.packet.simulation import drawings, others
from cogdraw.packet.simulation.forms import outline
from cogdraw.packet.simulation.sketch import Sketch, Stamp
from cogdraw.page.survey import survey
from cogdraw.registry import scorer_for
from tests import forms
from tests.forms import LOW_LEFT, LOW_RIGHT, LOWER_HALF, TOP, TOP_LEFT, TOP_RIGHT

CLOCK, PENTAGONS = scorer_for("clock"), scorer_for("pentagons")
PACKET = scoring_for("packet")
QUESTIONS = (("table", Box(60, 120, 1000, 700)), ("answer", LOWER_HALF))


def codes(row):
    return {doubt.code for doubt in row.doubts}


@pytest.mark.parametrize("scorer", [CLOCK, PENTAGONS])
def test_a_page_of_questions_is_absent_and_has_no_picture(scorer):
    (row,) = scorer.results(forms.page(*QUESTIONS))
    assert (row.status, row.measured, row.picture) == ("absent", False, None)
    assert row.confidence > 0.5


def test_each_test_takes_only_its_own_drawing():
    clock, pentagons = (forms.clock(), TOP), (forms.pentagons(), LOW_LEFT)
    assert PENTAGONS(forms.page(clock)).status == "absent"
    assert CLOCK(forms.page(pentagons)).status == "absent"
    both = forms.page(clock, pentagons)
    assert (CLOCK(both).moca_clock, CLOCK(both).condition, PENTAGONS(both).mmse_pentagons) == (
        3,
        "command",
        1,
    )


def test_a_page_of_print_is_never_cleaned():
    surveyed = survey(forms.page(("text", LOWER_HALF)))
    surveyed = replace(surveyed, cleaning=lambda: pytest.fail("it was cleaned"))
    assert CLOCK.on_page(surveyed)[0].status == "absent"
    assert not surveyed.blank


def test_a_file_without_the_test_sends_its_fullest_page_to_review_and_not_a_blank_one():
    written = forms.page(*QUESTIONS)
    blank = replace(written, grey=np.full_like(written.grey, 255))
    rows = list(accounted_for(map(CLOCK, (blank, written, blank))))
    assert [row.status for row in rows] == ["absent", "review", "absent"]
    assert "blank" in rows[0].message


@pytest.mark.parametrize("scorer", [CLOCK, PENTAGONS])
def test_a_printed_model_alone_gets_no_score(scorer):
    row = scorer(forms.page((forms.model(scorer.kind), LOW_LEFT)))
    assert (row.status, row.measured, codes(row)) == ("review", False, {"model-alone"})


def test_a_command_clock_and_a_copy_give_a_row_each():
    page = forms.page(
        (forms.clock(1), TOP), (forms.model("clock"), LOW_LEFT), (forms.clock(2, hands=()), LOW_RIGHT)
    )
    rows = CLOCK.results(page)
    assert [(row.condition, row.hands_found, row.clocks_found) for row in rows] == [
        ("command", 2, 1),
        ("copy", 0, 1),
    ]


def test_a_crossed_out_clock_is_doubtful_alone_and_left_out_beside_another():
    crossed = (drawings.crossed_out(forms.rng(2), forms.clock(1)), TOP_LEFT)
    assert "crossed-out" in codes(CLOCK(forms.page(crossed)))
    (row,) = CLOCK.results(forms.page(crossed, (forms.clock(2, hands=()), LOW_RIGHT)))
    assert (row.hands_found, row.clocks_found) == (0, 1)
    assert "crossed-out attempt was left out" in row.message


def test_an_empty_printed_face_is_never_scored_without_a_doubt():
    face = (drawings.printed_circle(forms.rng(3)), TOP)
    row = CLOCK(forms.page(face, ("text", Box(380, 520, 800, 545))))
    assert (row.status, "empty-face" in codes(row)) == ("review", True)


def test_a_struck_cube_is_doubtful_though_the_stroke_is_only_one_added_line():
    cube = Sketch("cube", strokes_of(forms.rng(), "correct")).fitted(TOP)
    struck = replace(cube, crossing=[np.array([250 + 620j, 810 + 130j])])
    assert "crossed-out" in codes(scorer_for("cube")(forms.page((struck, TOP))))


def test_a_scrawl_goes_to_review_with_no_picture():
    row = CLOCK(forms.page((drawings.scrawl(forms.rng(3)), TOP_RIGHT), ("table", LOWER_HALF)))
    assert (row.status, row.recognised, row.picture) == ("review", False, None)


def framed_name(_):
    return Sketch("text", printed=[outline(Box(0, 0, 3, 1.4))])


@pytest.mark.parametrize("name", [others.signature, others.sticker, framed_name])
@pytest.mark.parametrize("seed", range(3))
def test_no_test_shows_a_name_as_its_drawing(name, seed):
    page = forms.page((name(forms.rng(seed)), TOP), ("text", Box(380, 330, 680, 360)), seed=seed)
    assert not any(row.picture for row in PACKET.results(page))


def test_a_photograph_and_a_scale_of_faces_are_no_drawings():
    faces = [
        (Sketch("picture", printed=others.smiley(forms.rng(n))), Box(150 * n, 200, 150 * n + 110, 310))
        for n in range(1, 6)
    ]
    photograph = Sketch("picture", stamps=[Stamp(others.photograph(forms.rng(1)), 0, 1)])
    assert {row.status for row in PACKET.results(forms.page(*faces, (photograph, LOW_LEFT)))} == {"absent"}


@pytest.mark.parametrize("turns", range(4))
def test_a_page_is_read_any_way_up(turns):
    page = forms.page(
        (forms.clock(), TOP), (forms.model("pentagons"), LOW_LEFT), (forms.pentagons(), LOW_RIGHT)
    )
    rows = PACKET.results(replace(page, grey=np.ascontiguousarray(np.rot90(page.grey, turns))))
    scores = {
        row.test: row.row()[column]
        for row in rows
        for column in ("moca_clock", "mmse_pentagons")
        if column in row.row()
    }
    assert scores == {"clock": 3, "pentagons": 1}
    assert {row.status for row in rows if row.test not in scores} == {"absent"}


def test_a_name_right_above_a_drawing_is_not_in_its_picture():
    clock = (forms.clock(), TOP)
    top = forms.clock().fitted(TOP).box.top
    named = forms.page(clock, ("text", Box(300, top - 28, 1000, top - 5)))
    with_name, without = (
        np.asarray(CLOCK(page).picture.without_marks().image()) for page in (named, forms.page(clock))
    )
    rows = [np.flatnonzero((picture < 128).any((1, 2)))[0] for picture in (with_name, without)]
    assert rows[0] == pytest.approx(rows[1], abs=4)
