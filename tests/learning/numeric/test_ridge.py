import numpy as np
import pytest

from cogdraw.learning.numeric import ridge


def people(seed, count, effect):
    """Thirty signs that each show a little of one impairment, which lowers the label."""
    rng = np.random.default_rng(seed)
    impairment = rng.normal(size=count)
    signs = 0.4 * impairment[:, None] + rng.normal(size=(count, 30))
    return signs, 24 - effect * impairment + rng.normal(0, 2, count)


def on_strangers(seed, effect):
    signs, labels = people(seed, 50, effect)
    others, truth = people(100 + seed, 500, effect)
    best, low, high = ridge.fit(signs, 30, labels, np.arange(50), 0).predict(others).T
    saved = 1 - np.mean((best - truth) ** 2) / np.mean((labels.mean() - truth) ** 2)
    return saved, np.mean((low <= truth) & (truth <= high))


@pytest.mark.parametrize(("effect", "least", "most"), [(3, 0.5, 0.6), (0, -0.06, 0.01)])
def test_fifty_people_give_nearly_all_that_the_signs_know_and_honest_intervals(effect, least, most):
    # With the effect, the best possible share is 9 / 13 of 4.8 / 5.8, which is 0.57.
    saved, held = np.mean([on_strangers(seed, effect) for seed in range(10)], axis=0)
    assert least < saved < most
    assert 0.86 < held < 0.94


def test_a_missing_measure_is_average_and_a_wild_one_stays_among_the_labels():
    signs, labels = people(0, 50, 3)
    fitted = ridge.fit(signs, 30, labels, np.arange(50), 0)
    assert fitted.predict(np.full((1, 30), np.nan))[0, 0] == pytest.approx(labels.mean())
    assert fitted.predict(np.full((1, 30), 1e6))[0, 0] == labels.min()
