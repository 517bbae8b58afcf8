import cv2
import numpy as np
import pytest

import cogdraw
from cogdraw.core.picture import COLOURS
from cogdraw.cube.simulation import copies
from cogdraw.cube.simulation.drawing import Manner, by_hand
from cogdraw.cube.simulation.gallery import STEADY, beside_model, strokes_of
from cogdraw.cube.wireframe import LINES, corners_of
from cogdraw.simulation import clutter, paper, pen

BOTH = "moca_cube,ace3_cube"


def score(picture, **options):
    return cogdraw.score("cube", picture, scales=BOTH, **options)


def drawn(kind, seed=0, manner=STEADY):
    return strokes_of(np.random.default_rng(seed), kind, manner)


def alone(strokes):
    return paper.cropped(strokes, 320, 2.5)


def on_sheet(strokes, **options):
    return beside_model(np.random.default_rng(0), strokes, **options)


def freehand():
    """No hand keeps all the receding lines parallel."""
    return (corners_of(1, -1j, 0.35 - 0.35j) + (0.05 + 0.05j) * (np.arange(8) == 7))[LINES]


def with_gap(width):
    lines = freehand()
    lines[0, 1] -= width
    return by_hand(np.random.default_rng(0), lines, Manner(bow=0.015, overshoot=0.001, gap=0.002))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("kind", "ace3", "code"),
    [
        ("line missing", 1, "line-missing"),
        ("opaque", 1, "line-missing"),
        ("line added", 2, "line-added"),
        ("gap", 2, "gap"),
        ("mirrored", 2, "facing"),
        ("two squares", 0, "shapeless"),
        ("square", 0, "shapeless"),
    ],
)
def test_each_fault_costs_its_points_with_a_reason_and_a_mark(kind, ace3, code, seed):
    result = score(on_sheet(drawn(kind, seed)))
    assert (result.moca_cube, result.ace3_cube) == (0, ace3)
    assert code in {fault.code for fault in result.faults}
    assert "moca_cube" not in result.doubtful
    red = np.frombuffer(bytes.fromhex(COLOURS["wrong"][1:]), np.uint8)
    assert (np.asarray(result.picture.image()) == red).all(2).any()


@pytest.mark.parametrize("medium", ["scan", "pencil", "photo", "ruled"])
@pytest.mark.parametrize(
    "manner", [Manner(bow=0.03), Manner(tremor=0.008), Manner(sketchy=0.8, overshoot=0.14)]
)
def test_an_untidy_hand_loses_nothing(manner, medium):
    result = score(paper.on_paper(np.random.default_rng(0), alone(drawn("correct", 1, manner)), medium))
    assert (result.status, result.moca_cube, result.ace3_cube) == ("ok", 1, 2)
    assert (result.lines_found, result.lines_added, result.corners_found, result.facing) == (
        12,
        0,
        8,
        "right",
    )


def test_lines_that_converge_cost_the_moca_point_only():
    corners = corners_of(1, -1j, 0.4 - 0.4j)
    corners[[3, 7]] += 0.55j
    result = score(alone(by_hand(np.random.default_rng(0), corners[LINES], STEADY)))
    assert (result.moca_cube, result.ace3_cube) == (0, 2)
    assert {fault.code for fault in result.faults} == {"not-parallel", "unequal"}


def test_a_squared_off_corner_is_a_missing_line_or_else_doubtful():
    results = [score(alone(drawn("squared off", seed))) for seed in range(8)]
    assert sum(result.lines_missing == 1 for result in results) >= 6
    assert all(result.moca_cube == 0 or result.doubtful for result in results)


def test_an_oblong_box_passes():
    lines = corners_of(2, -1j, 0.4 - 0.4j)[LINES]
    assert score(alone(by_hand(np.random.default_rng(0), lines, STEADY))).moca_cube == 1


def test_a_solid_cube_lacks_three_lines_and_the_corners_that_they_join():
    result = score(alone(drawn("opaque")))
    assert (result.lines_found, result.lines_missing, result.corners_found) == (9, 3, 4)
    assert result.message == "3 lines are missing"


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored_form", [False, True])
def test_the_model_gives_the_facing_however_the_page_lies(turns, mirrored_form):
    for kind, points in (("correct", 1), ("mirrored", 0)):
        sheet = np.rot90(on_sheet(drawn(kind)), turns)
        result = score(np.ascontiguousarray(sheet[:, ::-1] if mirrored_form else sheet))
        assert (result.status, result.moca_cube, result.model_found) == ("ok", points, 1)


def test_without_the_model_the_other_facing_is_doubtful_unless_the_site_expects_it(tmp_path):
    picture = alone(drawn("mirrored"))
    result = score(picture)
    assert (result.moca_cube, result.facing, result.doubtful) == (1, "left", ("moca_cube",))
    (tmp_path / "site.toml").write_text("[cube]\nmodel_recedes_deg = 135")
    assert score(picture, tolerances=tmp_path / "site.toml").status == "ok"


@pytest.mark.parametrize("picture", [on_sheet([]), alone(copies.model(np.random.default_rng(1)))])
def test_the_printed_model_is_never_the_answer(picture):
    result = score(picture)
    assert (result.status, result.moca_cube, result.ace3_cube, result.model_found) == (
        "review",
        None,
        None,
        1,
    )


def test_a_gap_near_its_tolerance_is_doubtful_only_where_it_counts():
    narrow, borderline, wide = (score(alone(with_gap(width))) for width in (0.04, 0.14, 0.3))
    assert [r.doubtful for r in (narrow, borderline, wide)] == [(), ("moca_cube",), ()]
    assert narrow.pass_probability > 0.95 > borderline.pass_probability > 0.05 > wide.pass_probability


def test_a_gap_in_a_hairline_may_be_the_scanners():
    result = score(paper.cropped(with_gap(0.25), 200, 1))
    assert (result.moca_cube, [doubt.code for doubt in result.doubts]) == (0, ["dropped-out"])


def test_writing_beside_the_cube_is_ignored():
    picture = np.pad(alone(with_gap(0)), 200, constant_values=255)
    written = cv2.putText(picture.copy(), "[ ] score", (250, 512), cv2.FONT_HERSHEY_SIMPLEX, 0.9, 0, 2)
    assert (score(written).status, score(written).moca_cube) == ("ok", 1)


def test_a_copy_that_touches_the_model_is_parted_from_it():
    result = score(on_sheet(with_gap(0), away=0.6 + 1.3j))
    assert (result.moca_cube, result.model_found, result.lines_added) == (1, 1, 0)


def test_a_copy_that_fails_anyway_is_not_doubtful():
    result = score(alone([*with_gap(0.14), np.array([-0.55 - 0.05j, 0.2 + 0.55j])]))
    assert (result.status, result.moca_cube) == ("ok", 0)


def test_the_best_of_two_attempts_counts_and_is_doubtful_only_if_they_differ():
    for first, doubtful in (("line added", ("moca_cube",)), ("correct", ())):
        result = score(on_sheet(drawn(first, 1) + [stroke + 2.2 for stroke in drawn("correct")], away=2.2j))
        assert (result.attempts_found, result.moca_cube, result.doubtful) == (2, 1, doubtful)


@pytest.mark.parametrize("seed", range(4))
def test_other_drawings_are_not_scored_with_confidence(seed):
    rng = np.random.default_rng(seed)
    for strokes in (clutter.polygons(rng), [pen.loop(rng, 0, 1, 3)]):
        assert score(alone(strokes)).status != "ok"


def test_a_copy_cut_off_by_the_pictures_edge_is_doubtful():
    assert score(alone(drawn("correct"))[:, :235]).status == "review"


def along_the_model(shared):
    """A copy whose left side lies on the model's right side for this share of its length."""
    model = corners_of(1, -1j, 0.35 - 0.35j)
    copy = by_hand(np.random.default_rng(0), model[LINES] + model[7] - model[2] + 1j * (1 - shared), STEADY)
    return paper.inked([110 * stroke + 200 + 250j for stroke in (*model[LINES], *copy)], 700, 700, 2.5)


def test_a_line_that_runs_on_under_the_model_is_no_gap():
    result = score(along_the_model(0.45))
    assert (result.status, result.moca_cube, result.model_found) == ("ok", 1, 1)


def test_a_line_that_lies_wholly_under_the_model_is_doubtful():
    result = score(along_the_model(1))
    assert (result.moca_cube, result.model_found) == (1, 1)
    assert "under-print" in {doubt.code for doubt in result.doubts}


@pytest.mark.parametrize("away", [1.1 + 0.2j, -1.15 + 0.15j, 0.2 + 1.15j])
def test_a_copy_drawn_over_the_model_is_not_read_as_one_long_box(away):
    result = score(on_sheet(with_gap(0), away=away))
    assert (result.moca_cube, result.model_found) == (1, 1)


def test_several_gaps_in_a_hairline_are_put_down_to_the_scan():
    lines = freehand()
    lines[[0, 3, 4], 1] -= np.array([0.25, 0.1, -0.1j])
    strokes = by_hand(np.random.default_rng(0), lines, Manner(bow=0.015, overshoot=0.001, gap=0.002))
    fine, bold = score(paper.cropped(strokes, 200, 1)), score(alone(strokes))
    assert (fine.moca_cube, [doubt.code for doubt in fine.doubts]) == (1, ["patchy"])
    assert (bold.moca_cube, bold.status) == (0, "ok")


@pytest.mark.parametrize("depth", [0.3, 0.6, 1])
def test_a_face_stuck_on_to_the_cube_costs_the_point(depth):
    start, end = freehand()[0]
    face = np.array([start, start + 1j * depth, end + 1j * depth, end])
    strokes = by_hand(np.random.default_rng(0), np.stack((face[:-1], face[1:]), 1), STEADY)
    result = score(alone([*with_gap(0), *strokes]))
    assert result.moca_cube == 0
