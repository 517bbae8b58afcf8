import pytest

from cogdraw.core.geometry import Box
from cogdraw.page.regions.holding import holdings
from cogdraw.page.regions.region import Region
from cogdraw.page.regions.vocabulary import KINDS


def region(left=0, printed=0.0, crossed_out=0.0, **kinds):
    kinds = dict.fromkeys(KINDS, 0.0) | kinds | {"nothing": 1 - sum(kinds.values())}
    return Region(Box(left, 0, left + 100, 100).corners, kinds, printed, 0.0, crossed_out)


def holding(regions, kind, alone):
    return holdings(regions, alone)[kind]


def test_another_tests_drawing_is_no_attempt_and_says_how_surely():
    held = holding([region(cube=0.9, clock=0.1)], "clock", alone=False)
    assert not (held.attempts or held.scrawls or held.models)
    assert held.absent == pytest.approx(0.9)


def test_the_same_drawing_is_an_attempt_where_one_is_expected():
    unsure = region(cube=0.7, pentagons=0.3)
    assert holding([unsure], "pentagons", alone=False).scrawls
    assert holding([unsure], "pentagons", alone=True).attempts
    assert holding([unsure, region(120, printed=1, pentagons=1)], "pentagons", alone=False).attempts


def test_a_lone_drawing_in_a_packet_is_expected_only_by_the_test_that_it_resembles():
    held = holdings([region(pentagons=0.88, cube=0.1)], alone=True, for_any_test=True)
    assert held["pentagons"].attempts
    assert not (held["cube"].attempts or held["cube"].scrawls)
    assert holdings([region(pentagons=0.6, cube=0.4)], alone=True, for_any_test=True)["cube"].scrawls
    assert holdings([region(scrawl=1)], alone=True, for_any_test=True)["cube"].attempts


def test_a_scrawl_beside_a_model_belongs_to_that_test_and_any_other_to_all():
    scrawl, model = region(scrawl=1), region(120, printed=1, cube=1)
    assert holding([scrawl, model], "cube", alone=False).attempts
    assert not holding([scrawl, model], "clock", alone=False).scrawls
    assert holding([scrawl, region(300, printed=1, cube=1)], "clock", alone=False).scrawls
    copied = [scrawl, model, region(240, cube=1)]
    assert holding(copied, "clock", alone=False).scrawls


def test_two_squares_beside_the_printed_pentagons_are_their_copy_and_no_cube():
    page = [region(cube=1), region(120, printed=1, pentagons=1)]
    assert holding(page, "pentagons", alone=False).attempts
    assert not holding(page, "cube", alone=False).attempts
    with_its_own_model = [*page, region(-120, printed=1, cube=1)]
    assert not holding(with_its_own_model, "pentagons", alone=False).attempts


def test_a_crossed_out_attempt_stands_only_if_no_other_takes_its_place():
    crossed = region(clock=1, crossed_out=0.9)
    assert len(holding([crossed], "clock", alone=False).attempts) == 1
    held = holding([crossed, region(500, clock=1)], "clock", alone=False)
    assert [a.box.left for a in held.attempts] == [500]
    assert [a.box.left for a in held.withdrawn] == [0]
    # The other is the copy, which is another task.
    with_model = [crossed, region(500, clock=1), region(620, printed=1, clock=1)]
    assert len(holding(with_model, "clock", alone=False).attempts) == 2


def test_a_very_neat_copy_is_not_taken_for_a_second_model():
    held = holding([region(printed=0.99, cube=1), region(120, printed=0.7, cube=1)], "cube", alone=False)
    assert [a.box.left for a in held.attempts] == [120]
    two_models = [region(printed=0.99, cube=1), region(120, printed=0.99, cube=1)]
    assert not holding(two_models, "cube", alone=False).attempts
