"""`python -m validation.packets DATA` prints how well whole packets are scored, item by item."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import stats

from cogdraw.packet.result import PacketResult
from validation.figures import Labels, proportion, scored

#: The row's column for each of the labels'. A label is a score, `absent`, or empty if it is not known.
_COLUMNS = {
    "contour": "moca_contour",
    "numbers": "moca_numbers",
    "hands": "moca_hands",
    "cube": "moca_cube",
    "trail": "moca_trail",
    "pentagons": "mmse_pentagons",
    "copy_hands": "copy_moca_hands",
}
#: The usual line for mild cognitive impairment in the study that the drawings come from.
_IMPAIRED_BELOW = 25
_RESAMPLES = 2000

Packets = Sequence[tuple[Labels, PacketResult]]


@dataclass(frozen=True)
class _Item:
    row: PacketResult
    column: str
    #: None if the packet has no such drawing.
    truth: int | None

    @property
    def right(self) -> bool:
        return bool(getattr(self.row, self.column) == self.truth)

    @property
    def doubtful(self) -> bool:
        return self.column in self.row.doubtful


def _items(packets: Packets) -> list[_Item]:
    return [
        _Item(row, column, None if labels[name] == "absent" else int(labels[name]))
        for labels, row in packets
        for name, column in _COLUMNS.items()
        if labels[name]
    ]


def _agreement(title: str, items: Sequence[_Item]) -> None:
    print(f"\n{title}")
    proportion("Right", [item.right for item in items], "96%")
    proportion("Doubtful", [item.doubtful for item in items], "at most 12%")
    proportion(
        "Wrong and not doubtful", [not (item.right or item.doubtful) for item in items], "at most 1.5%"
    )


def _spearman(points: np.ndarray, totals: np.ndarray) -> float:
    return float(stats.spearmanr(points, totals).statistic)


def _auroc(points: np.ndarray, totals: np.ndarray) -> float:
    impaired, others = points[totals < _IMPAIRED_BELOW], points[totals >= _IMPAIRED_BELOW]
    return float(stats.mannwhitneyu(others, impaired).statistic) / (len(impaired) * len(others))


def _against_total(packets: Packets) -> None:
    """With suggested scores for doubtful items, and on the same people for both scales."""
    known = [(int(labels["moca_total"]), row) for labels, row in packets if row.moca_visuospatial is not None]
    totals = np.array([total for total, _ in known])
    print(
        f"\nAgainst the MoCA total, for {len(known)} people, {(totals < _IMPAIRED_BELOW).sum()} of them under 25"
    )
    for column in ("moca_visuospatial", "moca_clock"):
        points = np.array([getattr(row, column) for _, row in known])
        for name, measure in (("Spearman", _spearman), ("AUROC", _auroc)):
            low, high = stats.bootstrap(
                (points, totals), measure, paired=True, n_resamples=_RESAMPLES, method="percentile", rng=0
            ).confidence_interval
            print(f"{f'{column}, {name}':<46}{measure(points, totals):7.2f}  ({low:.2f} to {high:.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--list", action="store_true", help="name each item that is wrong or doubtful")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    packets = scored("packet", arguments.data / "packets", jobs=arguments.jobs)
    items = _items(packets)
    _agreement("Items with a label, a drawing's absence being one", items)
    _agreement("Items that were drawn", [item for item in items if item.truth is not None])
    print("\nOf each kind: right, doubtful, wrong and not doubtful")
    for column in _COLUMNS.values():
        own = [item for item in items if item.column == column]
        counts = [(item.right, item.doubtful, not (item.right or item.doubtful)) for item in own]
        print(f"{column:<46}{', '.join(map(str, np.sum(counts, axis=0)))} of {len(own)}")
    proportion("Packets to review, with the default scales", [row.status != "ok" for _, row in packets])
    proportion(
        "Packets with moca_visuospatial doubtful", ["moca_visuospatial" in row.doubtful for _, row in packets]
    )
    _against_total(packets)
    for item in items if arguments.list else ():
        if item.doubtful or not item.right:
            found, said = getattr(item.row, item.column), "doubtful" if item.doubtful else "NOT DOUBTFUL"
            print("   ", Path(item.row.file).name, item.column, f"{item.truth} as {found},", said)
            print("       ", item.row.message)


if __name__ == "__main__":
    main()
