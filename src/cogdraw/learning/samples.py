"""Labelled drawings, read once for every method and every split."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pkgutil import resolve_name
from typing import Any, Protocol

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from cogdraw.core.content import digest_of
from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Indices
from cogdraw.core.reporting import REVIEW_BELOW
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scoring
from cogdraw.core.test import Test
from cogdraw.learning.dataset import Dataset, Item, Label, in_order
from cogdraw.learning.reading import Viewed, Viewpoint, read_each

Progress = Callable[[str], None]
_REPORT_EVERY = 1000


@dataclass(frozen=True)
class Findings:
    shortcuts: tuple[str, ...]
    duplicates: tuple[str, ...]
    #: Pairs of samples that no split may part.
    links: tuple[tuple[int, int], ...]
    note: str


class Audit(Viewpoint, Protocol):
    def check(self, samples: "Samples") -> Findings: ...


@dataclass(frozen=True)
class Sample:
    item: Item
    result: Result
    views: dict[Viewpoint, Any]
    #: The file's content and the page, so that a copy under another name is known.
    fingerprint: str


@dataclass(frozen=True)
class Samples:
    all: tuple[Sample, ...]
    #: In order.
    classes: tuple[Label, ...]
    #: For each sample: the index of its class, and of the group that no split may divide.
    targets: Indices
    groups: Indices
    dataset: Dataset
    #: For each sample, the index of its participant. Copies can join several of these in one group.
    people: Indices
    #: The threshold for review of the scorer that read them.
    review_below: float = REVIEW_BELOW

    def __add__(self, other: "Samples") -> "Samples":
        return replace(
            self,
            all=self.all + other.all,
            targets=np.append(self.targets, other.targets),
            groups=np.append(self.groups, other.groups),
            people=np.append(self.people, other.people),
        )

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, chosen: Indices) -> "Samples":
        some = tuple(self.all[index] for index in chosen)
        return replace(
            self,
            all=some,
            targets=self.targets[chosen],
            groups=self.groups[chosen],
            people=self.people[chosen],
        )

    @property
    def counts(self) -> dict[str, int]:
        return {str(label): int((self.targets == index).sum()) for index, label in enumerate(self.classes)}

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(
            repr([(s.fingerprint, s.item.label, s.item.age) for s in self.all]).encode()
        ).hexdigest()


def audit_of(test: Test) -> Audit | None:
    return None if test.audit is None else resolve_name(test.audit)()


def _groups(samples: Sequence[Sample], joined: Sequence[tuple[int, int]] = ()) -> Indices:
    """Samples are joined by a participant or by their content, and by any chain of the two."""
    first: dict[tuple[str, str], int] = {}
    links = [
        (index, first.setdefault((kind, key), index))
        for index, sample in enumerate(samples)
        for kind, key in (("content", sample.fingerprint), ("participant", sample.item.participant))
        if key is not None
    ]
    rows, columns = np.array([*links, *joined]).T
    graph = coo_array((np.ones(len(rows)), (rows, columns)), (len(samples),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1])


def read_samples(
    dataset: Dataset,
    scorer: Scoring,
    views: Iterable[Viewpoint | None],
    jobs: int | None,
    progress: Progress,
    audit: Audit | None = None,
) -> Samples:
    wanted = tuple({view for view in (*views, audit) if view is not None})
    samples, problems, digest = [], list(dataset.problems), cache(digest_of)
    for count, (item, viewed) in enumerate(read_each(dataset.items, scorer, jobs, wanted), 1):
        if isinstance(viewed, Viewed):
            result = replace(viewed.read, file=item.file, page=item.page)
            samples.append(
                Sample(
                    item,
                    result,
                    viewed.views,
                    item.stored.fingerprint if item.stored else f"{digest(item.file)}:{item.page}",
                )
            )
        else:
            problems.append(f"{item.file}: {viewed.message}")
        if count % _REPORT_EVERY == 0:
            progress(f"Read {count:,} of {len(dataset.items):,} drawings")
    for problem in problems:
        progress(f"Left out: {problem}")
    if not samples:
        raise UsageError("none of the labelled drawings could be read")
    notes = list(dataset.notes)
    for _ in scorer.watched((sample.result for sample in samples), notes.append):
        pass
    if copies := sum(
        count - 1 for count in Counter((s.fingerprint, s.item.condition) for s in samples).values()
    ):
        notes.append(
            f"Copies of another file, each kept on the same side of every split as its twin: {copies}."
        )
    classes = in_order(sample.item.label for sample in samples)
    targets = np.array([classes.index(sample.item.label) for sample in samples])
    dataset = replace(dataset, problems=tuple(problems), notes=tuple(notes))
    people = _groups(samples)
    read = Samples(tuple(samples), classes, targets, people, dataset, people)
    if audit is None:
        return read
    found = audit.check(read)
    for warning in found.shortcuts + found.duplicates:
        progress(warning)
    dataset = replace(
        dataset, shortcuts=found.shortcuts, duplicates=found.duplicates, notes=(*notes, found.note)
    )
    return replace(read, groups=_groups(samples, found.links), dataset=dataset)
