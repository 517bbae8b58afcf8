import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogdraw.clock.reading.ring import read_rings
from cogdraw.clock.reading.vocabulary import VALUES

HOURS = tuple(range(1, 13))


def _rings(shapes, log_odds=None, same_ink=(), against_extras=0.0):
    """Each shape is a value, or the probabilities of several; they are spread evenly from 1 o'clock."""
    count = len(shapes)
    probabilities = np.full((count, len(VALUES)), 1e-4)
    for row, shape in zip(probabilities, shapes, strict=True):
        for value, probability in ({shape: 0.99} if isinstance(shape, int) else shape).items():
            row[VALUES.index(value)] = probability
    clashes = np.zeros((count, count), bool)
    clashes[np.ix_(same_ink, same_ink)] = True
    bearings = np.linspace(0, 360, count + 1)[1:]
    return read_rings(
        bearings, np.array(log_odds or [5.0] * count), probabilities, clashes, np.full(count, against_extras)
    )


def test_a_scrawl_takes_the_value_that_its_neighbours_call_for():
    ring = _rings([1, 2, 3, {9: 0.7, 4: 0.25}, *HOURS[4:]])[0]
    assert (ring.values, ring.faultless) == (HOURS, True)
    assert ring.probability > 0.95


def test_a_clear_wrong_numeral_is_not_mended():
    ring = _rings([1, 2, 3, 9, *HOURS[4:]])[0]
    assert (ring.values[3], ring.faultless) == (9, False)
    assert ring.hours == (1, 2, 3, None, *HOURS[4:])


def test_a_close_call_keeps_both_readings():
    rings = _rings([1, 2, 3, {9: 0.99, 4: 0.001}, *HOURS[4:]])
    assert {ring.values[3] for ring in rings[:2]} == {4, 9}
    assert rings[1].probability > 0.15


def test_a_faint_extra_is_dismissed_and_a_plain_one_is_not():
    shapes = [*HOURS[:6], 6, *HOURS[6:]]
    assert _rings(shapes)[0].values.count(6) == 2
    assert _rings(shapes, [5] * 6 + [-1] + [5] * 6)[0].values[6] is None


def test_a_mark_that_is_unlikely_as_an_extra_still_fills_an_empty_place():
    assert _rings([*HOURS[:6], 9, *HOURS[6:]], against_extras=9.0)[0].values == (*HOURS[:6], None, *HOURS[6:])
    assert _rings(HOURS, against_extras=9.0)[0].values == HOURS


def test_plain_numerals_far_from_their_places_are_still_in_sequence():
    written = [*HOURS[4:11], *HOURS[:3]]
    assert _rings(written, against_extras=-2.0)[0].hours == tuple(written)


def test_two_marks_on_the_same_ink_are_one_numeral():
    ring = _rings([*HOURS[:6], 6, *HOURS[6:]], same_ink=(5, 6))[0]
    assert ring.faultless


@pytest.mark.parametrize(
    ("written", "anticlockwise"),
    [([*HOURS[10::-1], 12], True), ([*HOURS[:11], 0], False), (list(range(13, 25)), False)],
    ids=["anticlockwise", "0 for 12", "13 to 24"],
)
def test_other_sequences_are_in_order_and_not_faultless(written, anticlockwise):
    ring = _rings(written)[0]
    assert (list(ring.values), ring.anticlockwise, ring.faultless) == (written, anticlockwise, False)
    assert ring.hours == tuple((value - 1) % 12 + 1 for value in written)


@given(st.lists(st.integers(0, 24), max_size=14))
def test_legible_numerals_are_read_as_written_whatever_their_order(values):
    rings = _rings(values)
    assert rings[0].values == tuple(values)
    assert sum(ring.probability for ring in rings) == pytest.approx(1)
