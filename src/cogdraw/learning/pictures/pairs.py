"""API-Net's batches, and the pairs within each. Needs the `train` extra."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from cogdraw.core.geometry import Indices
from cogdraw.learning.epochs import on_device


def balanced_batches(rng: Generator, targets: Indices, size: int) -> Iterator[Indices]:
    """One epoch of batches with as many of each class, so that every drawing has neighbours to pair with."""
    members = [np.flatnonzero(targets == target) for target in np.unique(targets)]
    each, count = max(2, size // len(members)), max(1, round(len(targets) / size))
    # A rare class goes round several times.
    queues = [
        np.concatenate([rng.permutation(m) for _ in range(-(-each * count // len(m)))]) for m in members
    ]
    for start in range(0, each * count, each):
        yield np.concatenate([queue[start : start + each] for queue in queues])


def nearest_pairs(vectors: Tensor, targets: Indices, intra_class: bool) -> Tensor:
    """Rows of (anchor, partner).

    Each drawing is paired with the most similar one of each adjacent class and, if `intra_class`, with
    the least similar one of its own.
    """
    distances = torch.cdist(vectors.float(), vectors.float())
    steps = targets[None] - targets[:, None]
    others = ~np.eye(len(targets), dtype=bool)
    choices = [(steps == -1, distances), (steps == 1, distances)]
    if intra_class:
        choices.append(((steps == 0) & others, -distances))
    pairs = []
    for allowed, costs in choices:
        anchors = on_device(np.flatnonzero(allowed.any(1)))
        partners = costs.masked_fill(on_device(~allowed), torch.inf).argmin(1)
        pairs.append(torch.stack((anchors, partners[anchors]), 1))
    return torch.cat(pairs)


def random_pairs(count: int, device: torch.device) -> Tensor:
    """Each drawing with any other, whatever their classes."""
    anchors = torch.arange(count, device=device)
    return torch.stack((anchors, (anchors + torch.randint(1, count, (count,), device=device)) % count), 1)
