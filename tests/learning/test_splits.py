import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cogdraw.core.errors import UsageError
from cogdraw.learning.dataset import Dataset, Item
from cogdraw.learning.samples import Samples, read_samples
from cogdraw.learning.splits import make_splits, rarest
from cogdraw.registry import scorer_for


def _samples(targets, groups):
    return Samples(
        (None,) * len(targets),
        tuple(range(max(targets) + 1)),
        np.array(targets),
        np.array(groups),
        Dataset(()),
        np.array(groups),
    )


@settings(max_examples=60)
@given(st.integers(0, 999), st.sampled_from(["50/25/25", "5-fold", "loo"]))
def test_no_split_divides_a_group_or_tests_on_what_it_trains_on(seed, scheme):
    rng = np.random.default_rng(seed)
    samples = _samples(rng.integers(3, size=70), rng.integers(40, size=70))
    splits = make_splits(samples, scheme, None, seed)
    for split in splits:
        parts = (split.train, split.validation, split.test)
        assert sorted(np.concatenate(parts)) == list(range(70))
        assert sum(len(set(samples.groups[part])) for part in parts) == len(set(samples.groups))
        assert set(samples.targets[split.train]) == {0, 1, 2}
    if scheme != "50/25/25":
        assert sorted(np.concatenate([split.test for split in splits])) == list(range(70))


def test_the_papers_splits_are_stratified_and_differ():
    samples = _samples([0] * 40 + [1] * 120 + [2] * 240, range(400))
    splits = make_splits(samples, "50/25/25", None, 0)
    assert len({tuple(split.test) for split in splits}) == 5
    for split in splits:
        counts = [
            np.bincount(samples.targets[part]).tolist()
            for part in (split.train, split.validation, split.test)
        ]
        assert counts == [[20, 60, 120], [10, 30, 60], [10, 30, 60]]


def test_too_few_of_a_class_is_a_clear_error():
    with pytest.raises(UsageError, match="too few examples of class 1: 2,"):
        make_splits(_samples([0] * 9 + [1] * 5, [*range(9), 9, 9, 9, 10, 10]), "50/25/25", None, 0)


def test_a_copy_joins_its_twin_and_both_their_participants(rated, tmp_path):
    a, b, c = sorted(map(str, rated.glob("5/*")))[:3]
    copy = str(shutil.copy(a, tmp_path / "renamed.png"))
    items = (Item(a, 1, 5, "x"), Item(copy, 1, 5, "y"), Item(b, 1, 5, "y"), Item(c, 1, 5, "z"))
    samples = read_samples(Dataset(items), scorer_for("clock"), [], 1, print)
    assert samples.groups.tolist() == [0, 0, 0, 1]
    assert rarest(samples) == (2, "5")
