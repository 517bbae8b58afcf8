"""API-Net against the paper's equations, worked out by hand."""

import math
from itertools import product

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from cogdraw.learning.epochs import DEVICE  # noqa: E402
from cogdraw.learning.pictures.augment import augmented  # noqa: E402
from cogdraw.learning.pictures.network import PairwiseInteraction, pair_loss  # noqa: E402
from cogdraw.learning.pictures.pairs import balanced_batches, nearest_pairs, random_pairs  # noqa: E402


def test_gates_and_attentive_vectors_follow_equations_1_and_2():
    interaction = PairwiseInteraction(2).eval()
    with torch.no_grad():  # The mutual vector is (ln 3, -ln 3) whatever the pair.
        interaction.mutual[3].weight.zero_()
        interaction.mutual[3].bias.copy_(torch.tensor([math.log(3), -math.log(3)]))
        pair = torch.tensor([[[1.0, 2.0], [0.0, 1.0]]])
        gates, attentive = interaction.gates(pair)[0].numpy(), interaction(pair)[0].numpy()
    # sigmoid(k ln 3) = 3^k / (1 + 3^k). A gate can fall below a half.
    assert gates == pytest.approx(np.array([[3 / 4, 1 / 10], [1 / 2, 1 / 4]]))
    # x1 self and other, then x2 self and other.
    assert attentive == pytest.approx(np.array([[[1.75, 2.2], [1.5, 2.5]], [[0, 1.25], [0, 1.1]]]))


def test_the_loss_follows_equations_3_to_6():
    probabilities = torch.tensor([[[[0.8, 0.2], [0.5, 0.5]], [[0.6, 0.4], [0.3, 0.7]]]])
    cross_entropy = -math.log(0.8 * 0.5 * 0.4 * 0.7)
    # The first image does better by its own gate. The second does worse: 0.7 - 0.4 + 0.05.
    loss = pair_loss(
        probabilities.log().repeat(3, 1, 1, 1) + 7, torch.tensor([[0, 1]] * 3), lambda_=2, epsilon=0.05
    )
    assert loss.item() == pytest.approx(cross_entropy + 2 * 0.35, rel=1e-5)


@pytest.mark.parametrize(("seed", "intra_class"), list(product(range(5), [True, False])))
def test_pairs_match_brute_force(seed, intra_class):
    rng = np.random.default_rng(seed)
    vectors, targets = rng.normal(size=(30, 7)), np.append(rng.integers(3, size=29), 4)
    expected = []
    for anchor, step in product(range(30), [-1, 1, 0][: 2 + intra_class]):
        partners = [i for i in range(30) if i != anchor and targets[i] == targets[anchor] + step]
        if partners:
            distances = [math.dist(vectors[anchor], vectors[i]) for i in partners]
            expected.append([anchor, partners[distances.index((min if step else max)(distances))]])
    assert sorted(
        nearest_pairs(torch.tensor(vectors, device=DEVICE), targets, intra_class).tolist()
    ) == sorted(expected)


def test_a_random_partner_is_never_the_anchor():
    pairs = torch.cat([random_pairs(3, torch.device("cpu")) for _ in range(60)])
    assert set(map(tuple, pairs.tolist())) == {(a, b) for a, b in product(range(3), repeat=2) if a != b}


def test_a_batch_has_as_many_of_each_class():
    targets = np.repeat([0, 1, 2], [25, 75, 200])
    batches = list(balanced_batches(np.random.default_rng(0), targets, 60))
    assert [np.bincount(targets[batch]).tolist() for batch in batches] == [[20, 20, 20]] * 5


def test_a_clock_is_never_flipped_or_turned():
    pictures = np.full((50, 64, 64), 255, np.uint8)
    pictures[:, 14:18, 8:30] = 0
    for kind, kept in (("upright", True), ("any-way-up", False)):
        marks = [np.nonzero(picture < 110) for picture in augmented(np.random.default_rng(0), pictures, kind)]
        assert (
            all(np.ptp(rows) < 6 and rows.max() < 32 and columns.mean() < 32 for rows, columns in marks)
            == kept
        )
