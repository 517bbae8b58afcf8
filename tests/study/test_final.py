import pytest

from cogdraw.clock.declaration import CLOCK
from cogdraw.core.scale import Score
from cogdraw.study.final import Rating, finals


def scores(source="machine", doubtful=(), **points):
    return {c: Score(CLOCK.scale(c), n, source=source, doubtful=c in doubtful) for c, n in points.items()}


def final(column, suggested, ratings):
    score = finals(CLOCK, suggested, ratings)[column]
    return score.points, score.source


def said(*ratings):
    """Each is (rater, score), or with "settles" or "withdrawn" after it."""
    return [
        Rating(
            n,
            rater,
            "",
            scores("human", shulman=score),
            "",
            False,
            ("shulman",) if "settles" in how else (),
            "then" if "withdrawn" in how else None,
        )
        for n, (rater, score, *how) in enumerate(ratings)
    ]


@pytest.mark.parametrize(
    ("status", "ratings", "expected"),
    [
        ("ok", [], (4, "machine")),
        ("review", [], (None, "unreviewed")),
        ("error", [], (None, "error")),
        ("ok", [("Ann", 2)], (2, "human")),
        ("ok", [("Ann", None)], (None, "human")),
        ("review", [("Ann", 2, "withdrawn")], (None, "unreviewed")),
        ("ok", [("Ann", 2), ("ann", 3)], (3, "human")),
        ("ok", [("Ann", 2), ("Bo", 2)], (2, "human")),
        ("ok", [("Ann", 2), ("Bo", 3)], (None, "disputed")),
        ("ok", [("Ann", 2), ("Bo", 3), ("Cy", 3)], (None, "disputed")),
        ("ok", [("Ann", 2), ("Bo", 3), ("Cy", 3, "settles")], (3, "settled")),
        ("ok", [("Ann", 2), ("Bo", 3), ("Cy", 3, "settles"), ("Di", 1)], (None, "disputed")),
    ],
)
def test_the_final_score(status, ratings, expected):
    machine = {
        "ok": scores(shulman=4),
        "review": scores(doubtful=["shulman"], shulman=4),
        "error": scores("error", shulman=None),
    }
    assert final("shulman", machine[status], said(*ratings)) == expected


def test_a_total_follows_its_corrected_parts_and_waits_for_them_all():
    parts = {"moca_contour": 1, "moca_numbers": 1, "moca_hands": 1}
    rating = Rating(1, "Ann", "", scores("human", moca_hands=0), "", False, (), None)
    assert final("moca_clock", scores(doubtful=["moca_hands"], **parts), [rating]) == (2, "human")
    assert final("moca_clock", scores(doubtful=parts, **parts), [rating]) == (None, "unreviewed")


def test_a_doubt_about_one_scale_withholds_no_other():
    machine = scores(doubtful=["shulman"], shulman=4, moca_contour=1, moca_numbers=1, moca_hands=0)
    assert final("shulman", machine, []) == (None, "unreviewed")
    assert final("moca_clock", machine, []) == (2, "machine")
