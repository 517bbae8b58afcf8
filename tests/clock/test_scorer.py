"""From pixels to scores, on simulated clocks."""

import cv2
import numpy as np
import pytest
from PIL import Image

import cogdraw
from cogdraw.clock.simulation.plan import PlannedHand, dial
from cogdraw.simulation import clutter, paper
from tests.drawings import clock
from validation.conditions import CONDITIONS
from validation.figures import scored

SEEDS = range(8)
FAULTS = {
    "normal": ({}, {"moca_clock": 3, "time_shown": "11:10", "numerals_missing": (), "face": "drawn"}),
    "omitted": ({"numerals": dial([1, 2, 3, -1, 5, 6, 7, 8, 9, 10, 11, 12])}, {"numerals_missing": (4,)}),
    "repeated": (
        {"numerals": dial([1, 2, 3, 4, 5, 6, 6, 7, 9, 10, 11, 12])},
        {"numerals_missing": (8,), "numerals_extra": (6,)},
    ),
    "swapped": (
        {"numerals": dial([1, 2, 8, 4, 5, 6, 7, 3, 9, 10, 11, 12])},
        {"numerals_out_of_order": (3, 8)},
    ),
    "beyond 12": ({"numerals": dial(list(range(1, 15)))}, {"moca_numbers": 0, "numerals_missing": ()}),
    "anticlockwise": ({"numerals": dial([*range(11, 0, -1), 12])}, {"numerals_direction": "anticlockwise"}),
    "roman": ({"roman": True}, {"numerals_style": "roman", "moca_numbers": 1}),
    "turned with the rim": ({"turned_with_rim": True}, {"shulman": 4, "moca_numbers": 1, "page_turn_deg": 0}),
    "outside": ({"outside": True}, {"shulman": 4, "moca_numbers": 1}),
    "spokes": ({"spokes": 8}, {"shulman": 4}),
    "printed face": (
        {"face": "printed", "mess": 0.3},
        {"moca_contour": None, "moca_clock": None, "moca_hands": 1},
    ),
    "no face": ({"face": "none"}, {"moca_contour": 0, "moca_numbers": 1}),
    "no hands": ({"hands": ()}, {"hands_found": 0, "shulman": 3, "time_shown": None}),
    "ten to eleven": ({"hands": (PlannedHand(330, 0.5), PlannedHand(300, 0.8))}, {"time_shown": "11:50"}),
    "reversed": (
        {"hands": (PlannedHand(330, 0.8), PlannedHand(60, 0.45))},
        {"shulman": 3, "minicog_clock": 2},
    ),
    "time written": (
        {"hands": (), "time_written": True},
        {"message": "the time is written out, with no hands"},
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_faults_are_read_from_the_picture(fault):
    plan, expected = FAULTS[fault]
    results = [cogdraw.score("clock", clock(seed, **plan)) for seed in SEEDS]
    right = [
        all(getattr(result, column) == value for column, value in expected.items()) for result in results
    ]
    assert sum(right) >= len(SEEDS) - 1


@pytest.mark.parametrize("condition", CONDITIONS)
def test_the_same_drawing_gets_the_same_score(tmp_path, condition):
    rng = np.random.default_rng(1)
    drawing = Image.fromarray(clock(numerals=dial([1, 2, 3, 4, 5, 6, 7, -1, 9, 10, 11, 12])))
    others = [
        Image.fromarray(paper.cropped(figure)) for figure in (clutter.wire_box(rng), clutter.polygons(rng))
    ]
    CONDITIONS[condition](drawing, tmp_path / "clock", rng, others)
    result = cogdraw.score("clock", tmp_path / "clock")
    assert (result.status, result.shulman, result.moca_clock, result.message) == ("ok", 2, 2, "8 is missing")


def test_one_extra_numeral_is_rarely_passed_as_ok():
    results = [
        cogdraw.score("clock", clock(seed, numerals=dial(list(range(1, 14))), mess=0.5)) for seed in range(40)
    ]
    assert sum((result.status, result.moca_numbers) == ("ok", 1) for result in results) <= 1


def test_another_time():
    drawing = clock(hands=(PlannedHand(250, 0.5), PlannedHand(120, 0.8)))
    assert cogdraw.score("clock", drawing, time="8:20").moca_hands == 1
    assert cogdraw.score("clock", drawing).moca_hands == 0


def test_of_two_clocks_the_more_complete_is_scored_and_reviewed():
    result = cogdraw.score(
        "clock", np.hstack([clock(1, hands=(), numerals=dial([1, 2, 3, 4, 5, 6, *[-1] * 5, 12])), clock()])
    )
    assert (result.status, result.clocks_found, result.shulman) == ("review", 2, 5)


@pytest.mark.parametrize(
    "page",
    [
        np.full((800, 600), 255, np.uint8),
        np.zeros((1, 1), np.uint8),
        np.random.default_rng(0).integers(0, 256, (700, 700), np.uint8),
        paper.on_paper(np.random.default_rng(0), np.full((800, 600), 255, np.uint8), "ruled"),
        paper.on_form(np.random.default_rng(0), np.full((99, 99), 255, np.uint8), []),
        paper.cropped([np.exp(1j * np.linspace(0, 2 * np.pi, 300))]),
    ],
    ids=["blank", "one pixel", "noise", "ruled", "empty form", "empty printed face"],
)
def test_a_page_with_no_drawing_is_reviewed_with_no_score(page):
    result = cogdraw.score("clock", page)
    assert (result.status, result.shulman, result.moca_clock, result.picture) == ("review", None, None, None)


def test_another_drawing_is_reviewed_with_no_score():
    result = cogdraw.score("clock", paper.cropped(clutter.wire_box(np.random.default_rng(0))))
    assert (result.status, result.shulman) == ("review", None)


@pytest.mark.parametrize(
    ("column", "tolerance"),
    [
        ("hand_length_ratio", "shorter_hand_ratio"),
        ("numerals_unevenness_deg", "uneven_spacing_deg"),
        ("numerals_off_centre_pct", "ring_off_centre_pct"),
    ],
)
def test_a_measure_on_the_edge_of_a_tolerance_is_reviewed(tmp_path, column, tolerance):
    measured = getattr(cogdraw.score("clock", clock()), column)
    (tmp_path / "site.toml").write_text(f"[clock]\n{tolerance} = {measured}\n")
    result = cogdraw.score("clock", clock(), tolerances=tmp_path / "site.toml")
    assert result.status == "review"
    assert "borderline" in result.message
    assert "+site-" in result.model


def test_the_picture_leaves_out_the_rest_of_the_page():
    page = np.pad(clock(), 100, constant_values=255)
    named = page.copy()
    named[120:150:3, 110:190] = 0
    plain, with_name = (
        np.asarray(cogdraw.score("clock", p).picture.image().convert("L")) for p in (page, named)
    )
    assert plain[:90, :90].min() == with_name[:90, :90].min() == 255
    assert with_name.min() < 100


def test_real_clocks_are_rarely_ok_and_wrong(data):
    rows = scored("clock", data / "clocks") + scored("clock", data / "clocks-edited")
    wrong = [
        row["file"]
        for row, result in rows
        for point in ("contour", "numbers", "hands")
        if result.status == "ok" and row[point] and int(row[point]) != getattr(result, f"moca_{point}")
    ]
    assert len(wrong) <= 0.03 * len(rows), wrong
    assert sum(result.status == "ok" for _, result in rows) >= 0.7 * len(rows)


def test_a_printed_face_on_bent_paper_earns_no_point_unseen():
    page = clock(face="printed")
    rows, columns = np.indices(page.shape, np.float32)
    bent = cv2.remap(page, columns + 5 * np.sin(rows / 70), rows, cv2.INTER_LINEAR, borderValue=255)
    result = cogdraw.score("clock", bent)
    assert (result.status, "pre-printed on bent paper" in result.message) == ("review", True)
