"""From pages' results to a packet's row, whatever the page reader finds."""

from dataclasses import replace
from functools import cache

import pytest

import cogdraw
from cogdraw.api import scoring_for
from cogdraw.batch.accounting import accounted_for
from cogdraw.core.doubt import Doubt
from cogdraw.registry import declared, scorer_for

EXAMPLES = {"clock": "normal", "cube": "line-missing", "trail": "in-order", "pentagons": "beside-the-model"}
MOCA = ("moca_visuospatial", "moca_clock", "moca_contour", "moca_numbers", "moca_hands")


@cache
def scored(test, example):
    return cogdraw.score(test, declared(test).examples / f"{example}.jpg")


def drawing(test, page=1, example=None, file="a.pdf", **changes):
    return replace(scored(test, example or EXAMPLES[test]), file=file, page=page, **changes)


def absent(test, page=1, file="a.pdf"):
    return replace(scorer_for(test).failed(""), file=file, page=page, status="absent", confidence=0.99)


def unreadable(page):
    return replace(scorer_for("clock").failed("it is torn"), file="a.pdf", page=page)


def sheet(**changes):
    return [drawing(test, **changes) for test in ("clock", "cube", "trail")]


def gathered(results, said=None, **options):
    say = (said if said is not None else []).append
    return list(scoring_for("packet", **options).gathered(accounted_for(results), say))


def test_the_total_adds_up_three_tests_and_a_lacking_test_is_empty():
    (row,) = gathered([absent("clock"), *sheet(page=2), absent("pentagons", 2)])
    assert (row.status, row.doubtful) == ("ok", ())
    assert (row.moca_visuospatial, row.moca_clock, row.moca_cube, row.moca_trail) == (4, 3, 0, 1)
    assert (row.mmse_pentagons, row.copy_moca_hands) == (None, None)
    assert (row.tests_found, row.pages_found) == (("clock", "cube", "trail"), (2, 2, 2))
    assert row.message.startswith("Cube: ")
    assert "page" not in row.row()


def test_there_is_no_total_without_all_its_parts():
    (row,) = gathered([drawing("clock"), drawing("cube"), absent("trail")])
    assert (row.status, row.moca_visuospatial, row.moca_clock) == ("ok", None, 3)


def test_a_clock_that_is_not_found_on_a_moca_sheet_is_not_dropped_in_silence():
    (row,) = gathered([absent("clock"), drawing("cube", 2), drawing("trail", 2), absent("clock", 2)])
    assert (row.status, row.moca_clock, row.moca_visuospatial, row.confidence) == ("review", None, None, 0)
    assert set(MOCA) < set(row.doubtful)
    assert not {"moca_cube", "moca_trail", "copy_moca_hands"} & set(row.doubtful)
    assert row.message.startswith("Clock: Check: it was not found")
    assert (row.tests_found, row.drawings["Clock"].page) == (("cube", "trail"), 2)
    assert gathered([drawing("trail"), absent("clock"), absent("cube")])[0].status == "ok"


def test_a_copy_has_its_own_columns_and_no_part_in_the_total():
    (row,) = gathered([*sheet(), drawing("clock", 2, "ten-to-eleven", condition="copy")])
    assert (row.moca_hands, row.copy_moca_hands, row.copy_moca_clock) == (1, 0, 2)
    assert (row.moca_visuospatial, row.tests_found[-1]) == (4, "copy_clock")
    assert not set(MOCA) & set(row.doubtful)


def test_two_rivals_make_their_item_doubtful_and_no_other():
    (row,) = gathered([*sheet(), drawing("clock", 3, "eight-missing")])
    assert row.status == "review"
    assert set(MOCA) < set(row.doubtful)
    assert not {"moca_cube", "moca_trail"} & set(row.doubtful)
    assert "drawn more than once, on pages 1, 3" in row.message
    assert row.score("moca_visuospatial").doubtful


def test_a_scrawl_counts_only_where_there_is_no_drawing_of_the_test():
    unlike = Doubt("unrecognised", "the drawing does not resemble a clock")
    scrawl = scorer_for("clock").concluded(drawing("clock", 2), [unlike])
    assert gathered([*sheet(), scrawl])[0].status == "ok"
    (row,) = gathered([drawing("cube"), scrawl])
    assert (row.status, row.tests_found) == ("review", ("cube",))
    assert "moca_hands" in row.doubtful


def test_what_is_lacking_may_be_on_a_page_that_could_not_be_read():
    (row,) = gathered([*sheet(), unreadable(2)])
    assert (row.status, row.doubtful, row.moca_visuospatial) == ("review", ("mmse_pentagons",), 4)
    assert row.message.startswith("Page 2 could not be read: it is torn")
    (row,) = gathered([unreadable(1)])
    assert (row.status, row.message, row.moca_clock) == ("error", "it is torn", None)


def test_a_file_with_no_test_at_all_does_not_vanish():
    (row,) = gathered([absent(test, page) for page in (1, 2) for test in EXAMPLES])
    assert (row.status, row.moca_visuospatial) == ("review", None)
    assert {"moca_visuospatial", "mmse_pentagons"} < set(row.doubtful)
    assert row.message.startswith("Check: none of the tests was found")


def test_a_file_whose_pages_belong_to_two_visits_gives_a_row_for_each():
    pages = [("clock", "1"), ("clock", "2"), ("cube", "1")]
    rows = gathered(drawing(test, page, visit=visit) for page, (test, visit) in enumerate(pages, 1))
    assert [(row.visit, row.tests_found) for row in rows] == [("1", ("clock", "cube")), ("2", ("clock",))]


def test_a_visit_whose_pages_hold_no_test_says_so():
    _, row = gathered([drawing("clock", visit="1"), replace(absent("clock", 2), visit="2")])
    assert (row.status, row.confidence) == ("review", 0)
    assert row.message.startswith("Check: none of the tests was found")


def test_the_summary_names_files_that_lack_what_most_have():
    said = []
    odd = [drawing("clock", file="c.pdf"), drawing("trail", file="c.pdf"), drawing("pentagons", file="c.pdf")]
    gathered([*sheet(), *sheet(file="b.pdf"), *odd], said)
    assert said == ["Cube: most files have it, but not these: c.pdf"]


def test_only_the_tests_of_the_scales_asked_for_are_looked_for():
    layout = scoring_for("packet", scales="moca_visuospatial").layout
    assert [part.test for part in layout.parts] == ["clock", "cube", "trail"]
    assert {"moca_visuospatial", "moca_cube", "copy_moca_hands"} < set(layout.columns)
    assert not {"shulman", "mmse_pentagons", "rouleau"} & set(layout.columns)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"axes": "x,y"}, "no option axes"),
        ({"scales": "moca"}, "no scale"),
        ({"model": "m"}, "not a model folder"),
    ],
)
def test_an_option_that_does_not_suit_a_packet_is_refused(options, cause):
    with pytest.raises(cogdraw.UsageError, match=cause):
        scoring_for("packet", **options)
