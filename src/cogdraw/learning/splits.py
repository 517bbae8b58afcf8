"""Stratified splits that never divide a participant or a duplicated file."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Indices
from cogdraw.learning.samples import Samples

#: The share of the training people held out for early stopping, where the scheme does not set it.
_VALIDATION_FOLDS = 5


@dataclass(frozen=True)
class Split:
    train: Indices
    validation: Indices
    test: Indices


def rarest(samples: Samples) -> tuple[int, str]:
    """How many independent examples the rarest class has, and its name."""
    counts = [
        len(np.unique(samples.groups[samples.targets == index])) for index in range(len(samples.classes))
    ]
    return min(counts), str(samples.classes[int(np.argmin(counts))])


def require(samples: Samples, needed: int, purpose: str) -> None:
    if len(samples.classes) < 2:
        raise UsageError(
            f"every drawing has the label {samples.classes[0]}, and {purpose} needs two classes or more"
        )
    count, name = rarest(samples)
    if count < needed:
        raise UsageError(
            f"too few examples of class {name}: {count}, counting a participant or a duplicated file once, and "
            f"{purpose} needs {needed}. Add more, or use --merge-up-to or --only"
        )


def folds(samples: Samples, count: int, rng: Generator) -> Indices:
    """Each sample's fold. Groups of the rarest classes go first, each where its classes are most lacking."""
    _, groups = np.unique(samples.groups, return_inverse=True)
    held = np.zeros((groups.max() + 1, len(samples.classes)))
    np.add.at(held, (groups, samples.targets), 1)
    shares = held / np.maximum(held.sum(0), 1)
    order = rng.permutation(len(held))
    filled, fold_of = np.zeros((count, len(samples.classes))), np.zeros(len(held), int)
    for group in order[np.argsort(-shares[order].max(1), kind="stable")]:
        fold_of[group] = np.argmin(filled @ shares[group] + 1e-9 * filled.sum(1))
        filled[fold_of[group]] += shares[group]
    return np.asarray(rng.permutation(count)[fold_of][groups])


def holdout(samples: Samples, parts: int, rng: Generator) -> Split:
    """One part to test on, one to validate on, and the rest to train on."""
    fold = folds(samples, parts, rng)
    return Split(np.flatnonzero(fold > 1), np.flatnonzero(fold == 1), np.flatnonzero(fold == 0))


def leaving_out(samples: Samples, fold: Indices, rng: Generator) -> list[Split]:
    splits = []
    for tested in np.unique(fold):
        rest = np.flatnonzero(fold != tested)
        inner = folds(samples[rest], max(2, min(_VALIDATION_FOLDS, rarest(samples[rest])[0])), rng)
        splits.append(Split(rest[inner > 0], rest[inner == 0], np.flatnonzero(fold == tested)))
    return splits


def check_scheme(scheme: str) -> None:
    if not re.fullmatch(r"50/25/25|loo|([2-9]|[1-9]\d+)-fold", scheme):
        raise UsageError(f"--splits takes 50/25/25, loo, or a number of folds such as 5-fold, not {scheme!r}")


def make_splits(samples: Samples, scheme: str, repeats: int | None, seed: int) -> list[Split]:
    """By default the paper's five random 50/25/25 splits; k-fold and leave-one-out go round once."""
    rng = np.random.default_rng(seed)
    if scheme == "50/25/25":
        require(samples, 4, "a 50/25/25 split")
        return [holdout(samples, 4, rng) for _ in range(repeats or 5)]
    if scheme == "loo":
        require(samples, 3, "leave-one-out")
        return leaving_out(samples, samples.groups, rng)
    count = int(scheme.removesuffix("-fold"))
    require(samples, max(count, 4), f"{scheme} cross-validation")
    return [
        split for _ in range(repeats or 1) for split in leaving_out(samples, folds(samples, count, rng), rng)
    ]
