import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cogdraw.clock.reading.ring import read_ring
from cogdraw.clock.reading.vocabulary import VALUES


def _read(shapes, presence=None):
    """Each shape is a value, or the probabilities of several; they are spread evenly from 1 o'clock."""
    probabilities = np.full((len(shapes), len(VALUES)), 3e-4)
    for row, shape in zip(probabilities, shapes, strict=True):
        for value, probability in ({shape: 0.99} if isinstance(shape, int) else shape).items():
            row[VALUES.index(value)] = probability
    bearings = (np.arange(len(shapes)) + 1) * 360 / len(shapes)
    return read_ring(bearings, np.array(presence or [0.97] * len(shapes)), probabilities)


def test_a_scrawl_takes_the_value_that_its_neighbours_call_for():
    ring = _read([1, 2, 3, {9: 0.7, 4: 0.25}, 5, 6, 7, 8, 9, 10, 11, 12])
    assert ring.values == tuple(range(1, 13))


def test_a_clear_wrong_numeral_is_not_mended():
    ring = _read([1, 2, 3, 9, 5, 6, 7, 8, 9, 10, 11, 12])
    assert ring.values[3] == 9
    assert ring.in_sequence == tuple(place != 3 for place in range(12))


def test_a_close_call_has_a_small_margin_and_names_its_place():
    ring = _read([1, 2, 3, {9: 0.99, 4: 0.003}, 5, 6, 7, 8, 9, 10, 11, 12])
    assert ring.margin < 1
    assert ring.weakest == 3


def test_a_faint_extra_is_dismissed_and_a_plain_one_is_not():
    shapes = [1, 2, 3, 4, 5, 6, 6, 7, 8, 9, 10, 11, 12]
    assert _read(shapes).values.count(6) == 2
    assert _read(shapes, [0.97] * 6 + [0.3] + [0.97] * 6).values[6] is None


def test_anticlockwise():
    ring = _read([11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 12])
    assert ring.anticlockwise
    assert all(ring.in_sequence)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=14))
def test_legible_numerals_are_read_as_written_whatever_their_order(values):
    assert _read(values).values == tuple(values)
