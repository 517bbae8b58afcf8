from pathlib import Path

import numpy as np
import pytest

import cogdraw.clock
from cogdraw.clock.reading.networks import WEIGHTS, close_reader
from cogdraw.clock.reading.vocabulary import MARK_SIDE_PX, NO_NUMERAL
from cogdraw.clock.simulation.examples import clock_scene, close_views
from cogdraw.clock.training.calibration import calibrate, fitted, of_parts, of_readings
from tests.drawings import DIGITS


def _marks(clocks):
    rng = np.random.default_rng(0)
    return [mark for _ in range(clocks) for mark in close_views(rng, clock_scene(rng, DIGITS))]


def test_the_shipped_close_reader_knows_what_it_is_taught():
    views, classes = zip(*_marks(20), strict=True)
    assert views[0].shape == (MARK_SIDE_PX, MARK_SIDE_PX)
    assert NO_NUMERAL in classes
    assert np.mean(close_reader().classify(np.array(views)).argmax(1) == classes) > 0.6


def test_calibration_finds_the_weights_that_made_the_cases():
    rng, weights = np.random.default_rng(0), np.array([1.5, -0.5])
    evidence = rng.normal(size=(3000, 3, 2))
    truths = (evidence @ weights + rng.gumbel(size=(3000, 3))).argmax(1)
    assert fitted(list(zip(evidence, truths, strict=True))) == pytest.approx(weights, abs=0.12)


def test_calibration_trusts_the_shipped_networks():
    weights = calibrate(of_parts, DIGITS, 40)
    assert (weights["marks: value"] > 0).all()
    assert weights["marks: presence"][0] > 0
    for name, found in (weights | calibrate(of_readings, DIGITS, 12)).items():
        assert found.shape == WEIGHTS[name].shape


@pytest.mark.filterwarnings("ignore")
def test_the_shipped_networks_load_back_and_one_step_trains_both(monkeypatch):
    torch = pytest.importorskip("torch")
    from cogdraw.clock.training import networks
    from cogdraw.page.detector.optimise import Length

    for name in ("FRESH", "AGAIN", "STOCK"):
        monkeypatch.setattr(networks, name, 2)
    # Muon is slow on a processor, and has a test beside the detector's.
    monkeypatch.setattr(torch.optim.Muon, "step", lambda self: None)
    both = networks.carried_on_from(Path(cogdraw.clock.__file__).parent, DIGITS)
    views = np.array([view for view, _ in _marks(6)])
    with torch.no_grad():
        said = both.close_reader(torch.from_numpy(views[:, None])).softmax(1).numpy()
    assert np.abs(said - close_reader().classify(views)).max(1).mean() < 0.06
    heads = both.detector.maps.weight, both.close_reader.traits.weight
    before = [head.detach().clone() for head in heads]
    networks.train(both, DIGITS, Length(1), 0, 0, print, 1e-3)
    assert not any(torch.equal(*pair) for pair in zip(before, heads, strict=True))
