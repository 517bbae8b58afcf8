from itertools import pairwise

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

import cogdraw
from cogdraw.simulation import paper
from cogdraw.trail.declaration import TRAIL
from cogdraw.trail.order import LABELS
from cogdraw.trail.simulation.line import Manner
from cogdraw.trail.simulation.sheet import random_sheet
from tests.drawings import clock
from tests.trail.drawn import ACROSS, AT, short_of, trail

RIGHT = " ".join(LABELS)


def score(picture, **options):
    return cogdraw.score("trail", picture, **options)


def verdict(result):
    return result.moca_trail, result.status, [fault.code for fault in result.faults]


PASS = (1, "ok", [])


@pytest.mark.parametrize("turn_deg", [0, 90, 180, 270, 17, 135])
def test_a_right_line_passes_any_way_up(turn_deg):
    turned = Image.fromarray(trail(LABELS)).rotate(turn_deg, Image.Resampling.BILINEAR, True, fillcolor=255)
    result = score(turned)
    assert (verdict(result), result.path_read, result.first_wrong_link) == (PASS, RIGHT, None)
    assert abs(result.parts.turn_deg - turn_deg) < 30


@pytest.mark.parametrize("turns", range(4))
def test_a_mirror_image_is_read_as_the_page_would_be(turns):
    # Upside down, its 2 and 5 pass for each other.
    result = score(np.ascontiguousarray(np.rot90(trail(LABELS)[:, ::-1], turns)))
    assert (verdict(result), result.path_read) == (PASS, RIGHT)


@pytest.mark.parametrize("seed", range(8))
def test_no_layout_or_font_is_assumed(seed):
    for kind in ("right", "skipped"):
        sheet = random_sheet(np.random.default_rng(seed), kind, Manner())
        result = score(sheet.picture())
        assert result.path_read == " ".join(LABELS[circle] for circle in sheet.routes[0])
        assert result.moca_trail == (kind == "right")


def test_the_labels_are_read_and_not_inferred_from_the_line():
    swapped = np.array([AT[label] for label in "1A2B3D4C5E"]) / ACROSS
    assert score(trail(LABELS, centres=swapped)).path_read == "1 A 2 B 3 D 4 C 5 E"


@pytest.mark.parametrize("offset", [0.5j, -1.7j])
def test_words_in_or_by_a_circle_are_not_the_line(offset):
    result = score(trail(LABELS, word_offset=offset, word_height=0.3, label_height=0.7))
    assert (verdict(result), result.stray_line_radii) == (PASS, 0)


@pytest.mark.parametrize("radii", [0, 0.6])
def test_the_pen_may_be_lifted_at_each_circle_or_just_short_of_it(radii):
    result = score(trail(*([short_of(a, b, radii), short_of(b, a, radii)] for a, b in pairwise(LABELS))))
    assert verdict(result) == PASS
    assert result.largest_miss_radii == pytest.approx(radii, abs=0.3)


def test_a_turn_just_outside_a_circle_goes_to_it():
    assert verdict(score(trail([*"1A2", AT["B"] - 1.4 + 0.4j, *"3C4D5E"]))) == PASS


def test_a_line_that_grazes_another_circle_has_not_gone_to_it():
    assert verdict(score(trail([*"1A2B3C", 17 + 17j, *"4D5E"], ["1", AT["1"] + 1]))) == PASS
    grazing = score(trail([*"1A2B", AT["3"] + 1.25 + 0.1j, *"4D5E"]))
    assert grazing.moca_trail == 0


@pytest.mark.parametrize(
    ("strokes", "path", "first_wrong", "message"),
    [
        (["1A2B3C4DE5"], "1 A 2 B 3 C 4 D E 5", "D to E", "the line goes from D to E"),
        (["1A2345"], "1 A 2 3 4 5", "2 to 3", "the line goes from 2 to 3"),
        (["1A2B3C"], "1 A 2 B 3 C", None, "there is no line from C to 4"),
        (["1A2B3", "C4D5E"], "1 A 2 B 3 / C 4 D 5 E", None, "there is no line from 3 to C"),
        ([LABELS + "1"], RIGHT + " 1", "E to 1", "the line goes on from E to 1"),
    ],
)
def test_a_plain_fail_has_its_reason_and_needs_no_review(strokes, path, first_wrong, message):
    result = score(trail(*strokes))
    assert (result.moca_trail, result.status) == (0, "ok")
    assert (result.path_read, result.first_wrong_link, result.message) == (path, first_wrong, message)


def test_crossing_links_are_followed_through_and_the_crossing_is_placed():
    result = score(trail("1A23BC4D5E".replace("23BC", "2CB3")))
    assert (result.path_read, result.status) == ("1 A 2 C B 3 4 D 5 E", "ok")
    assert result.crossings == 1
    assert abs(result.faults[-1].place * ACROSS / 600 - (17 + 8.6j)) < 1


def test_a_line_in_the_right_order_fails_if_it_crosses_itself():
    result = score(trail([*"1A2B3", 14.5 + 7.2j, 16 + 5.9j, 19.5 + 8j, *"C4D5E"]))
    assert (result.moca_trail, result.path_read) == (0, RIGHT)
    assert result.faults[0].code == "crossing"


def test_what_may_be_a_corrected_error_is_doubtful():
    result = score(trail(LABELS, "23"))
    assert (result.moca_trail, result.doubtful) == (0, ("moca_trail",))
    assert "2 to 3 may be an error that was corrected" in result.message
    false_start = score(trail(LABELS, ["D", 15 + 13.5j, 17 + 15j]))
    assert (false_start.moca_trail, false_start.doubts[0].code) == (1, "stray")


@pytest.mark.parametrize(
    "dashes", [{}, {"dash": 0.4, "dash_gap": 0.3, "dash_width": 0.08, "solid_head": True}]
)
def test_the_printed_arrows_are_not_the_persons_line(dashes):
    untouched = score(trail(**dashes))
    assert (untouched.moca_trail, untouched.doubts[0].code, untouched.path_read) == (None, "untouched", None)
    late = score(trail(LABELS[2:], **dashes))
    assert (late.moca_trail, late.status, late.path_read) == (0, "review", RIGHT[4:])


def test_a_missing_circle_is_named_and_not_blamed_on_the_person():
    result = score(trail(LABELS)[:, :470])
    assert (result.moca_trail, result.status, result.circles_found) == (None, "review", 8)
    assert "B, C" in result.message


def test_a_site_can_change_a_tolerance(tmp_path):
    (tmp_path / "site.toml").write_text("[trail]\nmiss_radii = 0.1")
    picture = trail([*"1A2B3C4D5", short_of("E", "5", 0.75)])
    assert verdict(score(picture)) == PASS
    strict = score(picture, tolerances=tmp_path / "site.toml")
    assert (strict.moca_trail, strict.message) == (0, "the line does not reach E")


def test_a_trail_is_found_on_a_page_among_other_things():
    page = paper.on_form(np.random.default_rng(0), trail(LABELS), [clock()])
    result = score(page[::-1, ::-1])
    assert (verdict(result), result.path_read) == (PASS, RIGHT)


def test_the_lines_of_a_tight_frame_are_not_links():
    picture = trail(LABELS)
    cv2.rectangle(picture, (60, 48), (552, 540), 0, 3)
    assert verdict(score(picture)) == PASS


def test_other_things_in_rings_are_no_trail():
    answers = Image.new("L", (600, 600), 255)
    canvas = ImageDraw.Draw(answers)
    for place in AT.values():
        canvas.circle((25 * place.real, 25 * place.imag), 25, outline=0, width=2)
        canvas.text((25 * place.real, 25 * place.imag), "NO", 0, anchor="mm", font_size=22)
    for picture in (answers, clock()):
        result = score(picture)
        assert (result.moca_trail, result.circles_found) == (None, 0)


def test_the_examples_score_as_they_are_named():
    results = {path.stem: score(path) for path in TRAIL.examples.iterdir()}
    assert {name: (result.moca_trail, result.status) for name, result in results.items()} == {
        "in-order": (1, "ok"),
        "lifted-at-each-circle": (1, "ok"),
        "out-of-order": (0, "ok"),
        "corrected": (0, "review"),
    }


def test_the_lost_point_is_marked_on_the_picture():
    def red(picture):
        pixels = np.asarray(score(picture).picture.image()).astype(int)
        return ((pixels[..., 0] - pixels[..., 1] > 100) & (pixels[..., 2] < 60)).sum()

    assert red(trail(LABELS)) == 0
    assert red(trail("1A2B3C4DE5")) > 300


def test_real_lines(data):
    from validation.figures import scored

    rows = [
        (int(labels["pass"]), result) for labels, result in scored("trail", data / "trails") if labels["pass"]
    ]
    assert not [result.file for label, result in rows if result.status == "ok" and result.moca_trail != label]
    assert sum(result.status == "review" for _, result in rows) <= 0.15 * len(rows)


def test_a_link_drawn_in_dashes_is_never_failed_with_confidence():
    way = np.linspace(AT["3"], AT["C"], 26)
    result = score(trail("1A2B3", *way.reshape(-1, 2), "C4D5E"))
    assert verdict(result) == PASS or "unread" in {doubt.code for doubt in result.doubts}


def test_a_wrong_order_is_doubtful_where_several_labels_are_blotted_out():
    picture = trail("1A2B3C4DE5")
    for label in "A2C4":
        centre = AT[label] * len(picture) / ACROSS
        cv2.circle(picture, (round(centre.real), round(centre.imag)), 13, 0, cv2.FILLED)
    result = score(picture)
    assert (result.moca_trail, result.status) == (0, "review")
    assert "illegible" in {doubt.code for doubt in result.doubts}
