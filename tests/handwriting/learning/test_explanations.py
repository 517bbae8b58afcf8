import numpy as np
import pytest
from scipy.special import expit

from cogdraw.handwriting.learning.explanations.comte import comte, distractors
from cogdraw.handwriting.learning.explanations.deepshap import deep_shap
from cogdraw.handwriting.learning.explanations.tsr import THRESHOLD, tsr
from cogdraw.handwriting.learning.network import Network, positions

STEPS = 90
RNG = np.random.default_rng(0)
_SHAPES = {
    (4, 2, 128): 0.3,
    (128,): 0.1,
    (4, 128, 64): 0.05,
    (64,): 0.1,
    (positions(STEPS), 64): 0.12,
    (1,): 0.1,
}
NETWORK = Network(*(RNG.normal(0, spread, shape).astype(np.float32) for shape, spread in _SHAPES.items()))
LOOPS = RNG.normal(size=(60, STEPS, 2)).astype(np.float32)
SPANS = [(0, STEPS), (17, 70), (40, 49)]


def padded(span):
    loop = np.zeros_like(LOOPS[0])
    loop[slice(*span)] = LOOPS[0, slice(*span)]
    return loop


def test_inference_and_gradients_match_the_network_that_is_trained():
    torch = pytest.importorskip("torch")
    from cogdraw.handwriting.learning.cnn_training import as_numpy, build

    module = build(STEPS).eval()
    inputs = torch.tensor(LOOPS[:9]).transpose(1, 2).requires_grad_()
    logits = module(inputs)[:, 0]
    logits.sum().backward()
    assert [tuple(p.shape) for p in module.parameters()][:4:2] == [(128, 2, 4), (64, 128, 4)]
    assert as_numpy(module).logits(LOOPS[:9]) == pytest.approx(logits.detach().numpy(), abs=1e-5)
    assert as_numpy(module).gradients(LOOPS[:9]) == pytest.approx(
        inputs.grad.transpose(1, 2).numpy(), abs=1e-5
    )


@pytest.mark.parametrize("span", SPANS)
def test_shap_values_add_up_and_padding_gets_none(span):
    values, base = deep_shap(NETWORK, padded(span), span, LOOPS[1:20])
    assert base + values.sum() == pytest.approx(expit(NETWORK.logits(padded(span)[None]))[0], abs=1e-4)
    assert values[slice(*span)].any()
    assert not values[: span[0]].any()
    assert not values[span[1] :].any()


@pytest.mark.parametrize("span", SPANS)
def test_tsr_matches_masking_one_step_at_a_time(span):
    loop = padded(span)

    def change(step, channels):
        masked = loop.copy()
        masked[step, channels] = 0
        before, after = np.abs(NETWORK.gradients(np.stack((loop, masked))))
        return np.abs(after - before)[slice(*span)].sum()

    in_time = np.array([change(step, [0, 1]) for step in range(*span)])
    expected = np.zeros(loop.shape)
    for step, relevance in zip(range(*span), in_time, strict=True):
        if relevance > np.quantile(in_time, THRESHOLD):
            channels = np.array([change(step, 0), change(step, 1)])
            expected[step] = relevance * channels / channels.sum()
    assert tsr(NETWORK, loop, span) == pytest.approx(expected / expected.max(), abs=1e-3)


def test_a_counterfactual_changes_the_class_or_is_not_found():
    network = Network(**vars(NETWORK) | {"dense_bias": NETWORK.dense_bias - np.median(NETWORK.logits(LOOPS))})
    logits = network.logits(LOOPS)
    candidates = distractors(network, LOOPS, (logits > 0).astype(int))
    found = [comte(network, loop, (5, 80), 1, candidates[1], 1) for loop in LOOPS[logits < 0]]
    assert {change.swapped for change in found} > {(True, True)}
    for loop, change in zip(LOOPS[logits < 0], found, strict=True):
        assert expit(network.logits(change.values[None]))[0] >= 0.95
        assert (change.values != loop).any(0).tolist() == list(change.swapped)
        assert np.array_equal(change.regions[5:80], np.abs(change.values - loop)[5:80] > 0.05)
        assert not change.regions[:5].any()
    assert comte(network, LOOPS[logits < 0][0], (0, STEPS), 1, candidates[1][:0], 1) is None
    assert comte(network, LOOPS[logits.argmin()], (0, STEPS), 1, LOOPS[logits.argmin()][None], 1) is None
