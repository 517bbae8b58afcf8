from functools import partial

import numpy as np
import pytest

from cogdraw.clock.reading.vocabulary import CLOCK
from cogdraw.clock.simulation.examples import clock_example
from cogdraw.core.errors import UsageError
from cogdraw.core.frame import Frame
from cogdraw.core.geometry import Box
from cogdraw.page.detector.runtime import Detector
from cogdraw.pentagons.reading.vocabulary import PENTAGONS
from cogdraw.pentagons.scorer import SHIPPED
from cogdraw.pentagons.simulation.examples import pentagons_example
from cogdraw.simulation.digits import Digits
from tests.drawings import DIGITS, clock


def test_the_simulator_is_seeded():
    first, again, other = (clock_example(np.random.default_rng(seed), DIGITS) for seed in (1, 1, 2))
    assert np.array_equal(first.view, again.view)
    assert not np.array_equal(first.view, other.view)


def test_pen_digits_are_turned_the_right_way_up(tmp_path):
    (tmp_path / "pendigits-orig.tra").write_text(
        '.SEGMENT DIGIT 0 ? "7"\n' + 3 * ".PEN_DOWN\n0 90\n60 90\n20 0\n.PEN_UP\n"
    )
    digits, rng = Digits(tmp_path), np.random.default_rng(0)
    # No built-in form has three strokes.
    stroke, _, _ = next(glyph for _ in range(50) if len(glyph := digits.glyph(rng, "7", 0)) == 3)
    assert (stroke[0].imag, stroke[-1].imag) == pytest.approx((-0.5, 0.5))
    with pytest.raises(UsageError, match="pendigits"):
        Digits(tmp_path / "elsewhere")


@pytest.mark.filterwarnings("ignore")
def test_training_is_repeatable_and_its_export_computes_the_same(tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    from cogdraw.page.detector import training

    monkeypatch.setattr(training, "BATCH_SIZE", 2)
    simulate = partial(clock_example, digits=DIGITS)
    first, again, other = (training.train(CLOCK, simulate, 3, seed, 0, print) for seed in (0, 0, 1))
    assert torch.equal(first.maps.weight, again.maps.weight)
    assert not torch.equal(first.maps.weight, other.maps.weight)

    (tmp_path / "detector.onnx").write_bytes(training.export(first, CLOCK))
    assert (tmp_path / "detector.onnx").stat().st_size < 5_000_000
    assert b"site-packages" not in (tmp_path / "detector.onnx").read_bytes()
    (look,) = (
        Detector(CLOCK, (tmp_path / "detector.onnx").read_bytes())
        .detect(255 - clock(), Frame.around(Box(0, 0, 600, 600), 224))
        .looks
    )
    with torch.no_grad():
        maps = first(torch.from_numpy(look.view)[None, None])[0][0].sigmoid().numpy()
    assert look.maps == pytest.approx(maps, abs=1e-4)


@pytest.mark.filterwarnings("ignore")
def test_the_shipped_weights_load_back_and_survive_quantising_again():
    pytest.importorskip("torch")
    from cogdraw.page.detector import quantise, training
    from cogdraw.page.detector.network import Network

    network, simulate = Network(PENTAGONS), partial(pentagons_example, digits=DIGITS)
    training.load_exported(network, SHIPPED.read_bytes())
    exported = training.export(network, PENTAGONS)
    ink = (255 * simulate(np.random.default_rng(1)).view).astype(np.uint8)
    shipped, in_floats, again = (
        Detector(PENTAGONS, weights).detect(ink, Frame.around(Box(0, 0, 160, 160), 160)).looks[0].maps
        for weights in (SHIPPED.read_bytes(), exported, quantise.quantised(exported, simulate))
    )
    assert shipped.max() > 0.7
    assert in_floats == pytest.approx(shipped, abs=0.1)
    assert again == pytest.approx(shipped, abs=0.1)
