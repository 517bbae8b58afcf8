"""Labels on a version of a scale that runs the other way, which would make a good scorer look useless."""

from dataclasses import replace

import numpy as np
from scipy.stats import binomtest

from cogdraw.core.errors import UsageError
from cogdraw.core.scale import Scale
from cogdraw.learning.dataset import Classes, Dataset, Item, in_order
from cogdraw.learning.samples import Samples

#: Labels that fit both versions are turned only if the scores side with the reversed one beyond this chance.
_BY_CHANCE = 0.01


def _ours(scale: Scale) -> dict[object, int]:
    """Our score for each of the reversed version's."""
    return (
        {} if scale.reversed_sum is None else {scale.reversed_sum - score: score for score in scale.allowed}
    )


def _described(scale: Scale) -> str:
    total = scale.reversed_sum or 0
    return f"the reversed {total - scale.out_of}-{total - min(scale.allowed)} {scale.title} scale"


def _turned(item: Item, scale: Scale) -> Item:
    if item.label not in _ours(scale):
        raise UsageError(f"the label {item.label!r} of {item.file} is not on {_described(scale)}")
    return replace(item, label=_ours(scale)[item.label])


def could_be(dataset: Dataset, scale: Scale) -> bool:
    """A study's ratings never are, since they were given on our scale."""
    ours = _ours(scale)
    return all(item.label in ours and item.stored is None for item in dataset.items)


def turned(dataset: Dataset, scale: Scale) -> Dataset:
    if scale.reversed_sum is None or any(item.stored for item in dataset.items):
        raise UsageError(f"these labels on {scale.column} have no reversed version. Leave out --reversed")
    note = (
        f"The labels are on {_described(scale)}, where {scale.reversed_sum - scale.out_of} is best. Each is shown and "
        f"compared as {scale.reversed_sum} minus the label. If they are not, give --not-reversed."
    )
    items = tuple(_turned(item, scale) for item in dataset.items)
    return replace(dataset, items=items, notes=(note, *dataset.notes))


def _are_reversed(samples: Samples, scale: Scale) -> bool:
    """By how many of the scorer's scores lie nearer to the label turned than to the label as it is."""
    ours, nearer, farther = _ours(scale), 0, 0
    for sample in samples.all:
        score, label = sample.result.score(scale.column), sample.item.label
        if score is not None and score.points is not None and label in ours:
            gain = abs(int(label) - score.points) - abs(ours[label] - score.points)
            nearer, farther = nearer + (gain > 0), farther + (gain < 0)
    if nearer <= farther:
        return False
    only_theirs = any(label not in scale.allowed for label in samples.classes)
    return only_theirs or bool(binomtest(nearer, nearer + farther, alternative="greater").pvalue < _BY_CHANCE)


def settled(samples: Samples, scale: Scale, rule: Classes) -> Samples:
    """On our scale, whichever version their labels were on."""
    if not _are_reversed(samples, scale):
        return samples
    if rule != Classes():
        raise UsageError(
            f"the labels seem to be on {_described(scale)}. Give --reversed, and write --merge-up-to and --only "
            f"in our scores, where {scale.out_of} is best. If they are not, give --not-reversed"
        )
    each = tuple(replace(sample, item=_turned(sample.item, scale)) for sample in samples.all)
    classes = in_order(sample.item.label for sample in each)
    targets = np.array([classes.index(sample.item.label) for sample in each])
    return replace(
        samples, all=each, classes=classes, targets=targets, dataset=turned(samples.dataset, scale)
    )
