"""Doubt is about a score: rivals, close calls, and what they send to review."""

from dataclasses import dataclass

import pytest

from cogdraw.core.doubt import Doubt
from cogdraw.core.errors import UsageError
from cogdraw.core.fault import Fault, when
from cogdraw.core.reporting import Reporting
from cogdraw.core.result import Result
from cogdraw.core.rivals import Calls, borderline, of_rivals
from cogdraw.core.scale import Scale, Verdict, judge, with_parts


def losing_for(*codes):
    def rule(faults):
        costly = tuple(fault for fault in faults if fault.code in codes)
        return Verdict(0 if costly else 1, costly)

    return rule


LONG, BENT = Fault("long", "it is too long", place=3j), Fault("bent", "it is bent")
SIZE, SHAPE = (
    Scale("size", "Size", (0, 1), losing_for("long")),
    Scale("shape", "Shape", (0, 1), losing_for("bent")),
)
SCALES = with_parts(
    [
        Scale("both", "Both", (0, 1, 2), parts=(SIZE, SHAPE)),
        Scale("strict", "Strict", (0, 1), losing_for("long", "bent")),
    ]
)


@dataclass(frozen=True, kw_only=True)
class Row(Result):
    scales = SCALES


def concluded(faults=(), doubts=(), scales=None, review_below=None):
    return Reporting.of(SCALES, scales, review_below).concluded(
        Row(every_score=judge(SCALES, faults)), doubts
    )


def test_a_rival_bears_only_on_the_scales_that_it_would_change():
    (doubt,) = of_rivals(judge(SCALES, (BENT,)), [(Doubt("x", "it may be long", size=0.4), (BENT, LONG))])
    assert doubt.scales == ("size",)
    row = concluded((BENT,), [doubt])
    assert (row.status, row.doubtful, row.confidence) == ("review", ("both", "size"), 0.6)
    assert (row.size, row.score("strict").confidence) == (1, 1)
    assert row.message == "Check: it may be long. it is bent"


def test_a_rival_that_changes_nothing_is_no_doubt():
    assert of_rivals(judge(SCALES, (BENT, LONG)), [(Doubt("x", "x"), (LONG, BENT))]) == []


def test_unlikely_rivals_add_up():
    rivals = [(Doubt("x", "x", size=0.08), (LONG,))] * 3
    assert concluded((), of_rivals(judge(SCALES, ()), rivals[:1])).status == "ok"
    assert concluded((), of_rivals(judge(SCALES, ()), rivals)).status == "review"


@pytest.mark.parametrize(("length", "chance"), [(10, 0.5), (9, 0.159), (11, 0.159), (7, None), (13, None)])
def test_a_measure_near_its_tolerance_is_as_doubtful_as_its_noise_makes_it(length, chance):
    def find(calls):
        return when(calls.over("length", length, 10, noise=1), LONG)

    calls = Calls()
    doubts = list(borderline(judge(SCALES, find(calls)), calls, find))
    assert [(str(d), round(d.size, 3), d.scales, d.place) for d in doubts] == (
        [("it is borderline whether it is too long", chance, ("size", "strict"), 3j)] if chance else []
    )


def test_only_a_reported_scale_can_send_a_row_to_review():
    doubts = [Doubt("x", "x", scales=("strict",))]
    row = concluded((LONG,), doubts, scales="both")
    assert (row.status, row.confidence, row.both, row.strict) == ("ok", 1, 1, None)
    assert list(row.row())[-3:] == ["both", "size", "shape"]
    assert row.score("strict").doubtful


def test_a_site_chooses_its_threshold():
    doubts = [Doubt("x", "x", size=0.1)]
    assert [concluded((), doubts, review_below=limit).status for limit in (None, 0.95)] == ["ok", "review"]


def test_a_fault_knows_the_scales_on_which_it_cost_a_point():
    assert [fault.scales for fault in concluded((LONG,)).faults] == [("size", "strict")]


@pytest.mark.parametrize("options", [{"scales": "sise"}, {"scales": ""}, {"review_below": 80}])
def test_a_mistaken_choice_is_named(options):
    with pytest.raises(UsageError, match=r"Choose from: both|a probability"):
        concluded(**options)
