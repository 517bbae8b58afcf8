import pytest

from cogdraw.study.chronology import in_order, order_shown_by, same_visit


def ordered(names, order=None):
    timeline = in_order([(name, None) for name in names], order or order_shown_by(names))
    return [visit.name for visit in timeline.visits], timeline.sure


@pytest.mark.parametrize(
    "names",
    [
        ["25 Mar 2024", "2 Apr 2024", "1 Jan 2025"],
        ["25/01/2024", "03/02/2024", "02/11/2024"],
        ["1/25/2024", "2/3/2024", "11/2/2024"],
        ["15-01-2024", "01-02-2024", "02-01-2025"],
        ["15.01.24", "01.02.24", "02.01.25"],
        ["15JAN2024", "01FEB2024", "02APR2024"],
        ["20231201", "2024-01-15", "March 3rd, 2024", "Sept 2024", "25_11_2024"],
        ["2", "10", "10001"],
        ["V2", "v10"],
        ["Screening", "Baseline", "6-month", "1 year", "1.5 years", "M24"],
        ["Baseline", "25 Mar 2024", "2 Apr 2024"],
    ],
)
def test_visits_are_put_in_their_order(names):
    assert ordered(names[::-1]) == ordered(sorted(names)) == (names, True)


def test_an_order_that_depends_on_day_or_month_first_is_not_called_sure():
    names = ["03/04/2024", "04/03/2024"]
    assert (ordered(names)[1], ordered(names, "mdy"), ordered(names, "dmy")) == (
        False,
        (names, True),
        (names[::-1], True),
    )
    timeline = in_order([("03/04/2023", None), ("04/03/2024", None)], None)
    assert (timeline.sure, [visit.date for visit in timeline.visits]) == (True, [None, None])


def test_a_date_that_is_given_apart_decides():
    timeline = in_order([("a", "2024-05-01"), ("b", "2023-05-01")], None)
    assert [(visit.name, visit.date.year) for visit in timeline.visits] == [("b", 2023), ("a", 2024)]


def test_two_spellings_are_one_visit_only_if_that_is_certain():
    assert same_visit("25 Mar 2024", "2024-03-25")
    assert not any(same_visit(*pair) for pair in (("03/04/2024", "2024-04-03"), ("1.5", "15"), ("a", "b")))
