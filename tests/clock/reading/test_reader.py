"""What impaired people draw, simulated and read from the picture."""

import cv2
import numpy as np
import pytest

import cogdraw
from cogdraw.clock.simulation.plan import PlannedHand, PlannedNumeral, dial
from tests.drawings import clock

SEEDS = range(6)
HOURS = list(range(1, 13))
NORMAL = {"moca_clock": 3, "hands_found": 2}


def _with(*quirks, **plan):
    return {"quirks": frozenset(quirks), **plan}


DRAWINGS = {
    "0 for 12": ({"numerals": dial([*HOURS[:11], 0])}, {"numerals_missing": (12,), "numerals_extra": (0,)}),
    "13 to 24": (
        {"numerals": dial(list(range(13, 25))), "numeral_height": 0.2},
        {"shulman": 2, "numerals_found": 12},
    ),
    "a second 9 within the ring": (
        {"numerals": (*dial(HOURS), PlannedNumeral(9, 130, 0.55))},
        {"numerals_extra": (9,)},
    ),
    "continental": ({"script": "continental", "mess": 0.3}, NORMAL),
    "dots after numerals": (_with("dotted"), NORMAL),
    "far outside": (_with("far outside"), {"moca_numbers": 1, "numerals_outside": 12}),
    "ticks alone": (_with("long ticks", ticks=12, numerals=()), {"numerals_found": 0, "hands_found": 2}),
    "ticks and quarters": (
        {"ticks": 12, "numerals": dial([hour if hour % 3 == 0 else -1 for hour in HOURS])},
        {"numerals_found": 4},
    ),
    "retraced hands": (_with("heavy hands"), {"hands_found": 2}),
    "one line for two hands": (
        _with("one line", hands=(PlannedHand(330, 0.8), PlannedHand(150, 0.8))),
        {"hands_found": 2, "error_types": ()},
    ),
    "an abandoned circle": (_with("abandoned circle"), {"moca_contour": 1}),
}


@pytest.mark.parametrize("drawing", DRAWINGS)
def test_it_is_read_as_drawn(drawing):
    plan, expected = DRAWINGS[drawing]
    results = [cogdraw.score("clock", clock(seed, **plan)) for seed in SEEDS]
    read = [{column: getattr(result, column) for column in expected} for result in results]
    assert read.count(expected) >= len(SEEDS) - 1, read


def test_a_picture_of_64_pixels_is_read():
    small = [
        cv2.resize(clock(seed, numeral_height=0.26), (64, 64), interpolation=cv2.INTER_AREA) for seed in SEEDS
    ]
    assert sum(cogdraw.score("clock", picture).shulman >= 4 for picture in small) >= len(SEEDS) - 1


def test_an_unknown_script_is_never_passed_with_a_low_score():
    results = [cogdraw.score("clock", clock(seed, script="unknown")) for seed in range(10)]
    assert all(result.status == "review" or result.moca_numbers == 1 for result in results)
    unread = [result for result in results if "numerals are not recognised" in result.message]
    assert len(unread) >= 7
    assert all(result.shulman is None and result.picture is not None for result in unread)


def test_an_untidy_ring_that_can_be_read_is_not_put_down_to_another_script(data):
    result = cogdraw.score("clock", data / "clocks" / "003.png")
    assert result.numerals_read == (12, *range(1, 12))
    assert "script" not in {doubt.code for doubt in result.every_doubt}


def test_a_numeral_that_is_rubbed_out_bit_by_bit_is_doubted_between_there_and_gone():
    whole = clock()
    four = next(n for n in cogdraw.score("clock", whole).parts.numerals if n.value == 4)
    rows, columns = np.nonzero(whole < 128)
    middle, radius = complex(columns.max() + columns.min(), rows.max() + rows.min()) / 2, np.ptp(rows) / 2
    y, x = np.indices(whole.shape)
    around = np.abs(x + 1j * y - middle - radius * four.centre) < 0.7 * four.height * radius
    top, height = y[around].min(), np.ptp(y[around]) + 1
    results = [
        cogdraw.score("clock", np.where(around & (y < top + share * height), 255, whole).astype(np.uint8))
        for share in (0, 0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 1)
    ]
    assert [(r.moca_numbers, r.status) for r in (results[0], results[-1])] == [(1, "ok"), (0, "ok")]
    doubts = [doubt for result in results for doubt in result.every_doubt if doubt.size > 0.1]
    assert any("4 o'clock" in str(doubt) and "moca_numbers" in doubt.scales for doubt in doubts)
    assert not any("moca_contour" in result.doubtful for result in results)
