import numpy as np
import pytest
from scipy.spatial.distance import squareform

from cogdraw.pentagons.reading import qip
from cogdraw.pentagons.reading.attempts import attempt_of
from cogdraw.pentagons.reading.measures import counted_overlap_sides
from cogdraw.pentagons.reading.parts import Figure, Overlap
from cogdraw.pentagons.reading.trace import evenly
from cogdraw.pentagons.rubrics.mmse import find_faults, mmse, pass_probability
from cogdraw.pentagons.simulation import shapes
from cogdraw.pentagons.tolerances import Tolerances


def _figures(*probabilities):
    placed = [shape.moved(factor=100).vertices for shape in shapes.model()]
    return [Figure(evenly(v), v, 5, p, p, None, 1, 5) for v, p in zip(placed, probabilities, strict=False)]


def test_the_probability_is_the_product_of_the_three_confidences():
    attempt = attempt_of(_figures(0.9, 0.8), [Overlap(0j, 4, 0.75, 0.75)])
    assert pass_probability(attempt, Tolerances()) == pytest.approx(0.54)
    assert mmse(find_faults(attempt, Tolerances())).points == 1
    assert mmse(find_faults(attempt, Tolerances(pass_probability=0.6))).points == 0
    assert counted_overlap_sides(attempt) == 4


@pytest.mark.parametrize(
    ("figures", "overlaps"),
    [
        (_figures(1), [Overlap(0j, 4, 1, 1)]),
        (_figures(1, 1), []),
        (_figures(1, 1), [Overlap(90 + 0j, 4, 1, 1)]),
    ],
    ids=["one pentagon", "no quadrilateral", "quadrilateral elsewhere"],
)
def test_eta_is_zero_unless_the_set_is_right(figures, overlaps):
    attempt = attempt_of(figures, overlaps)
    assert pass_probability(attempt, Tolerances()) == 0
    assert mmse(find_faults(attempt, Tolerances())).faults


def test_qip_connects_nodes_along_lines_and_sums_the_powers():
    lines = np.zeros((60, 60), np.uint8)
    lines[5, 5:51] = lines[5:51, 50] = 255
    first = qip.first_order_connectivity(np.array([[5.0, 5], [50, 5], [50, 50]]), lines)
    assert first.tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    # Ends to middle: one path of one step and two of three. End to end: one path of two steps.
    assert squareform(qip.distances(first, 3))[0] == pytest.approx([0, np.exp(-3), np.exp(-1)])
