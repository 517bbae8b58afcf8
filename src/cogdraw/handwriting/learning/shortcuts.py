"""Look for ways to tell the classes apart that have nothing to do with the writing.

Groups recorded on different days, tablets or desks differ in more than their health. The models are
not shown these things, but whatever else differed between those sittings, they may be.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import mannwhitneyu

from cogdraw.core.geometry import Floats, Indices
from cogdraw.core.recording import Recording
from cogdraw.core.result import Result
from cogdraw.core.sheet import Sheet
from cogdraw.handwriting.result import HandwritingResult
from cogdraw.learning.samples import Audit, Findings, Samples

#: The chance of a false alarm, for each kind of shortcut.
_ALARM = 0.02
_PERMUTATIONS = 2000
#: Stretches are compared by windows of this many moves, of which one in `_SAMPLED` is kept.
_WINDOW, _SAMPLED = 48, 8
#: A window counts if it has this many different steps: a ruled line looks the same for everyone.
_VARIETY = 4
_SHARED_WINDOWS = 4
_MULTIPLIERS = np.random.default_rng(0).integers(2**63, size=_WINDOW + 3, dtype=np.uint64) * np.uint64(
    2
) + np.uint64(1)


@dataclass(frozen=True)
class _Traces:
    #: For each kind of shortcut, one or more measures of it.
    nuisances: dict[str, tuple[float, ...]]
    windows: NDArray[np.uint64]


def _windows(recording: Recording) -> NDArray[np.uint64]:
    """Fingerprints of stretches, which a shift in time or place does not change."""
    steps = np.diff(recording.points)
    force = np.zeros(len(steps)) if recording.pressure is None else np.diff(recording.pressure)
    codes = (
        np.round(np.stack((steps.real, steps.imag, force), 1) * 1e4).astype(np.int64).view(np.uint64)
        * _MULTIPLIERS[-3:]
    ).sum(1)
    codes = codes[codes != 0]
    if len(codes) < _WINDOW:
        return np.empty(0, np.uint64)
    stretches = np.lib.stride_tricks.sliding_window_view(codes, _WINDOW)
    prints = stretches @ _MULTIPLIERS[:_WINDOW]
    # Chosen by content, so that two copies keep the same windows wherever they start.
    kept = np.flatnonzero((prints >> np.uint64(40)) % _SAMPLED == 0)
    varied = (np.diff(np.sort(stretches[kept]), axis=1) != 0).sum(1) >= _VARIETY
    return np.unique(prints[kept[varied]])


def _nearest_vote(values: Floats, targets: Indices, rng: np.random.Generator) -> tuple[int, float]:
    """How many are classed rightly by the three nearest others, and how often shuffled labels do as well.

    This finds batches in any order, which a threshold would not.
    """
    jitter = rng.random(len(values))
    nearest = np.array(
        [
            [i for i in np.lexsort((jitter, np.abs(values - value)))[:4] if i != own][:3]
            for own, value in enumerate(values)
        ]
    )

    def right(labels: Indices) -> int:
        return int(((labels[nearest].sum(1) >= 2) == labels).sum())

    found = right(targets)
    return found, (1 + sum(right(rng.permutation(targets)) >= found for _ in range(_PERMUTATIONS))) / (
        1 + _PERMUTATIONS
    )


def _predicts(kind: str, measures: Floats, targets: Indices) -> str | None:
    known = ~np.isnan(measures).any(1)
    measures, targets = measures[known], targets[known]
    if min((targets == 0).sum(), (targets == 1).sum()) < 4:
        return None
    evidence: dict[str, tuple[float, str]] = {}
    for values in (column for column in measures.T if np.ptp(column) > 0):
        ranks = mannwhitneyu(values[targets == 1], values[targets == 0])
        area = ranks.statistic / (targets == 1).sum() / (targets == 0).sum()
        right, chance = _nearest_vote(values, targets, np.random.default_rng(0))
        tests = {
            "neighbours": (chance, right, f"{right} of {len(targets)} people by their nearest neighbours"),
            "ranks": (ranks.pvalue, abs(area - 0.5), f"AUROC {max(area, 1 - area):.2f}"),
        }
        for name, (p, strength, said) in tests.items():
            if p * len(tests) * measures.shape[1] < _ALARM:
                evidence[name] = max(evidence.get(name, (0, "")), (strength, said))
    how = "; ".join(said for _, said in evidence.values())
    return f"Shortcut: {kind} predicts the label by itself ({how})." if evidence else None


def _copies(traces: list[_Traces]) -> list[tuple[int, int]]:
    holders = defaultdict(list)
    for index, trace in enumerate(traces):
        for window in trace.windows.tolist():
            holders[window].append(index)
    shared = Counter(pair for owners in holders.values() for pair in combinations(owners, 2))
    return [pair for pair, count in shared.items() if count >= _SHARED_WINDOWS]


def _named_copies(links: list[tuple[int, int]], samples: Samples) -> Iterator[str]:
    if links:
        graph = coo_array((np.ones(len(links)), tuple(np.array(links).T)), (len(samples),) * 2)
        families = connected_components(graph, directed=False)[1]
        for family in np.flatnonzero(np.bincount(families) > 1):
            names = ", ".join(
                Path(samples.all[index].item.file).name for index in np.flatnonzero(families == family)
            )
            yield f"Duplicate: the same recording, or a stretch of one, is in {names}. No split parts them."


@dataclass(frozen=True)
class ShortcutAudit(Audit):
    def of(self, sheet: Sheet, result: Result) -> _Traces:
        assert isinstance(sheet, Recording) and isinstance(result, HandwritingResult)
        written = sheet.points[sheet.down] if sheet.down.any() else sheet.points
        nuisances = {
            "the start time": (np.nan if sheet.time is None else float(sheet.time[0]),),
            # In steps of 4%, since the rate as measured varies a little with the writing.
            "the sampling rate": (np.round(np.log(result.sampling_hz or np.nan) * 25),),
            "the position on the tablet": (
                written[0].real,
                written[0].imag,
                written.real.mean(),
                written.imag.mean(),
            ),
        }
        return _Traces(nuisances, _windows(sheet))

    def check(self, samples: Samples) -> Findings:
        traces: list[_Traces] = [sample.views[self] for sample in samples.all]
        # One recording of each person, or repeat visits would count as evidence.
        first = np.unique(samples.people, return_index=True)[1]
        kinds = {
            kind: np.array([traces[index].nuisances[kind] for index in first]) for kind in traces[0].nuisances
        }
        kinds["age"] = np.array([[samples.all[index].item.age] for index in first], float)
        higher = (samples.targets[first] > 0).astype(int)
        shortcuts = [
            found for kind, measures in kinds.items() if (found := _predicts(kind, measures, higher))
        ]
        links = _copies(traces)
        checked = [kind for kind, measures in kinds.items() if not np.isnan(measures).all()]
        note = f"Checked for shortcuts: {', '.join(checked)}, and duplicated stretches."
        return Findings(tuple(shortcuts), tuple(_named_copies(links, samples)), tuple(links), note)
