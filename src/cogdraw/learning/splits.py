"""Stratified splits that never divide a participant or a duplicated file."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Indices
from cogdraw.learning.dataset import Item
from cogdraw.learning.samples import Samples

#: The share of the training people held out for early stopping, where the scheme does not set it.
_VALIDATION_FOLDS = 5
#: The scheme of data that come with a split of their own.
GIVEN = "as given"
#: The scheme of Raksasat et al. (2023).
USUAL = "50/25/25"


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
            f"{purpose} needs {needed}. Add more, use --merge-up-to or --only, or predict a number with --method ridge"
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


def _with_validation(samples: Samples, rest: Indices, test: Indices, rng: Generator) -> Split:
    inner = folds(samples[rest], max(2, min(_VALIDATION_FOLDS, rarest(samples[rest])[0])), rng)
    return Split(rest[inner > 0], rest[inner == 0], test)


def leaving_out(samples: Samples, fold: Indices, rng: Generator) -> list[Split]:
    return [
        _with_validation(samples, np.flatnonzero(fold != tested), np.flatnonzero(fold == tested), rng)
        for tested in np.unique(fold)
    ]


def as_marked(samples: Samples) -> Split:
    """The split that came with the data. If nothing is marked test, the validation part is tested on."""
    first: dict[int, Item] = {}
    for group, item in zip(samples.groups, (sample.item for sample in samples.all), strict=True):
        other = first.setdefault(group, item)
        if other.part != item.part:
            same = item.participant is not None and item.participant == other.participant
            why = (
                f"both are participant {item.participant}'s"
                if same
                else "they are copies, or joined by copies"
            )
            raise UsageError(
                f"{other.file} is marked {other.part} and {item.file} {item.part}, but {why}, which would flatter "
                "the figures. Put them in the same part"
            )
    parts = np.array([sample.item.part for sample in samples.all])
    train, validation, test = (np.flatnonzero(parts == part) for part in ("train", "validation", "test"))
    if not len(validation) and not len(test):
        raise UsageError("none of the drawings marked validation or test could be read")
    return Split(train, validation, test) if len(test) else Split(train, test, validation)


def given(samples: Samples, seed: int) -> Split:
    """The split that came with the data, with a validation part taken from its training part if it has none."""
    split = as_marked(samples)
    require(samples[split.train], 3, "the part marked train")
    if len(split.validation):
        return split
    return _with_validation(samples, split.train, split.test, np.random.default_rng(seed))


def check_scheme(scheme: str) -> None:
    if not re.fullmatch(r"50/25/25|loo|([2-9]|[1-9]\d+)-fold", scheme):
        raise UsageError(f"--splits takes 50/25/25, loo, or a number of folds such as 5-fold, not {scheme!r}")


def make_splits(samples: Samples, scheme: str, repeats: int | None, seed: int) -> list[Split]:
    """By default the paper's five random 50/25/25 splits; k-fold and leave-one-out go round once."""
    rng = np.random.default_rng(seed)
    if scheme == GIVEN:
        return [given(samples, seed)]
    if scheme == USUAL:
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
