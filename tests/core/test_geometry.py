"""What must hold for any point, box, frame or outline."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from cogdraw.clock.reading.face import measure_face
from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box, bearing, heading, signed, xy
from cogdraw.pentagons.reading import measures
from cogdraw.pentagons.reading.attempts import attempt_of
from cogdraw.pentagons.reading.parts import Figure
from cogdraw.pentagons.reading.trace import evenly, trace
from cogdraw.pentagons.simulation import shapes
from cogdraw.simulation import paper, pen

ANGLES, LENGTHS, SEEDS = st.floats(-720, 720), st.floats(1, 2000), st.integers(0, 9999)
POINTS = st.builds(complex, st.floats(-2000, 2000), st.floats(-2000, 2000))
BOXES = st.builds(lambda at, w, h: Box(at.real, at.imag, at.real + w, at.imag + h), POINTS, LENGTHS, LENGTHS)


@given(ANGLES, ANGLES, LENGTHS)
def test_a_turn_adds_to_a_bearing(start, turn_deg, length):
    found = bearing(length * heading(start) * pen.turn(turn_deg))
    assert 0 <= found <= 360
    assert signed(found - start - turn_deg) == pytest.approx(0, abs=1e-6)


@given(BOXES, BOXES)
def test_boxes_agree_with_shapely(one, other):
    first, second = (shapely.box(box.left, box.top, box.right, box.bottom) for box in (one, other))
    assert one.shared_area(other) == pytest.approx(first.intersection(second).area, abs=1e-3)
    assert one.union(other).area == pytest.approx(first.union(second).envelope.area)
    assert one.overlaps(other) == other.overlaps(one)
    assert Box.around(one.corners).area == pytest.approx(one.area)


@given(BOXES, st.integers(0, 3), ANGLES, POINTS)
def test_a_frame_shows_its_whole_box_and_maps_back(box, quarter_turns, turn_deg, point):
    frame = Frame.around(box, 192)
    corners = xy(frame.varied(90 * quarter_turns).to_view(box.corners))
    assert corners.min() > 0
    assert corners.max() < 192
    assert frame.varied(turn_deg).to_page(frame.varied(turn_deg).to_view(point)) == pytest.approx(
        point, abs=1e-6
    )


@given(st.floats(1, 2), ANGLES, st.integers(0, 50))
def test_a_face_is_measured_alike_in_any_turn(elongation, turn_deg, missing):
    around = heading(np.arange(missing, 120) * 3.0)
    outline = around / np.hypot(around.real / elongation, around.imag) * pen.turn(turn_deg)
    face = measure_face(outline)
    assert (face.elongation, face.largest_gap_deg) == pytest.approx((elongation, 3 * missing), abs=0.01)
    assert face.distortion_pct < 0.1


def _copy(seed, factor):
    rng = np.random.default_rng(seed)
    drawn = shapes.pair(rng, *(shapes.irregular(rng, 5, 0.4) for _ in range(2)), "tips", 0.4)
    corners = [shape.moved(factor=factor).vertices for shape in drawn]
    return attempt_of([Figure(evenly(at), at, 5, 1, 1, None, 1, 5) for at in corners], [])


@given(SEEDS, ANGLES, st.floats(0.2, 5))
def test_a_copys_measures_ignore_its_size_and_turn(seed, turn_deg, size):
    def measured(copy):
        return (
            copy.shared.area / copy.region.area,
            measures.side_length_ratio(copy),
            measures.counted_overlap_sides(copy),
            sum(map(measures.irregularity_pct, copy.figures)),
        )

    plain, moved = _copy(seed, 100), _copy(seed, 100 * size * pen.turn(turn_deg))
    assert measured(moved) == pytest.approx(measured(plain), abs=1e-4)
    assert moved.region.area == pytest.approx(size**2 * plain.region.area, rel=1e-4)
    turned_by = measures.rotation_deg(moved, plain)
    assert signed(2 * (turned_by - turn_deg)) == pytest.approx(0, abs=0.01)


@given(SEEDS, st.floats(1, 6), st.floats(0.95, 1.05))
def test_a_rough_outline_is_pulled_onto_the_pen(seed, pen_px, error):
    shape = shapes.irregular(np.random.default_rng(seed), 5, 0.3).moved(150 + 150j, 90)
    ink = 255 - paper.inked([np.append(shape.vertices, shape.vertices[0])], 300, 300, pen_px)
    traced = trace(ink, (shape.vertices - 150 - 150j) * error + 150 + 150j)
    assert shapely.Polygon(xy(traced.outline)).area == pytest.approx(shape.polygon.area, rel=0.015)
    assert traced.inked.mean() > 0.95
