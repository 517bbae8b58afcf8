import pytest

from cogdraw.study.final import Final, Rating, finals


def said(*ratings):
    """Each is (rater, score), or with "settles" or "withdrawn" after it."""
    return [
        Rating(
            n,
            rater,
            "",
            {"shulman": score},
            "",
            False,
            "settles" in how,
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
    assert finals(["shulman"], {"status": status, "shulman": 4}, said(*ratings))["shulman"] == Final(
        *expected
    )


def test_a_total_follows_its_corrected_parts_and_waits_for_them_all():
    parts = ["moca_contour", "moca_numbers", "moca_hands"]
    rating = Rating(1, "Ann", "", {"moca_hands": 0}, "", False, False, None)
    machine = dict.fromkeys(parts, 1)
    assert finals(parts, machine | {"status": "ok"}, [rating])["moca_clock"] == Final(2, "human")
    assert finals(parts, machine | {"status": "review"}, [rating])["moca_clock"] == Final(None, "unreviewed")
