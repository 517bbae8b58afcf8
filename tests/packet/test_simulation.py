import numpy as np
import pytest

from cogdraw.packet.simulation.examples import page_examples
from cogdraw.packet.simulation.pages import any_page
from cogdraw.page.regions.vocabulary import DRAWINGS
from tests.drawings import DIGITS


def test_each_drawing_lies_where_the_truth_says_however_the_page_was_captured():
    checked = 0
    for seed in range(8):
        page = any_page(np.random.default_rng(seed), DIGITS)
        for number, thing in enumerate(page.things, 1):
            rows, columns = np.nonzero(page.owners == number)
            if thing.kind in DRAWINGS and len(rows):
                near = thing.box.grown(0.2 * thing.box.side)
                assert near.left < columns.mean() < near.right and near.top < rows.mean() < near.bottom
                checked += 1
    assert checked > 5


def test_a_turned_example_still_points_at_its_drawings():
    training = pytest.importorskip("cogdraw.page.regions.training")
    glance = next(
        g
        for g, _ in (page_examples(np.random.default_rng(s), DIGITS) for s in range(9))
        if g["centres"].any()
    )
    store = training.Store(1)
    store.add([glance])
    batch = {name: array.cpu().numpy() for name, array in store.batch(8).items()}
    assert len({view.tobytes() for view in batch["glance"]}) == 8
    for centres, edges in zip(batch["centres"], batch["edges"].astype(float), strict=True):
        rows, columns = np.nonzero(centres > 0.3)
        left, top, right, bottom = edges[:, rows, columns]
        boxes = np.stack((columns - left, rows - top, columns + right, rows + bottom), 1)
        # Every cell of one drawing gives the same box, so there are far fewer boxes than cells.
        distinct = [box for n, box in enumerate(boxes) if not (np.abs(boxes[:n] - box).max(1) < 0.1).any()]
        assert len(distinct) < len(boxes) / 3
